#pragma once

#include <optional>
#include <vector>

#include "instrument/timed_work.h"
#include "io/job.h"

// Finds what a harness of Traits::Loop::kMarked timed. Each of its threads reads a CPU clock to
// start and to stop its timer, and each loop has new threads beside the main one.
namespace noworse::ledger {

struct CountedLoop {
  TimedWork work;
  double iterations = 0;  // Of all threads together.
};

using Readers = std::vector<uint32_t>;

// Has the job's ledger follow the timer that these readers switch. If there are none, all do.
void WatchTimer(const Traits& traits, const Readers& readers, Job& job);

// Unset unless the ledger's timer shows the time of the report, as it does if only the harness
// switched it.
std::optional<CountedLoop> FindMarkedLoop(const Ledger& ledger, const Run& report,
                                          const Traits& traits);

// The one that read last comes first.
Readers ReadersIn(const Ledger& ledger);
// Those of them that may be the harness's, the likeliest first. It has one reader, unless the
// linker has inlined that.
std::vector<Readers> ChoicesOf(const Readers& readers);

}  // namespace noworse::ledger
