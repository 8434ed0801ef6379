#include "git/path_set.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/status.h"
#include "base/text.h"
#include "io/files.h"

namespace noworse {

PathSet::PathSet(const Git& git, const std::string& folder, std::span<const std::string> globs)
    : git_(git) {
  bool follows_exclusion = true;
  for (std::string_view glob : globs) {
    const bool excludes = ConsumePrefix(glob, "!");
    const std::string written = JoinPath(folder, glob);
    std::vector<std::string> pathspecs;
    for (const std::string& spelling : std::set{written, AbsolutePath(written)}) {
      const std::optional<std::string> path = git.PathInRepository(spelling);
      if (!path) continue;
      const std::string_view magic = excludes ? ":(glob,exclude)" : ":(glob)";
      globs_.Add(*path, excludes);
      for (const std::string& plain : SpellOutDoubleStars(*path)) {
        if (!plain.empty()) pathspecs.push_back(Cat(magic, plain));
        pathspecs.push_back(Cat(magic, JoinPath(plain, "**")));
      }
    }
    if (pathspecs.empty()) continue;
    if (!excludes && follows_exclusion) terms_.emplace_back();
    for (std::vector<std::string>& term : std::span(terms_).last(excludes ? terms_.size() : 1))
      term.insert(term.end(), pathspecs.begin(), pathspecs.end());
    follows_exclusion = excludes;
  }
}

absl::StatusOr<std::string> PathSet::Ask(const std::vector<std::string>& question) const {
  std::string answers;
  for (const std::vector<std::string>& term : terms_) {
    std::vector<std::string> arguments = {"--no-literal-pathspecs"};
    arguments.insert(arguments.end(), question.begin(), question.end());
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), term.begin(), term.end());
    ASSIGN_OR_RETURN(const Ended ended, git_.Try(std::move(arguments)));
    if (ended.status != 0) return Error("git %s failed: %s", question[0], GitComplaint(ended));
    answers += ended.out;
  }
  return answers;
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
  ASSIGN_OR_RETURN(const std::string files, Ask(arguments));
  return !files.empty();
}

absl::StatusOr<int> PathSet::CountCommits(const std::string& from, const std::string& to) const {
  ASSIGN_OR_RETURN(const std::string commits,
                   Ask({"rev-list", "--first-parent", Cat(from, "..", to)}));
  const std::vector<std::string_view> ids = Words(commits);
  return static_cast<int>(std::set(ids.begin(), ids.end()).size());
}

std::string FindIdleGlob(const Git& git, const std::string& folder,
                         std::span<const std::string> globs,
                         const std::vector<std::string>& files) {
  for (auto glob = globs.begin(); glob != globs.end(); ++glob) {
    if (glob->starts_with('!')) continue;
    std::vector<std::string> own = {*glob};
    std::copy_if(glob, globs.end(), std::back_inserter(own),
                 [](const std::string& later) { return later.starts_with('!'); });
    if (!PathSet(git, folder, own).globs().CoversAny(files)) return *glob;
  }
  return "";
}

}  // namespace noworse
