#include "judge/check/name_matcher.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "judge/compare/function_name.h"

namespace noworse {

bool MatchesName(const Patterns& patterns, const Comparison& comparison, std::string_view name) {
  return comparison.has_profiles() ? MatchesSymbol(patterns, name) : MatchesAny(patterns, name);
}

NameMatcher::NameMatcher(const Comparison& comparison, const std::vector<NameFilter>& filters)
    : comparison_(comparison) {
  Patterns names;
  Patterns groups;
  for (const NameFilter& filter : filters) {
    std::ranges::copy(filter.match, std::back_inserter(names));
    std::ranges::copy(filter.exclude, std::back_inserter(names));
    std::ranges::copy(filter.group, std::back_inserter(groups));
  }
  names_ = MatchAll(std::move(names), &Identity::name);
  groups_ = MatchAll(std::move(groups), &Identity::group);
}

NameMatcher::Hits NameMatcher::MatchAll(Patterns patterns,
                                        std::string_view Identity::* field) const {
  if (patterns.empty()) return {};
  std::ranges::sort(patterns, {}, &Pattern::text);
  patterns.erase(std::unique(patterns.begin(), patterns.end()), patterns.end());
  constexpr size_t kItemsPerTask = size_t{1} << 16;
  const PatternIndex index(patterns);
  std::vector<std::vector<std::pair<int, Item>>> found((comparison_.size() + kItemsPerTask - 1) /
                                                       kItemsPerTask);
  ParallelFor(found.size(), comparison_.jobs(), [&](size_t task) {
    std::vector<int> matches;
    const auto match = [&](std::string_view text, Item item) {
      index.Match(text, matches);
      for (const int pattern : matches) found[task].emplace_back(pattern, item);
    };
    const size_t end = std::min(comparison_.size(), (task + 1) * kItemsPerTask);
    const bool by_bare_names = field == &Identity::name && comparison_.has_profiles();
    for (auto item = static_cast<Item>(task * kItemsPerTask); item < end; ++item) {
      match(comparison_[item].*field, item);
      if (by_bare_names) match(BareFunctionName(comparison_[item].name), item);
    }
  });
  std::vector<std::vector<Item>> lists(patterns.size());
  for (const auto& task : found) {
    for (const auto& [pattern, item] : task) lists[pattern].push_back(item);
  }
  Hits hits;
  for (size_t i = 0; i < patterns.size(); ++i) {
    if (!std::ranges::is_sorted(lists[i])) std::ranges::sort(lists[i]);
    lists[i].erase(std::unique(lists[i].begin(), lists[i].end()), lists[i].end());
    hits.emplace(patterns[i].text(), std::move(lists[i]));
  }
  return hits;
}

std::vector<Item> NameMatcher::Union(const Hits& hits, const Patterns& patterns) {
  std::vector<Item> items;
  for (const Pattern& pattern : patterns) {
    const std::vector<Item>& more = hits.at(pattern.text());
    items.insert(items.end(), more.begin(), more.end());
  }
  if (patterns.size() > 1) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
  }
  return items;
}

ItemSet NameMatcher::Select(const NameFilter& filter) const {
  ItemSet selected = SelectByCurrentNames(filter);
  const ItemSet by_old = comparison_.renamed().Where([&](Item item) {
    const Identity old = comparison_.baseline().rows[comparison_.BaselineRow(item)];
    return filter.by_old_names && !selected.Contains(item) &&
           (filter.match.empty() || MatchesName(filter.match, comparison_, old.name)) &&
           (filter.group.empty() || MatchesAny(filter.group, old.group)) &&
           !MatchesName(filter.exclude, comparison_, old.name);
  });
  if (by_old.empty()) return selected;
  return ItemSet::All(comparison_.size()).Where([&](Item item) {
    return selected.Contains(item) || by_old.Contains(item);
  });
}

ItemSet NameMatcher::SelectByCurrentNames(const NameFilter& filter) const {
  ItemSet items = ItemSet::All(comparison_.size());
  if (!filter.match.empty()) items = ItemSet(Union(names_, filter.match));
  if (!filter.group.empty()) items = items.Intersect(ItemSet(Union(groups_, filter.group)));
  if (filter.exclude.empty()) return items;
  const ItemSet excluded(Union(names_, filter.exclude));
  return items.Where([&](Item item) { return !excluded.Contains(item); });
}

std::string NameMatcher::ExplainNothing(const NameFilter& filter) const {
  const auto explain = [&](std::string_view key, const Patterns& patterns,
                           std::string_view Identity::* field) {
    constexpr size_t kMostCandidates = 100'000;
    std::vector<std::string_view> candidates;
    for (Item item = 0; item < std::min(comparison_.size(), kMostCandidates); ++item) {
      candidates.push_back(comparison_[item].*field);
    }
    return Cat("no ", key, " matches ", ListPatterns(patterns),
               DidYouMean(patterns[0].text(), candidates));
  };
  if (!filter.match.empty() && Union(names_, filter.match).empty())
    return explain("name", filter.match, &Identity::name);
  if (!filter.group.empty() && Union(groups_, filter.group).empty())
    return explain("group", filter.group, &Identity::group);
  return "nothing is left by its `match`, `group` and `exclude` together";
}

}  // namespace noworse
