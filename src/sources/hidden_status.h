#pragma once

#include <optional>
#include <string>

#include "base/status.h"
#include "io/files.h"
#include "io/job.h"

// A pipe or a closing `|| true` hides how a tool ended. This finds that out all the same.
namespace noworse {

// A shell gives this status and higher ones for a program that it could not start, or a signal.
inline constexpr int kLeastStatusOfNoRun = 126;

class HiddenStatus {
 public:
  // Rewrites the job, which is `sh -c LINE`, if the line hides a status. Its own status stays.
  static absl::StatusOr<HiddenStatus> Watch(Job& job);

  // The highest status of the line's last pipeline, once the job has ended. It is 0 if nothing was
  // hidden, and leaves out what is normal in a pipe: grep's 1, and a writer that `head` cut off.
  int Highest() const;
  // Whether a command failed. A closing `|| true` excuses only one that ran and ended by itself.
  bool HidesFailure() const { return Highest() >= (is_ignored_ ? kLeastStatusOfNoRun : 1); }

 private:
  std::optional<TempFolder> scratch_;
  bool has_grep_ = false;
  bool is_ignored_ = false;
};

}  // namespace noworse
