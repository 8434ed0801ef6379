#include "git/repository.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace noworse {
namespace {

// The remote that the code comes from.
std::string CodeRemote(const Git& git) {
  const std::string listing = git.Run({"remote"}).value_or("");
  const std::vector<std::string_view> names = Words(listing);
  return std::string(names.empty() || std::ranges::count(names, "origin") > 0 ? "origin"
                                                                              : names[0]);
}

// The branches that hold `commit`, here or on the remote.
absl::StatusOr<std::set<std::string>> BranchesWith(const Clone& clone, const std::string& commit) {
  const std::string remote = clone.TrackingRef("");
  ASSIGN_OR_RETURN(const std::string listing,
                   clone.git().Run({"for-each-ref", "--format=%(refname)", "--contains", commit,
                                    "refs/heads/", remote}));
  std::set<std::string> names;
  for (std::string_view name : Words(listing)) {
    if (!ConsumePrefix(name, "refs/heads/")) ConsumePrefix(name, remote);
    if (name != "HEAD") names.emplace(name);
  }
  return names;
}

}  // namespace

Repository::Opened::Opened(Git opened)
    : git(std::move(opened)), clone(git, CodeRemote(git)), head(git.FindCommit("HEAD")) {}

absl::StatusOr<const Repository::Opened*> Repository::opened() const {
  const auto& result = opened_.Get([&]() -> absl::StatusOr<std::unique_ptr<const Opened>> {
    ASSIGN_OR_RETURN(Git git, Git::Open(folder_));
    return std::make_unique<const Opened>(std::move(git));
  });
  if (!result.ok()) return result.status();
  return result->get();
}

absl::StatusOr<const Clone*> Repository::Open() const {
  ASSIGN_OR_RETURN(const Opened* found, opened());
  return &found->clone;
}

absl::StatusOr<std::string> Repository::Head() const {
  ASSIGN_OR_RETURN(const Opened* found, opened());
  if (found->head.empty()) return Error("%s has no commit yet; make one first", found->git.root());
  return found->head;
}

absl::StatusOr<BaseCommit> Repository::MergeBaseWith(const std::string& revision) const {
  ASSIGN_OR_RETURN(const Clone* clone, Open());
  ASSIGN_OR_RETURN(const std::string head, Head());
  ASSIGN_OR_RETURN(const std::string other, clone->Resolve(revision));
  ASSIGN_OR_RETURN(std::string commit, clone->MergeBase(head, other));
  return BaseCommit{std::move(commit), Cat("the merge base with ",
                                           IsObjectId(revision) ? ShortId(revision) : revision)};
}

absl::StatusOr<BaseCommit> Repository::DefaultBase() const {
  return default_base_.Get([&]() -> absl::StatusOr<BaseCommit> {
    ASSIGN_OR_RETURN(const Clone* clone, Open());
    ASSIGN_OR_RETURN(const std::string head, Head());
    const std::string trunk = clone->DefaultBranch();
    if (trunk.empty() || clone->git().CurrentBranch() == trunk)
      return BaseCommit{head, "HEAD", trunk.empty()};
    const bool tracked = !clone->git().FindCommit(clone->TrackingRef(trunk)).empty();
    return MergeBaseWith(tracked ? Cat(clone->remote(), "/", trunk) : trunk);
  });
}

absl::StatusOr<BaseCommit> Repository::StartOfChange() const {
  return start_of_change_.Get([&]() -> absl::StatusOr<BaseCommit> {
    ASSIGN_OR_RETURN(const Clone* clone, Open());
    const std::string trunk = clone->DefaultBranch();
    if (trunk.empty() || clone->git().CurrentBranch() != trunk ||
        clone->git().FindCommit(clone->TrackingRef(trunk)).empty())
      return DefaultBase();
    absl::StatusOr<BaseCommit> pushed = MergeBaseWith(Cat(clone->remote(), "/", trunk));
    return pushed.ok() ? pushed : DefaultBase();
  });
}

absl::StatusOr<std::optional<BaseCommit>> Repository::FindTagged(const std::string& from,
                                                                 const std::string& glob) const {
  ASSIGN_OR_RETURN(const Clone* clone, Open());
  // A shallow clone has few tags or none, so those that it has may not be the newest.
  for (const bool ask_remote : {false, true}) {
    if (!ask_remote && clone->has_remote() && !clone->git().ShallowCommits().empty()) continue;
    ASSIGN_OR_RETURN(const auto tags, clone->Tags(glob, ask_remote));
    if (tags.empty()) continue;
    const auto tagged = [&](std::string_view commit) { return tags.contains(std::string(commit)); };
    ASSIGN_OR_RETURN(
        const std::vector<Clone::Ancestor> found,
        clone->FindAncestors({.from = from, .first_parents = false, .wanted = tagged}));
    if (!found.empty()) return BaseCommit{found[0].commit, Cat("tag ", tags.at(found[0].commit))};
  }
  return std::nullopt;
}

absl::StatusOr<std::string> Repository::OtherOwnerOfHead() const {
  ASSIGN_OR_RETURN(const Clone* clone, Open());
  ASSIGN_OR_RETURN(const std::string head, Head());
  const std::string current = clone->git().CurrentBranch();
  if (current.empty()) return "";
  ASSIGN_OR_RETURN(std::set<std::string> others, BranchesWith(*clone, head));
  others.erase(current);
  const std::string trunk = others.empty() ? "" : clone->DefaultBranch();
  if (trunk.empty() || trunk == current) return "";
  ASSIGN_OR_RETURN(const std::vector<std::string> edited, clone->git().UncommittedFiles());
  // A release branch is in this state when CI builds it, and then owns its commit.
  const bool published = clone->git().FindCommit(clone->TrackingRef(current)) == head;
  if (others.contains(trunk)) return published && edited.empty() ? "" : trunk;
  return published || edited.empty() ? "" : *others.begin();
}

}  // namespace noworse
