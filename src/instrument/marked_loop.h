#pragma once

#include <optional>

#include "instrument/timed_work.h"

// Finds what a harness of Traits::Loop::kMarked timed. Each of its threads reads a CPU clock to
// start and to stop its timer, and each loop has new threads beside the main one.
namespace noworse::ledger {

struct CountedLoop {
  TimedWork work;
  double iterations = 0;  // Of all threads together.
};

// `iterations` are those of a loop, or kAbsent if the report has only the median of the
// repetitions.
std::optional<CountedLoop> FindMarkedLoop(const Ledger& ledger, const Run& report,
                                          const Traits& traits, double iterations);

}  // namespace noworse::ledger
