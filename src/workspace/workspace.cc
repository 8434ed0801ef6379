#include "workspace/workspace.h"

#include "base/text.h"
#include "workspace/checkout.h"

namespace noworse {
namespace {

constexpr std::string_view kCheckoutStep = "checkout";

std::string StepOf(const Source& source) { return Cat("setup-", source.name); }

}  // namespace

std::unique_ptr<Workspace> Workspace::Working(const Config& config) {
  std::unique_ptr<Workspace> workspace(new Workspace);
  workspace->folder_ = config.folder;
  return workspace;
}

absl::StatusOr<std::unique_ptr<Workspace>> Workspace::AtCommit(const Git& git,
                                                               const std::string& commit,
                                                               const Config& config, bool keep) {
  const std::optional<std::string> rules = git.PathInRepository(config.path);
  if (!rules) return Error("%s is outside the repository", config.path);
  std::unique_ptr<Workspace> workspace(new Workspace);
  std::vector<std::string> recipe = {git.root(), *rules};
  for (const Source& source : config.sources) {
    if (!source.setup.empty()) recipe.push_back(Cat(source.name, ": ", source.setup));
  }
  if (keep && recipe.size() > 2) workspace->cached_ = CachedBuild::Open(commit, recipe);
  if (!workspace->cached_) {
    ASSIGN_OR_RETURN(workspace->temporary_, TempFolder::Create());
  }
  // The tree has the repository's own name, which builds sometimes use.
  workspace->commit_ = commit;
  workspace->root_ = AbsolutePath(
      JoinPath(workspace->cached_ ? workspace->cached_->folder() : workspace->temporary_->path(),
               git.root() == "/" ? "root" : FileNameOf(git.root())));
  workspace->folder_ = JoinPath(workspace->root_, FolderOf(*rules));
  const auto check_out = [&] { return CheckOut(git, commit, workspace->root_); };
  RETURN_IF_ERROR(workspace->cached_ ? workspace->cached_->Do(kCheckoutStep, check_out)
                                     : check_out());
  return workspace;
}

bool Workspace::NeedsSetUp(const Source& source) const {
  return !source.setup.empty() && !set_up_.contains(source.name) &&
         !(cached_ && cached_->HasDone(StepOf(source)));
}

absl::Status Workspace::SetUp(const Source& source, Seconds timeout) {
  if (!NeedsSetUp(source)) return absl::OkStatus();
  if (!group_) {
    ASSIGN_OR_RETURN(group_, ProcessGroup::Create());
  }
  const auto run = [&]() -> absl::Status {
    Job job = UsersJob({"sh", "-c", source.setup}, folder_);
    job.deadline = After(timeout);
    job.group = group_.get();
    const absl::StatusOr<Ended> ended = RunJob(job);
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
