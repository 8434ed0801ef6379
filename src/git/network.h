#pragma once

// Runs the git commands that reach a remote, which may fail for a moment, or hang.

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "git/git.h"

namespace noworse {

// At a terminal, where git may ask for a passphrase and a person can interrupt it, a command runs
// once and for as long as it takes. May be used from several threads.
class Network {
 public:
  // `git` outlives this.
  explicit Network(const Git& git) : git_(git) {}

  // As Git::Try(), but a failure that may pass is tried again. A remote that says nothing for a
  // minute, or for $NOWORSE_GIT_TIMEOUT seconds, is Unavailable from then on. `setting` is
  // NAME=VALUE.
  absl::StatusOr<Ended> Try(std::vector<std::string> arguments, std::string_view input = {},
                            const std::string& setting = "") const;
  // Its output. A status other than 0 is an error.
  absl::StatusOr<std::string> Run(std::vector<std::string> arguments) const;

 private:
  const Git& git_;
  mutable std::atomic<bool> hung_ = false;
};

}  // namespace noworse
