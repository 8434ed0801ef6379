#include "config/include.h"

#include <algorithm>

#include "base/text.h"
#include "config/sections.h"

namespace noworse {
namespace {

size_t CountYamlValues(const YamlNode& node) {
  size_t count = 1;
  for (const YamlNode& child : node.children) count += CountYamlValues(child);
  return count;
}

void SetRuleSeverity(Severity severity, Rule& rule) {
  rule.severity = severity;
  const auto cap = [&](std::optional<Severity>& own) {
    if (own) own = std::min(*own, severity);
  };
  cap(rule.on_added);
  cap(rule.on_removed);
  for (Override& other : rule.overrides) cap(other.severity);
}

// A pack's rules measure different things, so a new limit goes only to those that have one of its
// kind. When none has, it goes to all.
template <typename Limit>
void KeepWhereItReplaces(Limit Limits::* kind, std::span<Rule* const> rules,
                         std::span<Limits> changes) {
  const auto has = [&](const Rule* rule) {
    if constexpr (requires(Limit limit) { limit.empty(); }) {
      return !(rule->limits.*kind).empty();
    } else {
      return (rule->limits.*kind).has_value();
    }
  };
  if (std::ranges::none_of(rules, has)) return;
  for (size_t i = 0; i < rules.size(); ++i) {
    if (!has(rules[i])) changes[i].*kind = Limit();
  }
}

// When none of the rules has a ratchet, they all keep the slack, and are refused for it.
void KeepSlackForRatchets(std::span<Rule* const> rules, std::span<Limits> changes) {
  const auto has_ratchet = [](const Rule* rule) { return rule->ratchet != Ratchet::kOff; };
  for (size_t i = 0; i < rules.size() && std::ranges::any_of(rules, has_ratchet); ++i) {
    if (!has_ratchet(rules[i])) changes[i].slack.reset();
  }
}

std::vector<Rule*> RulesOverridden(Mapping& fields, std::vector<Rule>& rules) {
  const Patterns ids = fields.PatternList("rule");
  for (const Pattern& id : ids) {
    const absl::Status named = CheckNamesARule(id, rules);
    if (!named.ok()) fields.Fail("rule", Message(named));
  }
  std::vector<Rule*> chosen;
  for (Rule& rule : rules) {
    // An aggregate has no names to tell apart; it is meant only when it is asked for.
    const bool fits =
        rule.aggregate == Aggregate::kNone || (!fields.Has("match") && !fields.Has("group"));
    if (ids.empty() ? fits : MatchesAny(ids, rule.id)) chosen.push_back(&rule);
  }
  if (chosen.empty()) fields.Fail("match", "this override applies to no included rule");
  return chosen;
}

void ApplyIncludeOverride(Mapping& fields, std::vector<Rule>& rules) {
  const Override written = ReadOverride(fields);
  const std::vector<Rule*> chosen = RulesOverridden(fields, rules);
  std::vector<Limits> changes(chosen.size(), written.limits);
  KeepWhereItReplaces(&Limits::max, chosen, changes);
  KeepWhereItReplaces(&Limits::min, chosen, changes);
  KeepWhereItReplaces(&Limits::max_regression, chosen, changes);
  KeepWhereItReplaces(&Limits::ignore_below, chosen, changes);
  KeepSlackForRatchets(chosen, changes);
  const bool for_every_name = written.match.empty() && written.group.empty();
  for (size_t i = 0; i < chosen.size(); ++i) {
    Rule& rule = *chosen[i];
    if (!SetsAnyLimit(changes[i]) && !written.severity) continue;
    Override added = written;
    added.limits = WithChanges(rule.limits, changes[i]);
    if (!for_every_name || written.severity == Severity::kIgnore) {
      rule.overrides.push_back(std::move(added));
      continue;
    }
    // It retunes the rule itself. Being the last match, it also wins over earlier overrides.
    rule.limits = std::move(added.limits);
    // A new limit does not change what a pack's rule measures.
    if (!rule.optional) SelectByUnit(rule);
    for (Override& other : rule.overrides) other.limits = WithChanges(other.limits, changes[i]);
    if (written.severity) SetRuleSeverity(*written.severity, rule);
  }
}

}  // namespace

absl::Status CheckNamesARule(const Pattern& pattern, std::span<const Rule> rules) {
  if (std::ranges::any_of(rules, [&](const Rule& rule) { return pattern.Matches(rule.id); })) {
    return absl::OkStatus();
  }
  std::vector<std::string_view> ids;
  for (const Rule& rule : rules) ids.emplace_back(rule.id);
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return Error("there is no rule %s%s", Quoted(pattern.text()),
               SuggestFrom(pattern.text(), ids, "rules"));
}

void TailorIncluded(Mapping& include, std::vector<Rule>& rules) {
  const Patterns match = include.PatternList("match");
  const Patterns exclude = include.PatternList("exclude");
  const std::optional<Severity> severity = include.Choice("severity", vocabulary::kRuleSeverities);
  const std::span<const YamlNode> overrides = include.List("overrides");
  if (rules.size() * CountYamlValues(include.node()) > kMostRuleParts) {
    return include.Fail("overrides", kTooManyRuleParts);
  }
  for (Rule& rule : rules) {
    if (!match.empty() && !rule.match.empty()) {
      include.Fail("match", Cat("match: the included rule ", Quoted(rule.id),
                                " has a match of its own; narrow it with \"exclude\" instead"));
    }
    rule.match.insert(rule.match.end(), match.begin(), match.end());
    rule.exclude.insert(rule.exclude.end(), exclude.begin(), exclude.end());
    if (severity) SetRuleSeverity(*severity, rule);
  }
  for (const YamlNode& item : overrides) {
    Mapping fields(include.file(), item, "an override", vocabulary::kIncludeOverrideKeys);
    ApplyIncludeOverride(fields, rules);
    include.Adopt(fields.status());
  }
  if (!rules.empty() && std::ranges::all_of(rules, IgnoresEveryName)) {
    include.Fail("overrides", "this include can never fail: its overrides ignore every name");
  }
}

}  // namespace noworse
