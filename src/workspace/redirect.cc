#include "workspace/redirect.h"

#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <string_view>

#include "base/text.h"
#include "io/files.h"
#include "io/job.h"
#include "io/shell.h"

namespace noworse {
namespace {

// Prints the folders that Python imports from, and the packages that came from the given trees.
constexpr std::string_view kPythonProbe = R"(
import json, os, sys
from importlib import metadata
from urllib.parse import unquote
for folder in sys.path[1:]:
    print("path", folder)
for name, module in list(sys.modules.items()):
    for target in getattr(module, "MAPPING", {}).values() if name.startswith("__editable__") else ():
        print("path", os.path.dirname(target))
first = [type(each).__module__ for each in sys.meta_path[:2]]
is_hooked = any("editable" in name for name in first + [p for p in sys.path if "/build/" in p])
for package in metadata.distributions():
    origin = json.loads(package.read_text("direct_url.json") or "{}")
    folder = os.path.realpath(unquote(origin.get("url", "")[7:]) or "/") + "/"
    is_ours = "dir_info" in origin and any(folder.startswith(tree + "/") for tree in sys.argv[1:])
    is_copy = "dir_info" in origin and not origin["dir_info"].get("editable")
    if is_ours and (is_hooked or is_copy):
        print("fixed", package.metadata["Name"])
    if is_copy or is_ours and is_hooked:
        files = [each for each in package.files or () if each.suffix == ".py" and each.parts[0] != ".."]
        tops = [os.path.join(folder if is_ours else sys.argv[1], top) for top in ("", "src")]
        # A copy from elsewhere is of this project only if the tree has all of its top-level modules.
        if is_ours or all(any(os.path.exists(os.path.join(top, file.parts[0])) for top in tops) for file in files):
            for file, own in ((file, os.path.join(top, file)) for file in files for top in tops):
                if os.path.isfile(own) and open(own, "rb").read() != file.read_binary():
                    print("outdated", own)
)";

// An entry of PATH stays behind its counterpart, since it may hold tools that the checkout lacks.
std::string Redirected(std::string_view name, std::string_view value, const std::string& root,
                       const std::string& checkout) {
  std::vector<std::string> entries;
  for (const std::string_view entry : Split(value, ':')) {
    const std::string path = entry.starts_with('/') ? AbsolutePath(std::string(entry)) : "";
    const bool is_inside = IsInside(path, root) && !IsInside(path, checkout);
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

PythonInstall FindPythonInstall(const Git& git, const std::vector<std::string>& trees,
                                const std::vector<std::string>& environment) {
  const auto declares_package = [](const std::string& path) {
    return path.ends_with("pyproject.toml") || path.ends_with("setup.py");
  };
  if (std::ranges::none_of(git.TrackedFiles().value_or(std::vector<std::string>()),
                           declares_package))
    return {};
  // An environment that a checkout has made for itself is its own affair.
  const std::string python = FindProgram("python3", "", environment);
  if (python.empty() || (trees.size() > 1 && IsInside(python, trees[1]))) return {};
  Job job = UsersJob({python, "-c", std::string(kPythonProbe)}, "/");
  job.arguments.insert(job.arguments.end(), trees.begin(), trees.end());
  job.environment.emplace_back("PYTHONPATH");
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
