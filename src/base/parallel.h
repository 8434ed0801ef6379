#pragma once

#include <cstddef>
#include <functional>
#include <future>

// Runs independent tasks on several threads.
namespace noworse {

// How many threads to use when the user does not say. It counts only the cores that the process may
// use.
int DefaultJobs();

// How many of the process's threads are at work: the first one and those of tasks, less those that
// wait for a task. It changes at any time, so it may decide who does some work, but never a result.
int BusyThreads();

// Calls a function on a thread of its own. If the system has no thread to give, Wait() calls it.
class Task {
 public:
  explicit Task(std::function<void()> work);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task();

  // Returns when the function has ended, and throws what it threw. It may be called only once.
  void Wait();

 private:
  std::future<void> ended_;
};

// Calls `task` once for each index below `count`, on up to `jobs` threads, the caller's included.
// Tasks write to slots of their own, so that results do not depend on `jobs`. An exception that
// leaves a task is thrown again here.
void ParallelFor(size_t count, int jobs, const std::function<void(size_t)>& task);

}  // namespace noworse
