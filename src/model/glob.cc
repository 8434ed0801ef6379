#include "model/glob.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace noworse {
namespace {

// Bytes in the "[...]" at `at` that can be read as a set, or 0. A glob that is all one pair of
// brackets is no set: "[unknown]" must not match a function named n.
size_t BracketLength(std::string_view glob, size_t at) {
  if (glob[at] != '[') return 0;
  const size_t end = glob.find_first_of("[]", at + 1);
  if (end == std::string_view::npos || glob[end] != ']' || end == at + 1) return 0;
  const size_t length = end - at + 1;
  return length == glob.size() ? 0 : length;
}

std::string HexEscape(char32_t character) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (int shift = 20; shift >= 0; shift -= 4) digits += kDigits[(character >> shift) & 15U];
  return Cat("\\x{", digits, "}");
}

std::string WildcardsAsRegex(std::string_view text) {
  std::string regex;
  while (!text.empty()) {
    const char32_t character = ConsumeCodePoint(text);
    if (character == '*') {
      regex += "\\C*";  // Any bytes, so that a name need not be valid UTF-8.
    } else {
      regex += character == '?' ? "(?s:.)" : HexEscape(character);
    }
  }
  return regex;
}

std::string SetAsRegex(std::string_view members) {
  std::string regex = "[";
  if (members.size() > 1 && (ConsumePrefix(members, "!") || ConsumePrefix(members, "^"))) {
    regex += '^';
  }
  while (!members.empty()) {
    const char32_t first = ConsumeCodePoint(members);
    regex += HexEscape(first);
    if (members.size() > 1 && ConsumePrefix(members, "-")) {
      regex += Cat("-", HexEscape(std::max(first, ConsumeCodePoint(members))));
    }
  }
  return regex + "]";
}

}  // namespace

std::vector<std::string> GlobLiterals(std::string_view glob) {
  std::vector<std::string> literals(1);
  for (size_t at = 0; at < glob.size();) {
    const size_t bracket = BracketLength(glob, at);
    if (bracket > 0 || glob[at] == '*' || glob[at] == '?') {
      literals.emplace_back();
    } else {
      literals.back() += glob[at];
    }
    at += std::max<size_t>(bracket, 1);
  }
  return literals;
}

std::string GlobAsRegex(std::string_view glob) {
  std::string regex;
  size_t done = 0;
  for (size_t at = 0; at < glob.size(); ++at) {
    const size_t length = BracketLength(glob, at);
    if (length == 0) continue;
    regex += Cat(WildcardsAsRegex(glob.substr(done, at - done)),
                 "(?:", SetAsRegex(glob.substr(at + 1, length - 2)), "|",
                 WildcardsAsRegex(glob.substr(at, length)), ")");
    done = at + length;
  }
  return regex + WildcardsAsRegex(glob.substr(done));
}

}  // namespace noworse
