#include "git/path_set.h"

#include "base/status.h"
#include "base/text.h"
#include "io/files.h"

namespace noworse {

PathSet::PathSet(const Git& git, const std::string& folder, std::span<const std::string> globs)
    : git_(git) {
  for (std::string_view glob : globs) {
    const bool excludes = ConsumePrefix(glob, "!");
    const std::optional<std::string> path = git.PathInRepository(JoinPath(folder, glob));
    if (!path) continue;
    is_empty_ = is_empty_ && excludes;
    const std::string_view magic = excludes ? ":(glob,exclude)" : ":(glob)";
    pathspecs_.push_back(Cat(magic, path->empty() ? "**" : *path));
    if (!path->empty()) pathspecs_.push_back(Cat(magic, *path, "/**"));
  }
}

absl::StatusOr<std::string> PathSet::Ask(std::vector<std::string> arguments) const {
  if (is_empty_) return "";
  const std::string verb = arguments[0];
  arguments.insert(arguments.begin(), "--no-literal-pathspecs");
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), pathspecs_.begin(), pathspecs_.end());
  ASSIGN_OR_RETURN(Completed completed, git_.Try(std::move(arguments)));
  if (completed.status != 0) return Error("git %s failed: %s", verb, GitComplaint(completed));
  return std::move(completed.out);
}

absl::StatusOr<bool> PathSet::HasTrackedFile() const {
  ASSIGN_OR_RETURN(const std::string files, Ask({"ls-files"}));
  return !files.empty();
}

absl::StatusOr<bool> PathSet::HasUntrackedFile() const {
  ASSIGN_OR_RETURN(const std::string files, Ask({"ls-files", "--others", "--exclude-standard"}));
  return !files.empty();
}

// Unlike the plumbing, `git diff` sees that a file with a new date is the same.
absl::StatusOr<bool> PathSet::Differs(const std::string& from, const std::string& to) const {
  std::vector<std::string> arguments = {"diff", "--name-only", "--no-renames",
                                        "--ignore-submodules=untracked", from};
  if (!to.empty()) arguments.push_back(to);
  ASSIGN_OR_RETURN(const std::string files, Ask(std::move(arguments)));
  return !files.empty();
}

absl::StatusOr<int> PathSet::CountCommits(const std::string& from, const std::string& to) const {
  ASSIGN_OR_RETURN(const std::string commits,
                   Ask({"rev-list", "--first-parent", Cat(from, "..", to)}));
  return static_cast<int>(Words(commits).size());
}

}  // namespace noworse
