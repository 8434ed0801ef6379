#include "git/worktree.h"

#include "base/text.h"
#include "io/interrupt.h"
#include "io/shell.h"

namespace noworse {
namespace {

// Runs git in `folder` with no hooks, and with no variables of a hook that may have started us.
absl::StatusOr<std::string> GitIn(const std::string& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"git", "-c", "core.hooksPath=/dev/null", "-c", Cat("safe.directory=", folder)});
  ASSIGN_OR_RETURN(Completed completed, RunCommand({.arguments = std::move(arguments),
                                                    .folder = folder,
                                                    .environment = WithoutHookVariables()}));
  if (InterruptGuard::interrupted()) return absl::CancelledError("interrupted");
  if (completed.status != 0) return Error("cannot check out the base: %s", GitComplaint(completed));
  return std::move(completed.out);
}

}  // namespace

// The tree has the repository's own name, which builds sometimes use.
Worktree::Worktree(Git git, TempFolder folder)
    : git_(std::move(git)),
      folder_(std::move(folder)),
      root_(JoinPath(folder_.path(),
                     Cat(FileNameOf(git_.root()), git_.root() == "/" ? "base" : ""))) {}

Worktree::~Worktree() {
  GitIn(git_.root(), {"worktree", "remove", "--force", "--force", root_}).IgnoreError();
}

absl::StatusOr<std::unique_ptr<Worktree>> Worktree::Create(const Git& git,
                                                           const std::string& commit) {
  ASSIGN_OR_RETURN(TempFolder folder, TempFolder::Create());
  std::unique_ptr<Worktree> tree(new Worktree(git, std::move(folder)));
  RETURN_IF_ERROR(
      GitIn(git.root(), {"worktree", "add", "--quiet", "--detach", tree->root_, commit}).status());
  RETURN_IF_ERROR(tree->CheckOutSubmodules(tree->root_, git.root()));
  return tree;
}

// Each submodule is cloned from the user's own copy where that has the commit, which needs no
// network and no credentials, and else from its URL.
absl::Status Worktree::CheckOutSubmodules(const std::string& tree,
                                          const std::string& original) const {
  if (!PathExists(JoinPath(tree, ".gitmodules"))) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string entries, GitIn(tree, {"ls-files", "--stage", "-z"}));
  for (std::string_view entry : Split(entries, '\0')) {
    if (!ConsumePrefix(entry, "160000 ")) continue;
    const std::string commit(ConsumeUntil(entry, ' '));
    ConsumeUntil(entry, '\t');
    const std::string path(entry);
    const std::string local = JoinPath(original, path);
    const std::string copy = JoinPath(tree, path);
    if (PathExists(JoinPath(local, ".git")) &&
        GitIn(local, {"cat-file", "-e", Cat(commit, "^{commit}")}).ok()) {
      RETURN_IF_ERROR(
          GitIn(tree, {"clone", "--quiet", "--shared", "--no-checkout", "--", local, copy})
              .status());
      RETURN_IF_ERROR(GitIn(copy, {"checkout", "--quiet", "--detach", commit}).status());
      RETURN_IF_ERROR(CheckOutSubmodules(copy, local));
    } else {
      RETURN_IF_ERROR(
          GitIn(tree, {"submodule", "update", "--quiet", "--init", "--recursive", "--", path})
              .status());
    }
  }
  return absl::OkStatus();
}

}  // namespace noworse
