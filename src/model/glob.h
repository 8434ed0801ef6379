#pragma once

#include <string>
#include <string_view>
#include <vector>

// Parses the globs that patterns are written in.
namespace noworse {

// A pattern between slashes is a regular expression; any other is a glob.
constexpr bool IsRegexText(std::string_view text) {
  return text.size() > 2 && text.starts_with('/') && text.ends_with('/');
}

// The runs of characters that every name matching the glob holds, in order. The first is how such
// a name starts and the last how it ends; either may be empty.
std::vector<std::string> GlobLiterals(std::string_view glob);

// The glob in RE2's syntax, to be matched against a whole name. Brackets are a set of characters,
// but also stand for themselves, since names such as test_sort[100] hold them.
std::string GlobAsRegex(std::string_view glob);

}  // namespace noworse
