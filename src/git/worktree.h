#pragma once

#include <memory>
#include <string>

#include "base/status.h"
#include "git/git.h"
#include "io/files.h"

// Checks a commit out beside the working tree, so that it can be built and measured.
namespace noworse {

// A commit checked out in a temporary worktree, submodules included, which goes with the object.
class Worktree {
 public:
  static absl::StatusOr<std::unique_ptr<Worktree>> Create(const Git& git,
                                                          const std::string& commit);
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree();

  const std::string& root() const { return root_; }

 private:
  Worktree(Git git, TempFolder folder);
  absl::Status CheckOutSubmodules(const std::string& tree, const std::string& original) const;

  Git git_;
  TempFolder folder_;
  std::string root_;
};

}  // namespace noworse
