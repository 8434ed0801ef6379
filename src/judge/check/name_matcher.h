#pragma once

#include <map>
#include <string>
#include <vector>

#include "judge/compare/comparison.h"
#include "model/pattern.h"

// Finds the items that `match`, `group` and `exclude` select.
namespace noworse {

// An empty `match` or `group` selects everything.
struct NameFilter {
  Patterns match;
  Patterns group;
  Patterns exclude;
  bool by_old_names = true;
};

// Whether one of the patterns matches the name, which is an item's of the comparison.
bool MatchesName(const Patterns& patterns, const Comparison& comparison, std::string_view name);

// All the names are matched once, against the patterns of all the filters together. A renamed item
// is selected by either of its names, so that renaming escapes no rule. A symbol of a profile is
// also matched by its bare name.
class NameMatcher {
 public:
  NameMatcher(const Comparison& comparison, const std::vector<NameFilter>& filters);

  // Both take only patterns of the constructor's filters.
  ItemSet Select(const NameFilter& filter) const;
  // Why the filter selects nothing: `no name matches "x"; did you mean "y"?`.
  std::string ExplainNothing(const NameFilter& filter) const;

 private:
  using Hits = std::map<std::string, std::vector<Item>, std::less<>>;  // By a pattern's text.

  Hits MatchAll(Patterns patterns, std::string_view Identity::* field) const;
  ItemSet SelectByCurrentNames(const NameFilter& filter) const;
  static std::vector<Item> Union(const Hits& hits, const Patterns& patterns);

  const Comparison& comparison_;
  Hits names_;
  Hits groups_;
};

}  // namespace noworse
