#pragma once

#include <cstddef>
#include <functional>

// Runs independent tasks on several threads.
namespace noworse {

// How many threads to use when the user does not say.
int DefaultJobs();

// Calls `task` once for each index below `count`, on up to `jobs` threads, the caller's included.
// Tasks write to slots of their own, so that results do not depend on `jobs`. An exception that
// leaves a task is thrown again here.
void ParallelFor(size_t count, int jobs, const std::function<void(size_t)>& task);

}  // namespace noworse
