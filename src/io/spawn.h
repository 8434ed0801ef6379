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

}  // namespace noworse
