#include "workspace/redirect.h"

#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <string_view>

#include "base/embedded.h"
#include "base/text.h"
#include "io/files.h"
#include "io/job.h"
#include "io/shell.h"

namespace noworse {

std::span<const EmbeddedFile> EmbeddedPythonProbe();

namespace {

// An entry of PATH stays behind its counterpart, since it may hold tools that the checkout lacks.
std::string Redirected(std::string_view name, std::string_view value, const std::string& root,
                       const std::string& checkout) {
  std::vector<std::string> entries;
  for (const std::string_view entry : Split(value, ':')) {
    const std::string path = entry.starts_with('/') ? AbsolutePath(std::string(entry)) : "";
    const bool is_inside =
        IsInside(path, root) && !(IsInside(path, checkout) && IsInside(checkout, root));
    const std::string twin = is_inside ? Cat(checkout, path.substr(root.size())) : "";
    const bool moves =
        is_inside && (PathExists(twin) || (name.ends_with("PATH") && IsFolder(path)));
    if (moves) entries.push_back(twin);
    if (!moves || name == "PATH" || (name.ends_with("PATH") && IsAmongPackages(path)))
      entries.emplace_back(entry);
  }
  return Join(entries, ":");
}

}  // namespace

bool RunsPython(const Source& source) {
  static const RE2 kPython(R"(\b(python[\d.]*|pytest|pip3?|\w+\.py)\b)");
  return RE2::PartialMatch(Cat(source.setup, " ", source.run, " ", source.measure.command),
                           kPython);
}

bool IsAmongPackages(const std::string& path) {
  for (std::string at = path; at.size() > 1; at = FolderOf(at)) {
    const std::string name = FileNameOf(at);
    if (name == "node_modules" || name == "site-packages" ||
        PathExists(JoinPath(at, "pyvenv.cfg")) || PathExists(JoinPath(at, "conda-meta")))
      return true;
  }
  return false;
}

std::vector<std::string> RedirectVariables(const std::string& root, const std::string& checkout) {
  static const RE2 kNotOfTheCode("_|(OLD)?PWD|HOME|TMPDIR|(XDG|GIT)_.*");
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    std::string_view value = *variable;
    const std::string_view name = ConsumeUntil(value, '=');
    if (RE2::FullMatch(name, kNotOfTheCode)) continue;
    // Both sides would otherwise build into one folder.
    const std::string changed = name == "CARGO_TARGET_DIR" && value.starts_with('/')
                                    ? JoinPath(checkout, "target")
                                    : Redirected(name, value, root, checkout);
    if (changed != value) variables.push_back(Cat(name, "=", changed));
  }
  return variables;
}

// Two checkouts are of one project if they start from the same commit.
std::string CheckoutHolding(const std::string& folder, const Git& git) {
  const absl::StatusOr<Git> other = Git::Open(folder);
  if (!other.ok()) return "";
  const std::string first = other->Run({"rev-list", "--max-parents=0", "-1", "HEAD"}).value_or("");
  return !first.empty() && !git.FindCommit(first).empty() ? other->root() : "";
}

std::vector<std::string> RedirectSearchPaths(const Git& git, const std::string& own,
                                             const std::vector<std::string>& environment) {
  std::vector<std::string> variables;
  for (const char* name : {"PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH"}) {
    const std::string given = VariableOf({.environment = environment}, name);
    std::string value = given;
    for (const std::string_view entry : Split(given, ':')) {
      const std::string folder = entry.starts_with('/') ? AbsolutePath(std::string(entry)) : "";
      if (folder.empty() || IsAmongPackages(folder)) continue;
      const std::string other = CheckoutHolding(folder, git);
      if (!other.empty() && other != own && other != git.root())
        value = Redirected(name, value, other, own);
    }
    if (value != given) variables.push_back(Cat(name, "=", value));
  }
  return variables;
}

PythonInstall FindPythonInstall(const Git& git, const std::vector<std::string>& trees,
                                const std::vector<std::string>& environment) {
  static const RE2 kManifest(R"((^|/)(pyproject\.toml|setup\.(py|cfg))$)", RE2::Latin1);
  std::vector<std::string> manifests;
  for (const std::string& path : git.TrackedFiles().value_or(std::vector<std::string>())) {
    if (RE2::PartialMatch(path, kManifest)) manifests.push_back(JoinPath(trees[0], path));
  }
  if (manifests.empty()) return {};
  // An environment that a checkout has made for itself is its own affair.
  const std::string python = FindProgram("python3", "", environment);
  if (python.empty() || (trees.size() > 1 && IsInside(python, trees[1]))) return {};
  Job job = UsersJob({python, "-c", std::string(EmbeddedPythonProbe()[0].text)}, "/");
  job.arguments.insert(job.arguments.end(), trees.begin(), trees.end());
  job.environment.emplace_back("PYTHONPATH");
  job.environment.push_back(Cat("NOWORSE_MANIFESTS=", Join(manifests, "\n")));
  job.deadline = After(std::chrono::minutes(1));
  const std::string answer = RunJob(job).value_or(Ended()).out;
  PythonInstall install;
  for (std::string_view line : Split(answer, '\n')) {
    if (ConsumePrefix(line, "fixed ")) install.fixed = line;
    if (ConsumePrefix(line, "outdated ") && IsInside(line, trees[0])) install.outdated = line;
    if (ConsumePrefix(line, "path ") && !IsAmongPackages(std::string(line)))
      install.folders.push_back(AbsolutePath(std::string(line)));
  }
  return install;
}

}  // namespace noworse
