#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/text.h"

// Git's ids as text, for the stages that never run git.
namespace noworse {

// Whether the text is a whole SHA-1 or SHA-256 id.
inline bool IsObjectId(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) && std::ranges::all_of(text, IsHexDigit);
}

inline std::string ShortId(std::string_view id) { return std::string(id.substr(0, 10)); }

}  // namespace noworse
