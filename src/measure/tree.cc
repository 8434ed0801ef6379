#include "measure/tree.h"

#include "base/text.h"
#include "git/checkout.h"

namespace noworse {
namespace {

constexpr std::string_view kCheckoutStep = "checkout";

std::string StepOf(const Source& source) { return Cat("setup-", source.name); }

}  // namespace

std::unique_ptr<Tree> Tree::Working(const Config& config) {
  std::unique_ptr<Tree> tree(new Tree);
  tree->folder_ = config.folder;
  return tree;
}

absl::StatusOr<std::unique_ptr<Tree>> Tree::AtCommit(const Git& git, const std::string& commit,
                                                     const Config& config, bool keep) {
  const std::optional<std::string> rules = git.PathInRepository(config.path);
  if (!rules) return Error("%s is outside the repository", config.path);
  std::unique_ptr<Tree> tree(new Tree);
  std::vector<std::string> recipe = {git.root(), *rules};
  for (const Source& source : config.sources) {
    if (!source.setup.empty()) recipe.push_back(Cat(source.name, ": ", source.setup));
  }
  if (keep && recipe.size() > 2) tree->cached_ = CachedBuild::Open(commit, recipe);
  if (!tree->cached_) {
    ASSIGN_OR_RETURN(tree->temporary_, TempFolder::Create());
  }
  // The tree has the repository's own name, which builds sometimes use.
  tree->commit_ = commit;
  tree->root_ =
      AbsolutePath(JoinPath(tree->cached_ ? tree->cached_->folder() : tree->temporary_->path(),
                            git.root() == "/" ? "root" : FileNameOf(git.root())));
  tree->folder_ = JoinPath(tree->root_, FolderOf(*rules));
  const auto check_out = [&] { return CheckOut(git, commit, tree->root_); };
  RETURN_IF_ERROR(tree->cached_ ? tree->cached_->Do(kCheckoutStep, check_out) : check_out());
  return tree;
}

bool Tree::NeedsSetUp(const Source& source) const {
  return !source.setup.empty() && !set_up_.contains(source.name) &&
         !(cached_ && cached_->HasDone(StepOf(source)));
}

absl::Status Tree::SetUp(const Source& source, Seconds timeout) {
  if (!NeedsSetUp(source)) return absl::OkStatus();
  if (!group_) {
    ASSIGN_OR_RETURN(group_, ProcessGroup::Create());
  }
  const auto run = [&]() -> absl::Status {
    const absl::StatusOr<Ended> ended = RunJob({.arguments = {"sh", "-c", source.setup},
                                                .folder = folder_,
                                                .deadline = After(timeout),
                                                .group = group_.get()});
    const std::string what = Cat(source.place.Prefix(), "`setup` of source ", Quoted(source.name));
    if (absl::IsDeadlineExceeded(ended.status())) {
      group_.reset();
      return Error("%s was stopped after %g s; give it a longer --setup-timeout", what,
                   timeout.count());
    }
    return !ended.ok() || ended->status == 0 ? ended.status()
                                             : Error("%s %s", what, ended->Complaint());
  };
  RETURN_IF_ERROR(cached_ ? cached_->Do(StepOf(source), run) : run());
  set_up_.insert(source.name);
  return absl::OkStatus();
}

}  // namespace noworse
