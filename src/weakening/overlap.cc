#include "weakening/overlap.h"

#include <algorithm>

#include "model/glob.h"

namespace noworse {
namespace {

bool IsPlainName(const Pattern& pattern) {
  return !IsRegexText(pattern.text()) && pattern.text().find_first_of("*?[") == std::string::npos;
}

bool HasOnlyStars(const Pattern& pattern) {
  return !IsRegexText(pattern.text()) && pattern.text().find_first_of("?[") == std::string::npos;
}

bool NeverMeet(const Pattern& a, const Pattern& b) {
  if (IsPlainName(a)) return !b.Matches(a.text());
  if (IsPlainName(b)) return !a.Matches(b.text());
  if (IsRegexText(a.text()) || IsRegexText(b.text())) return false;
  const std::vector<std::string> x = GlobLiterals(a.text());
  const std::vector<std::string> y = GlobLiterals(b.text());
  return !(x.front().starts_with(y.front()) || y.front().starts_with(x.front())) ||
         !(x.back().ends_with(y.back()) || y.back().ends_with(x.back()));
}

}  // namespace

bool Covers(const Pattern& wide, const Pattern& narrow) {
  if (wide == narrow || wide.text() == "*") return true;
  // Only a star of `wide` can match one of `narrow`, and it would match anything in its place.
  const bool text_speaks_for_all =
      IsPlainName(narrow) || (HasOnlyStars(wide) && HasOnlyStars(narrow));
  return text_speaks_for_all && wide.Matches(narrow.text());
}

bool Covers(const Patterns& wide, const Patterns& narrow) {
  if (wide.empty() || wide == narrow) return true;
  if (narrow.empty()) return std::ranges::find(wide, "*", &Pattern::text) != wide.end();
  return std::ranges::all_of(narrow, [&](const Pattern& one) {
    return std::ranges::any_of(wide, [&](const Pattern& other) { return Covers(other, one); });
  });
}

bool AreDisjoint(const Patterns& a, const Patterns& b) {
  return !a.empty() && !b.empty() && std::ranges::all_of(a, [&](const Pattern& one) {
    return std::ranges::all_of(b, [&](const Pattern& other) { return NeverMeet(one, other); });
  });
}

}  // namespace noworse
