#include "judge/check/vanished.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "judge/compare/function_name.h"
#include "judge/compare/likeness.h"
#include "judge/profile/under.h"

namespace noworse {
namespace {

// A small symbol may just have missed being sampled, and any may be below a report's limit.
bool WouldBeSeen(const Comparison& comparison, RowId old) {
  const Run& baseline = comparison.baseline();
  const Profile* profile = comparison.sides().current.back()->FindProfile(baseline.rows.group(old));
  return profile == nullptr ||
         (profile->cut_below_percent == 0 && Likeness::IsNotable(baseline, old));
}

// One of the items that should still be there, if all of them are gone.
std::optional<Item> FindIfAllGone(const Comparison& comparison, const ItemSet& items) {
  if (items.empty() || comparison.CurrentRow(items[0]) != kNoRow) return std::nullopt;
  for (size_t i = 0; i < items.size(); ++i) {
    if (WouldBeSeen(comparison, comparison.BaselineRow(items[i]))) return items[i];
  }
  return std::nullopt;
}

// The baseline's rows of the callers, if the current run has none.
std::vector<RowId> CallersIfAllGone(const Comparison& comparison, const Patterns& callers) {
  const Callers is_caller = [&](std::string_view name) { return MatchesSymbol(callers, name); };
  if (std::ranges::count(MarkCallers(comparison.current(), is_caller), true) > 0) return {};
  const std::vector<bool> marks = MarkCallers(comparison.baseline(), is_caller);
  std::vector<RowId> rows;
  for (RowId row = 0; row < marks.size(); ++row) {
    if (marks[row]) rows.push_back(row);
  }
  return rows;
}

// Of `under`: all, if no caller is left, or else one that should still be there.
Patterns FindGoneCallers(const Comparison& comparison, const Patterns& under) {
  if (under.empty() || !CallersIfAllGone(comparison, under).empty()) return under;
  for (const Pattern& caller : under) {
    if (std::ranges::any_of(CallersIfAllGone(comparison, {caller}),
                            [&](RowId old) { return WouldBeSeen(comparison, old); }))
      return {caller};
  }
  return {};
}

}  // namespace

Vanished FindVanished(const Rule& rule, const Comparison& comparison, const NameMatcher& matcher,
                      const ItemSet& items) {
  const auto advise = [&](std::string_view what) {
    return Cat("in source ", Quoted(comparison.sides().source), ", ", what,
               "; change the rule, or set on_removed");
  };
  const auto all_gone = [&](std::string_view subject, Item example) {
    return advise(Cat("all that ", subject, " matched is gone, such as ",
                      Quoted(Describe(comparison[example]))));
  };
  if (const Patterns callers = FindGoneCallers(comparison, rule.under); !callers.empty()) {
    return {.loss = advise(
                Cat("the caller ", ListPatterns(callers), " is gone, perhaps renamed or inlined"))};
  }
  if (const std::optional<Item> gone = FindIfAllGone(comparison, items))
    return {.loss = all_gone("it", *gone)};
  std::vector<std::string> warnings;
  if (comparison.CurrentRow(items[items.size() - 1]) != kNoRow) return {.warnings = warnings};
  for (const Pattern& pattern : rule.match) {
    const std::optional<Item> gone =
        FindIfAllGone(comparison, matcher.Select({.match = {pattern}}).Intersect(items));
    if (!gone) continue;
    warnings.push_back(all_gone(Quoted(pattern.text()), *gone));
    if (comparison.has_profiles()) return {.loss = warnings.back()};
  }
  return {.warnings = warnings};
}

}  // namespace noworse
