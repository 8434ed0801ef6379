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

Conduct ConductOfThreads(const Usage& usage, bool is_behind_shell) {
  constexpr double kParallelStart = 0.1;
  constexpr double kIdleByChance = 0.03;
  const ThreadUsage& threads = usage.threads;
  const double parallel = std::max(0.0, usage.cpu / usage.wall - 1 - kParallelStart);
  if (is_behind_shell) return {IdlePart(usage, usage.wall), parallel};
  return {std::max(0.0, threads.idle / (threads.wall + 1) - kIdleByChance), parallel};
}

}  // namespace noworse
