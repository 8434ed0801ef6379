#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "instrument/ledger.h"

// What a benchmark allocated while its harness's timer ran.
namespace noworse::ledger {

struct TimedWork {
  Totals allocated{};
  std::function<bool(const Sample&)> has;
};

// The stretches are in order. Unset if there are none.
std::optional<TimedWork> WorkIn(const Ledger& ledger, std::vector<Stretch> stretches);

// A loop that pauses its timer, or reads the clock, may have more readings than the ring holds.
// This finds all the loops that follow the warm-up in the tallies, by the `nanoseconds` that the
// harness reports.
std::optional<TimedWork> WorkOfAllLoops(const Ledger& ledger, double nanoseconds);

}  // namespace noworse::ledger
