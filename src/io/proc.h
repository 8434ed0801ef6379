#pragma once

#include <sys/types.h>

#include <deque>

// What /proc tells of running processes. Times are in nanoseconds.
namespace noworse {

// Of the threads of one process, as they were last seen. Those with under a twentieth of the CPU
// time only keep house, and are left out.
struct ThreadUsage {
  double cpu = 0;
  double idle = 0;       // The wall time less all that they spent on a core or waiting for one.
  double mean_wait = 0;  // For a core.
};

class ThreadWatch {
 public:
  // `wall` is the time since the process started.
  void Look(pid_t process, double wall);
  ThreadUsage usage() const;

 private:
  std::deque<ThreadUsage> looks_;  // The last few.
};

// Whether the group has a live process other than its leader.
bool HasFollowers(pid_t group);

}  // namespace noworse
