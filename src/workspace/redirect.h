#pragma once

#include <string>
#include <vector>

#include "git/git.h"

// Keeps the commands in a commit's checkout from loading the working tree's code.
namespace noworse {

// Whether the path is in a folder of installed packages, which hold other people's code.
bool IsAmongPackages(const std::string& path);

// The variables that lead into the working tree at `root`, as "NAME=value", changed to lead into
// `checkout`.
std::vector<std::string> RedirectVariables(const std::string& root, const std::string& checkout);

// How the Python on the PATH finds the project, if that is installed in it.
struct PythonInstall {
  std::vector<std::string> folders;  // Of the working tree, from which it imports.
  // A package that no search path can replace: a copy, or one with an import hook of its own.
  std::string fixed;
};
PythonInstall FindPythonInstall(const Git& git, const std::string& checkout,
                                const std::vector<std::string>& environment);

}  // namespace noworse
