#pragma once

#include <sys/types.h>

#include <array>

#include "base/status.h"
#include "io/descriptor.h"
#include "io/job.h"

// Starts the process of a job. Only job.cc uses this.
namespace noworse {

inline constexpr pid_t kOurGroup = -1;
inline constexpr pid_t kNewGroup = 0;

absl::Status OpenPipe(Descriptor& reading, Descriptor& writing);

// `streams` become the process's standard input, output and error; -1 stands for /dev/null.
absl::StatusOr<pid_t> Spawn(const Job& job, pid_t group, const std::array<int, 3>& streams);

// As Spawn(), but a small shell makes the process and hands it over, so that it inherits none of
// noworse's size. It waits once, and starts the program when `hold` is closed.
absl::StatusOr<pid_t> SpawnHeld(const Job& job, pid_t group, const std::array<int, 3>& streams,
                                Descriptor& hold);

}  // namespace noworse
