#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "git/git.h"

// Keeps the commands in a commit's checkout from loading the working tree's code.
namespace noworse {

// Whether the path is in a folder of installed packages, which hold other people's code.
bool IsAmongPackages(const std::string& path);

// The variables that lead into the working tree at `root`, as "NAME=value", changed to lead into
// `checkout`.
std::vector<std::string> RedirectVariables(const std::string& root, const std::string& checkout);

// The root of the clone or worktree of the same project that holds the folder, or nothing.
std::string CheckoutHolding(const std::string& folder, const Git& git);

// The search paths, as "NAME=value", that lead into another checkout of the project, changed to
// lead into `own`. `environment` holds what has been changed before.
std::vector<std::string> RedirectSearchPaths(const Git& git, const std::string& own,
                                             const std::vector<std::string>& environment);

// How the Python on the PATH finds the project, if that is installed in it.
struct PythonInstall {
  std::vector<std::string> folders;  // Those that it imports from, but for installed packages.
  // A package that no search path can replace: a copy, or one with an import hook of its own.
  std::string fixed;
  std::string outdated;  // A file of the first tree, of which an installed copy has other content.
};
// Only packages that came from one of `trees`, or from a file or folder under the project's name,
// count. The first tree is the working tree.
PythonInstall FindPythonInstall(const Git& git, const std::vector<std::string>& trees,
                                const std::vector<std::string>& environment);

// Whether the source's commands look as if they ran Python.
bool RunsPython(const Source& source);

}  // namespace noworse
