#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "judge/check/selection.h"
#include "judge/explain/charges.h"
#include "judge/explain/source_files.h"
#include "model/report.h"

// Finds the functions and lines behind a series' growth, from the breakdowns of its two sides.
namespace noworse {

// The breakdowns of one series, which belong to its comparison.
struct Breakdowns {
  const Breakdown& current;
  const Breakdown& baseline;  // Empty if the series was 0.
  std::string_view metric;    // What the costs count.
  double slowdown = 0;        // For a time: how much longer it took, in parts of the baseline.
};

// Unset if a side has none.
std::optional<Breakdowns> BreakdownsOf(const Comparison& comparison, const Identity& identity,
                                       std::string_view metric);
// A time has those of a simulation, or else those of the benchmark's instructions.
std::optional<Breakdowns> BreakdownsOf(const Selection& selection, Item item);

// Work stands in for time only roughly, so it need not grow as much.
bool WorkExplains(const Breakdowns& breakdowns);

struct Blame {
  Cause cause;
  Charge charge;
};

// The project's functions come first, and the largest gain first among them.
std::vector<Blame> BlameFor(const Breakdowns& breakdowns, const SourceFiles& files);

}  // namespace noworse
