#include "instrument/conduct.h"

#include <algorithm>

namespace noworse {

// A process that never gave its core up, but to exit, did not wait.
double IdlePart(const Usage& usage, double measured) {
  constexpr double kStartingNanoseconds = 5e5;
  if (usage.voluntary_switches <= 1) return 0;
  return std::max(0.0, usage.wall - usage.cpu - usage.queued - kStartingNanoseconds) / measured;
}

// On a busy machine, threads that could run side by side do not, so all their work counts.
double ParallelPart(const Usage& usage, double measured) {
  constexpr double kQuietSwitchesPerNanosecond = 100 / 1e9;
  constexpr double kStartingSwitches = 10;
  const bool is_busy =
      usage.involuntary_switches > kStartingSwitches + kQuietSwitchesPerNanosecond * usage.cpu;
  return std::max(0.0, usage.cpu - (is_busy ? usage.main_cpu : usage.wall)) / measured;
}

Conduct ConductOfThreads(const Usage& usage) {
  constexpr double kParallelStart = 0.1;
  constexpr double kStartingWaits = 4;
  constexpr double kStartingNanoseconds = 5e6;
  const ThreadUsage& threads = usage.threads;
  const double parallel = std::max(0.0, usage.cpu / usage.wall - 1 - kParallelStart);
  // The work was in another process, or too brief to be seen.
  if (threads.cpu <= usage.cpu / 2) return {IdlePart(usage, usage.wall), parallel};
  const double idle = threads.idle - kStartingWaits * threads.mean_wait - kStartingNanoseconds;
  return {std::max(0.0, idle) / (threads.cpu + threads.idle), parallel};
}

}  // namespace noworse
