#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "git/git.h"

// Asks git for the text of a change.
namespace noworse {

// A few lines of the unified diff, from the hunk that is nearest to a line of the current file. The
// sides are as for FindChangedLines(), and the path is from the root. None if git has no such diff.
std::vector<std::string> PatchNear(const Git& git, const std::string& base,
                                   const std::string& current, const std::string& path,
                                   uint32_t line);

}  // namespace noworse
