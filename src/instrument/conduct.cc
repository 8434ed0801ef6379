#include "instrument/conduct.h"

#include <algorithm>

namespace noworse {

// A process that never gave its core up, but to exit, did not wait. The kernel may book the exit
// late, though, so a long gap counts even then.
double IdlePart(const Usage& usage, double measured) {
  constexpr double kStartingNanoseconds = 5e5;
  constexpr double kLongGap = 5e6;
  const double gap = usage.wall - usage.cpu - usage.queued - kStartingNanoseconds;
  const bool is_long = usage.voluntary_switches > 0 && gap > std::max(kLongGap, usage.cpu);
  return usage.voluntary_switches > 1 || is_long ? std::max(0.0, gap) / measured : 0;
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
