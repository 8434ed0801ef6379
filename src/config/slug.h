#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

// Makes an id out of any text.
namespace noworse {

// Fit for a rule's id or a source's name: the letters, digits and underscores of the text, with one
// dash for each run of anything else between them.
inline std::string Slug(std::string_view text) {
  constexpr size_t kLongest = 50;
  std::string slug;
  for (const char c : text.substr(0, kLongest)) {
    if (IsLetter(c) || IsDigit(c) || c == '_') {
      slug += c;
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

}  // namespace noworse
