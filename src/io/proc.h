#pragma once

#include <sys/types.h>

#include <vector>

// What /proc tells of running processes. Times are in nanoseconds.
namespace noworse {

// Of the threads of one process, in the second half of its life, which lacks its start. A thread
// that wakes most often and hardly works only keeps house, and is left out.
struct ThreadUsage {
  double wall = 0;
  double idle = 0;  // The time in which none was on a core or waited for one, at the least.
};

// What the scheduler has booked for one thread.
struct Schedule {
  double cpu = 0;
  double queued = 0;  // Waiting for a core.
  double turns = 0;
};

// Of the process's main thread. All 0 if it is gone.
Schedule ScheduleOf(pid_t process);

class ThreadWatch {
 public:
  // `wall` is the time since the process started.
  void Look(pid_t process, double wall);
  ThreadUsage usage() const;

 private:
  double cpu_ = 0;
  std::vector<ThreadUsage> looks_;  // Each since the start.
};

// Waits until the process sleeps, for a second at most. Returns how long it has waited for a core
// in its life so far.
double AwaitSleep(pid_t process);

// Whether the group has a live process other than its leader.
bool HasFollowers(pid_t group);

}  // namespace noworse
