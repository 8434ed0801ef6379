#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/pattern.h"
#include "judge/compare/comparison.h"

// Finds the items that `match`, `group` and `exclude` select.
namespace noworse {

// An empty `match` or `group` selects everything.
struct NameFilter {
  Patterns match;
  Patterns group;
  Patterns exclude;
};

// All the names are matched once, against the patterns of all the filters together. A renamed item
// is selected by its old name too, so that renaming escapes no rule.
class NameMatcher {
 public:
  NameMatcher(const Comparison& comparison, const std::vector<NameFilter>& filters);

  // Both take one of the constructor's filters.
  ItemSet Select(const NameFilter& filter) const;
  // Why the filter selects nothing: `no name matches "x"; did you mean "y"?`.
  std::string ExplainNothing(const NameFilter& filter) const;

 private:
  using Hits = std::map<std::string, std::vector<Item>, std::less<>>;  // By a pattern's text.

  Hits MatchAll(Patterns patterns, std::string_view Identity::* field) const;
  static std::vector<Item> Union(const Hits& hits, const Patterns& patterns);

  const Comparison& comparison_;
  Hits names_;
  Hits groups_;
};

}  // namespace noworse
