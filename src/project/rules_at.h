#pragma once

#include <string>

#include "base/status.h"
#include "config/config.h"
#include "git/git.h"

// Loads the rules file as a commit has it.
namespace noworse {

// If the commit has no file at `path`, it is the rules file that has gone since and is most like
// `today`, which may be null. Its path is the one that it had. NotFound if there is none.
absl::StatusOr<Config> LoadRulesAt(const Git& git, const std::string& commit,
                                   const std::string& path, const Config* today);

}  // namespace noworse
