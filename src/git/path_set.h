#pragma once

// Asks git what happened to the files that some globs cover.

#include <span>
#include <string>
#include <vector>

#include "git/git.h"
#include "io/path_glob.h"

namespace noworse {

// `*` stays within a folder, `**` crosses folders, and a folder stands for all below it. A glob
// that starts with "!" takes files out of the globs before it. A path that leads through a link
// stands for its target too. What is outside the repository is in no set.
class PathSet {
 public:
  // The globs are seen from `folder`. `git` outlives this.
  PathSet(const Git& git, const std::string& folder, std::span<const std::string> globs);

  // The same set, for paths from the repository's root.
  const PathGlobs& globs() const { return globs_; }
  absl::StatusOr<bool> HasTrackedFile() const;
  // One that git does not ignore either.
  absl::StatusOr<bool> HasUntrackedFile() const;
  // Whether a tracked file differs between two commits; with no `to`, from the working tree.
  absl::StatusOr<bool> Differs(const std::string& from, const std::string& to = "") const;
  // The commits after `from`, on the first-parent line of `to`, that touch the set.
  absl::StatusOr<int> CountCommits(const std::string& from, const std::string& to) const;

 private:
  // The answers for each of the terms, one after the other.
  absl::StatusOr<std::string> Ask(const std::vector<std::string>& question) const;

  const Git& git_;
  PathGlobs globs_;
  // The set is their union. Git applies an exclusion to all of a command's pathspecs, so those that
  // come after one need a command of their own.
  std::vector<std::vector<std::string>> terms_;
};

// The first of the globs that adds none of the sorted `files` to their set, or nothing.
std::string FindIdleGlob(const Git& git, const std::string& folder,
                         std::span<const std::string> globs, const std::vector<std::string>& files);

}  // namespace noworse
