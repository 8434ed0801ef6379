#pragma once

#include <string_view>

// The release's version, from the VERSION file.
namespace noworse {

std::string_view Version();

}  // namespace noworse
