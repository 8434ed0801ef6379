#pragma once

#include <string>

#include "git/git.h"

// Tells an edit to a linter's settings from other edits to the file that holds them.
namespace noworse {

// `path` is from the repository's root, and has changed since the commit.
bool ChangesLintersSettings(const Git& git, const std::string& commit, const std::string& path);

}  // namespace noworse
