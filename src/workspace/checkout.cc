#include "workspace/checkout.h"

#include "base/text.h"
#include "io/files.h"
#include "io/interrupt.h"
#include "io/shell.h"

namespace noworse {
namespace {

// Runs git in `folder` with no hooks, and with no variables of a hook that may have started us.
absl::StatusOr<std::string> GitIn(const std::string& folder, std::vector<std::string> arguments,
                                  const std::string& variable = "LC_ALL=C") {
  arguments.insert(arguments.begin(),
                   {"git", "-c", "core.hooksPath=/dev/null", "-c", Cat("safe.directory=", folder)});
  std::vector<std::string> environment = WithoutHookVariables({"GIT_TERMINAL_PROMPT=0"});
  environment.push_back(variable);
  ASSIGN_OR_RETURN(const Ended ended,
                   RunJob({std::move(arguments), folder, std::move(environment)}));
  if (InterruptGuard::interrupted()) return absl::CancelledError("interrupted");
  if (ended.status != 0) return Error("cannot check out a commit: %s", GitComplaint(ended));
  return std::string(TrimRight(ended.out));
}

// An empty repository in `copy`, with the objects and tags of `original`.
absl::Status Borrow(const std::string& original, const std::string& copy) {
  ASSIGN_OR_RETURN(const std::string format,
                   GitIn(original, {"rev-parse", "--show-object-format"}));
  ASSIGN_OR_RETURN(const std::string common, GitIn(original, {"rev-parse", "--git-common-dir"}));
  ASSIGN_OR_RETURN(
      const std::string tags,
      GitIn(original, {"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"}));
  RETURN_IF_ERROR(
      GitIn(original,
            {"init", "--quiet", "--template=", Cat("--object-format=", format), "--", copy},
            "GIT_DEFAULT_REF_FORMAT=files")
          .status());
  const std::string store = AbsolutePath(JoinPath(original, common));
  RETURN_IF_ERROR(
      WriteFileAtomically(Cat(copy, "/.git/objects/info/alternates"), Cat(store, "/objects\n")));
  if (const absl::StatusOr<std::string> cut = ReadFile(Cat(store, "/shallow")); cut.ok())
    RETURN_IF_ERROR(WriteFileAtomically(Cat(copy, "/.git/shallow"), *cut));
  return WriteFileAtomically(Cat(copy, "/.git/packed-refs"), tags.empty() ? "" : Cat(tags, "\n"));
}

// The original writes the files, since it has the filters, and in a partial clone the remote.
absl::Status CheckOutFrom(const std::string& original, const std::string& commit,
                          const std::string& copy) {
  RETURN_IF_ERROR(Borrow(original, copy));
  if (!GitIn(original, {"cat-file", "-e", Cat(commit, "^{commit}")}).ok())
    RETURN_IF_ERROR(
        GitIn(original, {"fetch", "--quiet", "--no-write-fetch-head", "origin", commit}).status());
  RETURN_IF_ERROR(WriteFileAtomically(Cat(copy, "/.git/HEAD"), Cat(commit, "\n")));
  RETURN_IF_ERROR(GitIn(original,
                        {"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c",
                         "core.fsmonitor=false", Cat("--work-tree=", copy), "read-tree",
                         "--no-recurse-submodules", "-u", "--reset", commit},
                        Cat("GIT_INDEX_FILE=", copy, "/.git/index"))
                      .status());
  if (!PathExists(JoinPath(copy, ".gitmodules"))) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string entries, GitIn(copy, {"ls-files", "--stage", "-z"}));
  for (std::string_view entry : Split(entries, '\0')) {
    if (!ConsumePrefix(entry, "160000 ")) continue;
    const std::string wanted(ConsumeUntil(entry, ' '));
    ConsumeUntil(entry, '\t');
    if (const std::string local = JoinPath(original, entry); PathExists(JoinPath(local, ".git")))
      RETURN_IF_ERROR(CheckOutFrom(local, wanted, JoinPath(copy, entry)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckOut(const Git& git, const std::string& commit, const std::string& folder) {
  return CheckOutFrom(git.root(), commit, folder);
}

}  // namespace noworse
