#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/lazy.h"
#include "base/status.h"
#include "git/git.h"
#include "git/network.h"

// Fetches what a shallow or single-branch clone lacks.
namespace noworse {

// A repository's history, completed from its remote where the clone lacks a part. It fetches only
// what is missing, deepens a shallow clone in bounded steps, and never makes a full one shallow.
// An error gives the command that would fix the clone. May be used from several threads.
class Clone {
 public:
  // `git` outlives this. A `remote` that the repository does not have is taken as no remote.
  Clone(const Git& git, std::string remote);

  const Git& git() const { return git_; }
  const Network& network() const { return network_; }
  const std::string& remote() const { return remote_; }
  bool has_remote() const { return has_remote_; }

  // The commit that a user's text names: an id, a branch here or on the remote, a tag, "HEAD~2". In
  // a CI job, a branch of the remote is fetched afresh.
  absl::StatusOr<std::string> Resolve(const std::string& revision) const;
  absl::StatusOr<std::string> MergeBase(const std::string& a, const std::string& b) const;

  // The remote's default branch, else "main", "master" or "trunk" if there is one, else nothing.
  std::string DefaultBranch() const;

  // The names of tags that match the glob, by commit, with the remote's if `ask_remote`.
  absl::StatusOr<std::map<std::string, std::string>> Tags(const std::string& glob,
                                                          bool ask_remote) const;

  struct Search {
    std::string from;
    bool first_parents = true;
    std::function<bool(std::string_view commit)> wanted;
    size_t count = 1;
  };
  struct Ancestor {
    std::string commit;
    int distance = 0;
  };
  // Up to `count` wanted commits at or before `from`, nearest first. It is an error to find none
  // when a part of the history is out of reach.
  absl::StatusOr<std::vector<Ancestor>> FindAncestors(const Search& search) const;

  // Brings the remote-tracking ref of a branch up to date, and returns its commit, or nothing if
  // the remote has no such branch.
  absl::StatusOr<std::string> FetchBranch(const std::string& branch, const Git::Lock& held) const;
  std::string TrackingRef(std::string_view branch) const;
  // In a partial clone, fetches together the blobs that git would fetch one at a time.
  absl::Status FetchBlobs(const std::vector<std::string>& ids) const;

 private:
  absl::Status Fetch(std::vector<std::string> what, std::string_view blobs = {}) const;
  absl::Status Refresh(std::string_view name) const;
  absl::StatusOr<std::string> FindOrFetch(const std::string& name) const;
  absl::StatusOr<std::vector<std::string>> CutCommits(std::vector<std::string> revisions) const;
  absl::Status Deepen(const std::vector<std::string>& cut, size_t step) const;
  absl::StatusOr<std::vector<Ancestor>> Walk(const Search& search, size_t& walked) const;
  absl::Status TooShallow(std::string_view goal, const absl::Status& cause) const;

  const Git& git_;
  std::string remote_;
  bool has_remote_;
  Network network_;
  Lazy<bool> is_partial_;
};

}  // namespace noworse
