#include "instrument/timed_work.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace noworse::ledger {
namespace {

bool Lasts(const Meters& meters, double nanoseconds) {
  return std::abs(static_cast<double>(meters.nanoseconds) - nanoseconds) <= LeewayOf(nanoseconds);
}

// Two callers that read the clock in turn.
struct Timer {
  uint64_t starter = 0;
  uint64_t stopper = 0;
  Meters timed{};
};

std::vector<Timer> TimersIn(const Ledger& ledger, double most_nanoseconds) {
  std::vector<Timer> timers;
  for (const Tally& start : ledger.tallies) {
    for (const Tally& stop : ledger.tallies) {
      const Meters timed = stop.sum - start.sum;
      if (start.readings == stop.readings && start.latest < stop.latest &&
          static_cast<double>(timed.nanoseconds) <= most_nanoseconds + 1)
        timers.push_back({start.caller, stop.caller, timed});
    }
  }
  return timers;
}

// Adds the callers after whose readings the timer runs, as far as the ring shows.
void AddCallersWithin(const Ledger& ledger, const Timer& timer, std::set<uint64_t>& callers) {
  callers.insert(timer.starter);
  bool runs = false;
  for (const Reading& reading : ledger.readings) {
    runs = reading.caller == timer.starter || (runs && reading.caller != timer.stopper);
    if (runs) callers.insert(reading.caller);
  }
}

TimedWork WorkOf(const Ledger& ledger, std::initializer_list<Timer> timers) {
  Meters timed{};
  std::set<uint64_t> callers;
  for (const Timer& timer : timers) {
    timed = timed + timer.timed;
    AddCallersWithin(ledger, timer, callers);
  }
  return {{timed.count, timed.bytes},
          [callers](const Sample& sample) { return callers.contains(sample.caller); }};
}

}  // namespace

std::optional<TimedWork> WorkIn(const Ledger& ledger, std::vector<Stretch> stretches) {
  if (stretches.empty()) return std::nullopt;
  const Totals allocated = ledger.AllocatedIn(stretches);
  return TimedWork{allocated, [stretches = std::move(stretches)](const Sample& sample) {
                     const auto stretch =
                         std::ranges::lower_bound(stretches, sample.readings, {}, &Stretch::to);
                     return stretch != stretches.end() && stretch->from < sample.readings;
                   }};
}

// A harness may time its shortest loops with other code than the rest.
std::optional<TimedWork> WorkOfAllLoops(const Ledger& ledger, double nanoseconds) {
  const std::vector<Timer> timers = TimersIn(ledger, nanoseconds);
  for (const Timer& timer : timers) {
    if (Lasts(timer.timed, nanoseconds)) return WorkOf(ledger, {timer});
  }
  for (size_t i = 0; i < timers.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (Lasts(timers[i].timed + timers[j].timed, nanoseconds))
        return WorkOf(ledger, {timers[i], timers[j]});
    }
  }
  return std::nullopt;
}

}  // namespace noworse::ledger
