#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/lazy.h"
#include "base/status.h"
#include "git/clone.h"

// The repository that a project is in, and the commits in it that a change is compared with.
namespace noworse {

struct BaseCommit {
  std::string commit;        // Empty when the change is the repository's first commit.
  std::string reason;        // For people: "the merge base with main".
  bool is_guess = false;     // It is HEAD only because no branch is known to be the default one.
  std::string queued_for;    // In a merge queue: the branch that the entries will land on.
  bool of_a_tag = false;     // A tag was pushed, so there may be no change at all.
  bool may_be_late = false;  // The event does not say where a push began, so it may be earlier.
};

// It starts git only when it is first asked something, and may be used from several threads.
// Outside git, every answer is the error NotFound.
class Repository {
 public:
  explicit Repository(std::string folder) : folder_(std::move(folder)) {}

  absl::StatusOr<const Clone*> Open() const;
  // An error before the first commit.
  absl::StatusOr<std::string> Head() const;

  // Where HEAD left `revision`.
  absl::StatusOr<BaseCommit> MergeBaseWith(const std::string& revision) const;
  // The base when none is given: HEAD on the default branch, and elsewhere where HEAD left that.
  absl::StatusOr<BaseCommit> DefaultBase() const;
  // The same, but on the default branch the commits that are not yet pushed are the change too.
  absl::StatusOr<BaseCommit> StartOfChange() const;
  // The nearest commit at or before `from` whose tag matches the glob; unset if there is none.
  absl::StatusOr<std::optional<BaseCommit>> FindTagged(const std::string& from,
                                                       const std::string& glob) const;
  // The branch that HEAD belongs to, if a topic branch with no commit of its own is checked out.
  absl::StatusOr<std::string> OtherOwnerOfHead() const;

 private:
  struct Opened {
    explicit Opened(Git opened);

    const Git git;
    const Clone clone;
    const std::string head;
  };

  absl::StatusOr<const Opened*> opened() const;

  std::string folder_;
  Lazy<absl::StatusOr<std::unique_ptr<const Opened>>> opened_;
  Lazy<absl::StatusOr<BaseCommit>> default_base_;
  Lazy<absl::StatusOr<BaseCommit>> start_of_change_;
};

}  // namespace noworse
