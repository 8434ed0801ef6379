#include "config/config.h"

#include <algorithm>

#include "base/text.h"

namespace noworse {

bool Rule::NeedsBaseline() const {
  const auto relative = [](const Override& other) { return !other.limits.max_regression.empty(); };
  return was_covered || !limits.max_regression.empty() || ratchet != Ratchet::kOff ||
         std::ranges::any_of(overrides, relative) ||
         on_added.value_or(Severity::kIgnore) != Severity::kIgnore ||
         on_removed.value_or(Severity::kIgnore) != Severity::kIgnore;
}

const Source* Config::FindSource(std::string_view name) const {
  const auto found = std::ranges::find(sources, name, &Source::name);
  return found == sources.end() ? nullptr : &*found;
}

bool Config::HasRuleFor(std::string_view source) const {
  return std::ranges::any_of(rules, [&](const Rule& rule) { return rule.AppliesTo(source); });
}

absl::StatusOr<std::vector<const Source*>> Config::Select(
    const std::vector<std::string>& globs) const {
  ASSIGN_OR_RETURN(const Patterns patterns, ParsePatterns("--source", globs));
  std::vector<const Source*> selected;
  std::vector<std::string_view> known;
  for (const Source& source : sources) {
    known.push_back(source.name);
    if (patterns.empty() || MatchesAny(patterns, source.name)) selected.push_back(&source);
  }
  for (const Pattern& pattern : patterns) {
    if (std::ranges::any_of(known, [&](std::string_view name) { return pattern.Matches(name); }))
      continue;
    return Error("%s has no source %s%s (it has %s)", path, Quoted(pattern.text()),
                 DidYouMean(pattern.text(), known), Join(known, ", "));
  }
  return selected;
}

std::vector<const Source*> Config::WithJoined(const std::vector<const Source*>& selected) const {
  std::vector<const Source*> all = selected;
  for (const Rule& rule : rules) {
    const auto is_gated = [&](const Source* source) { return rule.AppliesTo(source->name); };
    if (std::ranges::none_of(selected, is_gated)) continue;
    for (const Condition& condition : rule.where) {
      const Source* joined = FindSource(condition.source);
      if (joined != nullptr && std::ranges::count(all, joined) == 0) all.push_back(joined);
    }
  }
  return all;
}

}  // namespace noworse
