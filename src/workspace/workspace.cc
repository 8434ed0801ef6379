#include "workspace/workspace.h"

#include <algorithm>
#include <string_view>

#include "base/text.h"
#include "io/shell.h"
#include "workspace/checkout.h"
#include "workspace/redirect.h"

namespace noworse {

std::unique_ptr<Workspace> Workspace::Working(const Config& config, Progress& progress) {
  std::unique_ptr<Workspace> workspace(new Workspace);
  workspace->folder_ = config.folder;
  const std::string own = JoinPath(config.folder, kMeasuredFolder);
  if (const std::string ignore = JoinPath(own, ".gitignore"); !PathExists(ignore))
    WriteFileAtomically(ignore, "*\n").IgnoreError();
  workspace->turn_.emplace(
      own, [&] { progress.Announce("waiting for another noworse that measures here"); });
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
  workspace->git_ = git;
  workspace->commit_ = commit;
  // The tree has the repository's own name, which builds sometimes use.
  workspace->root_ = AbsolutePath(
      JoinPath(workspace->cached_ ? workspace->cached_->folder() : workspace->temporary_->path(),
               git.root() == "/" ? "root" : FileNameOf(git.root())));
  workspace->folder_ = JoinPath(workspace->root_, FolderOf(*rules));
  workspace->has_earlier_build_ = IsFolder(workspace->root_);
  const auto check_out = [&] { return CheckOut(git, commit, workspace->root_); };
  RETURN_IF_ERROR(workspace->cached_ ? workspace->cached_->Change(check_out) : check_out());
  workspace->environment_ = RedirectVariables(git.root(), workspace->root_);
  return workspace;
}

Job Workspace::ShellJob(const std::string& line) const {
  Job job = UsersJob({"sh", "-c", line}, folder_);
  AddEnvironment(environment_, job);
  return job;
}

bool Workspace::NeedsSetUp(const Source& source) const {
  return !source.setup.empty() && std::ranges::count(taken_, source.name, &Step::source) == 0;
}

void Workspace::Outdate(const Source& source) {
  std::erase_if(taken_, [&](const Step& step) { return step.source == source.name; });
}

absl::Status Workspace::Take(const Step& step, Seconds timeout) {
  if (!group_) {
    ASSIGN_OR_RETURN(group_, ProcessGroup::Create());
  }
  const auto run = [&]() -> absl::Status {
    Job job = ShellJob(step.line);
    job.deadline = After(timeout);
    job.group = group_.get();
    const absl::StatusOr<Ended> ended = RunJob(job);
    if (absl::IsDeadlineExceeded(ended.status())) {
      group_.reset();
      has_earlier_build_ = false;  // A second attempt would take as long again.
      return Error("%s was stopped after %g s; give it a longer --setup-timeout", step.title,
                   timeout.count());
    }
    return !ended.ok() || ended->status == 0 ? ended.status()
                                             : Error("%s %s", step.title, ended->Complaint());
  };
  return cached_ ? cached_->Change(run) : run();
}

absl::Status Workspace::StartAfresh(Seconds timeout) {
  has_earlier_build_ = false;
  group_.reset();
  cached_->Clear();
  RETURN_IF_ERROR(cached_->Change([&] { return CheckOut(*git_, commit_, root_); }));
  for (const Step& step : taken_) RETURN_IF_ERROR(Take(step, timeout));
  return absl::OkStatus();
}

absl::Status Workspace::SetUp(const Source& source, Seconds timeout, bool again) {
  if (!NeedsSetUp(source) && !again) return absl::OkStatus();
  const Step step = {source.name,
                     Cat(source.place.Prefix(), "`setup` of source ", Quoted(source.name)),
                     source.setup};
  absl::Status status = Take(step, timeout);
  // A command such as `mkdir build` works only once.
  if (!status.ok() && !absl::IsCancelled(status) && has_earlier_build_) {
    RETURN_IF_ERROR(StartAfresh(timeout));
    status = Take(step, timeout);
  }
  RETURN_IF_ERROR(status);
  taken_.push_back(step);
  if (git_) environment_ = RedirectVariables(git_->root(), root_);
  return absl::OkStatus();
}

// The innermost tree comes last, since a checkout may lie inside the working tree.
void Workspace::SearchOwnFolders(const Git& git, const PythonInstall& install,
                                 const std::vector<std::string>& trees) {
  const std::string& own = git_ ? root_ : git.root();
  std::ranges::move(RedirectSearchPaths(git, own, environment_), std::back_inserter(environment_));
  std::vector<std::string> search;
  for (const std::string& folder : install.folders) {
    const auto known = std::find_if(trees.rbegin(), trees.rend(), [&](const std::string& each) {
      return IsInside(folder, each);
    });
    const std::string tree = known != trees.rend() ? *known : CheckoutHolding(folder, git);
    holds_python_install_ |= git_ && tree == own;
    if (!tree.empty() && (git_ || tree != own))
      search.push_back(Cat(own, folder.substr(tree.size())));
  }
  if (search.empty()) return;
  std::string given = GetEnvironment("PYTHONPATH");
  for (std::string_view variable : environment_) {
    if (ConsumePrefix(variable, "PYTHONPATH=")) given = variable;
  }
  environment_.push_back(Cat("PYTHONPATH=", given, given.empty() ? "" : ":", Join(search, ":")));
}

std::string Workspace::RedirectPython(const std::string& other_root) {
  if (!git_) return "";
  environment_ = RedirectVariables(git_->root(), root_);
  std::vector<std::string> trees = {git_->root(), root_};
  if (!other_root.empty()) trees.push_back(other_root);
  const PythonInstall install = FindPythonInstall(*git_, trees, environment_);
  SearchOwnFolders(*git_, install, trees);
  return install.fixed;
}

absl::Status Workspace::UseOwnPython(const Source& source) {
  if (git_ || (source.measure.command.empty() && !RunsPython(source))) return absl::OkStatus();
  const absl::StatusOr<Git> git = Git::Open(folder_);
  if (!git.ok()) return absl::OkStatus();
  const PythonInstall install = FindPythonInstall(*git, {git->root()}, {});
  environment_.clear();
  SearchOwnFolders(*git, install, {git->root()});
  const std::string& file = install.outdated;
  if (file.empty()) return absl::OkStatus();
  return Error(
      "%ssource %s: Python has an older copy of %s installed, which would be measured in its "
      "place; install the project again, or with `pip install -e`",
      source.place.Prefix(), Quoted(source.name), RelativePath(file, ""));
}

}  // namespace noworse
