#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "io/spawning.h"

// Runs users' programs, which may hang, flood their output or leave children, and tells what they
// used.
namespace noworse {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;
using Seconds = std::chrono::duration<double>;

Deadline After(Seconds time);

// Its processes are ended when it goes, and also when noworse is killed.
class ProcessGroup {
 public:
  static absl::StatusOr<std::unique_ptr<ProcessGroup>> Create();
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  pid_t id() const { return leader_; }

 private:
  ProcessGroup() = default;

  pid_t leader_ = 0;
  Descriptor lifeline_;
};

inline constexpr int kAnyCore = -1;

// The cores that this process may use.
std::vector<int> UsableCores();

struct Job {
  std::vector<std::string> arguments;    // The first is looked up on the PATH.
  std::string folder;                    // Empty for the current one.
  std::vector<std::string> environment;  // "NAME=value" to set, or "NAME" to unset.
  Deadline deadline = Deadline::max();
  int core = kAnyCore;
  size_t kept_bytes = size_t{64} << 10;  // Of the end of its output.
  // If set, it is asked often, and ends the job with status 0 by returning true.
  std::function<bool()> has_done_enough;
  // If set, the children that the job leaves live as long as this group.
  const ProcessGroup* group = nullptr;
};

// Times are in nanoseconds, and include the children that the process waited for.
struct Usage {
  double wall = 0;
  double cpu = 0;
  double main_cpu = 0;  // Of its first thread alone.
  double queued = 0;    // How long that thread waited for a core.
  double peak_bytes = 0;
  double voluntary_switches = 0;
  double involuntary_switches = 0;
};

struct Ended {
  int status = 0;      // 128 plus the number of a signal that ended it.
  std::string output;  // Both streams.
  Usage usage;

  // "exited with status 3:" and its last lines.
  std::string Complaint() const;
};

// Gives DeadlineExceeded, and under an InterruptGuard Cancelled. A program that cannot be started
// has status 127.
absl::StatusOr<Ended> RunJob(const Job& job);

}  // namespace noworse
