#pragma once

#include <string_view>

// The release's version, from the VERSION file.
namespace noworse {

std::string_view Version();

// The git ref of noworse's repository that fits this build: the major tag of a release, or "main".
std::string_view OwnRef();

}  // namespace noworse
