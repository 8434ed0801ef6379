#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <utility>

#include "absl/cleanup/cleanup.h"

namespace noworse {
namespace {

// The cores belong to the whole process, so one count serves all callers, however they nest.
std::atomic<int>& BusyCount() {
  static std::atomic<int> count = 1;
  return count;
}

}  // namespace

int DefaultJobs() {
  constexpr int kMostUseful = 8;
  cpu_set_t usable{};
  const bool is_known = sched_getaffinity(0, sizeof(usable), &usable) == 0;
  return is_known ? std::min(CPU_COUNT(&usable), kMostUseful) : kMostUseful;
}

int BusyThreads() { return BusyCount(); }

Task::Task(std::function<void()> work) {
  ++BusyCount();
  ended_ = std::async(std::launch::async | std::launch::deferred, [work = std::move(work)] {
    const absl::Cleanup idle = [] { --BusyCount(); };
    work();
  });
}

Task::~Task() {
  if (ended_.valid()) ended_.wait();
}

void Task::Wait() {
  --BusyCount();
  const absl::Cleanup busy = [] { ++BusyCount(); };
  ended_.get();
}

void ParallelFor(size_t count, int jobs, const std::function<void(size_t)>& task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) task(index);
  };
  std::deque<Task> others;
  for (size_t i = 1; i < std::min<size_t>(count, std::max(jobs, 1)); ++i) others.emplace_back(work);
  work();
  for (Task& other : others) other.Wait();
}

}  // namespace noworse
