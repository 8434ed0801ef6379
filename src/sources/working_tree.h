#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "base/status.h"
#include "git/git.h"
#include "io/files.h"
#include "io/path_glob.h"

// The content of a project's files at one moment, and how it differs from that at another. Paths
// are from the repository's root, or outside git from the project's folder.
namespace noworse {

// It leaves out the untracked files that are no code, since most of those are logs and reports.
struct TreeState {
  std::string commit;  // Empty outside git, and before the first commit.
  // The files that differ from the commit, each with an id of its content. A deleted one has none.
  std::map<std::string, std::string> edits;

  bool operator==(const TreeState&) const = default;
};

struct Difference {
  std::string path;
  bool may_be_older = false;  // It is no code, and may have been there then, but untracked.
};

// May be used from several threads.
class WorkingTree {
 public:
  // Looks at the files now. `git` is unset outside a repository.
  WorkingTree(std::optional<Git> git, const std::string& folder);
  static std::optional<Git> GitOf(const std::string& folder);

  const std::optional<Git>& git() const { return git_; }
  const TreeState& state() const { return state_; }
  // The files that the state leaves out, sorted.
  const std::vector<std::string>& others() const { return others_; }
  const std::vector<std::string>& tracked() const;
  bool Tracks(const std::string& path) const;

  // An error if the repository lacks the commit.
  absl::StatusOr<std::vector<Difference>> DifferencesFrom(const TreeState& then) const;
  // The commit that was checked out at a time, in nanoseconds. There are two if HEAD moved within
  // that second, and none if git does not remember.
  std::vector<std::string> HeadsAt(int64_t time) const;
  // It changes whenever git moves HEAD or stashes.
  const std::optional<Stamp>& last_checkout() const { return last_checkout_; }
  // When the file got its content. For one that is gone, 0 unless its folder still shows when.
  int64_t ChangedAt(const std::string& path) const;
  // The newest commit before that time in the history of HEAD, or nothing.
  std::string CommitBefore(int64_t time) const;

  // Whether git has moved HEAD since that time, other than by a commit or a stash.
  bool HasCheckedOutSince(int64_t time) const;
  // Whether HEAD last moved by a commit here, and not by a checkout.
  bool WasJustCommitted() const;

  // `path` is seen from the current folder. Unset if it is outside.
  std::optional<std::string> PathOf(const std::string& path) const;
  // The reverse of PathOf().
  std::string Locate(const std::string& path) const;
  // The globs are seen from `folder`, and may start with "!".
  PathGlobs GlobsOf(const std::string& folder, std::span<const std::string> globs) const;

 private:
  void ScanRepository();
  void ScanFolder();

  std::optional<Git> git_;
  std::string root_;
  TreeState state_;
  std::optional<Stamp> last_checkout_;
  std::vector<std::string> others_;
  Lazy<std::vector<std::string>> tracked_;
};

}  // namespace noworse
