#pragma once

#include <string>

#include "git/git.h"

// Checks a commit out beside the working tree, so that it can be built and measured.
namespace noworse {

// Makes `folder` a repository of its own at the commit, with the tags and the submodules that the
// user has initialised. If it is one already, its tracked files are restored. It borrows the
// objects, and leaves no trace in the user's repository.
absl::Status CheckOut(const Git& git, const std::string& commit, const std::string& folder);

}  // namespace noworse
