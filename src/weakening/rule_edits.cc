#include "weakening/rule_edits.h"

#include <algorithm>
#include <limits>
#include <set>

#include "base/text.h"
#include "config/vocabulary.h"
#include "weakening/overlap.h"

namespace noworse {
namespace {

using vocabulary::WordFor;

template <typename Written>
std::string DescribeTexts(const std::vector<Written>& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const Written& value : values) texts.push_back(value.text);
  return DescribeList(std::move(texts));
}

std::string TextOf(const std::optional<Amount>& amount) { return amount ? amount->text : ""; }

bool AreComparable(const Amount& a, const Amount& b) {
  return (a.form == b.form && a.unit == b.unit) || a.value == 0 || b.value == 0;
}
bool IsAtMost(const Amount& a, const Amount& b) {
  return AreComparable(a, b) && a.value <= b.value;
}

// A regression fails by exceeding every limit, so each new one must follow from an old one.
bool KeepsRegressionLimits(const std::vector<Amount>& before, const std::vector<Amount>& after) {
  if (before.empty() || after.empty()) return before.empty();
  return std::ranges::all_of(after, [&](const Amount& now) {
    return std::ranges::any_of(before, [&](const Amount& old) { return IsAtMost(now, old); });
  });
}

std::vector<Loosening> CompareLimits(const Limits& before, const Limits& after) {
  std::vector<Loosening> found;
  if (before.max && !(after.max && IsAtMost(*after.max, *before.max))) {
    found.push_back(SettingChanged("max", TextOf(before.max), TextOf(after.max)));
  }
  if (before.min && !(after.min && IsAtMost(*before.min, *after.min))) {
    found.push_back(SettingChanged("min", TextOf(before.min), TextOf(after.min)));
  }
  if (!KeepsRegressionLimits(before.max_regression, after.max_regression)) {
    found.push_back(SettingChanged("max_regression", DescribeTexts(before.max_regression),
                                   DescribeTexts(after.max_regression)));
  }
  for (const auto& [key, field] :
       {std::pair("ignore_below", &Limits::ignore_below), {"slack", &Limits::slack}}) {
    if (after.*field && !IsAtMost(*(after.*field), (before.*field).value_or(Amount())))
      found.push_back(SettingChanged(key, TextOf(before.*field), TextOf(after.*field)));
  }
  return found;
}

// The names that one set of limits is for, unless a later scope takes them. It has at most one
// name pattern, so that splitting or joining overrides changes nothing.
struct LimitScope {
  Patterns match;
  const Patterns* group;
  const Limits* limits;
  Severity severity;

  bool Holds(const LimitScope& other) const {
    return Covers(match, other.match) && Covers(*group, *other.group);
  }
  std::string Describe() const { return DescribePatterns(match.empty() ? *group : match); }
};

// The rule's own comes first.
std::vector<LimitScope> ScopesOf(const Rule& rule, const Patterns& every_group) {
  std::vector<LimitScope> scopes = {{{}, &every_group, &rule.limits, rule.severity}};
  for (const Override& other : rule.overrides) {
    const Severity severity = other.severity.value_or(rule.severity);
    if (other.match.empty()) scopes.push_back({{}, &other.group, &other.limits, severity});
    for (const Pattern& pattern : other.match) {
      scopes.push_back({{pattern}, &other.group, &other.limits, severity});
    }
  }
  return scopes;
}

// For each scope, the position of the last of `others` that holds all of it.
std::vector<size_t> LastHolders(const std::vector<LimitScope>& scopes,
                                const std::vector<LimitScope>& others) {
  std::vector<size_t> holders;
  for (const LimitScope& scope : scopes) {
    size_t last = others.size() - 1;
    while (last > 0 && !others[last].Holds(scope)) --last;
    holders.push_back(last);
  }
  return holders;
}

std::vector<Loosening> CompareScopes(const LimitScope& before, const LimitScope& after) {
  if (before.severity == Severity::kIgnore) return {};
  std::vector<Loosening> found = CompareLimits(*before.limits, *after.limits);
  if (after.severity < before.severity) {
    found.push_back(SettingChanged("severity", WordFor(vocabulary::kSeverities, before.severity),
                                   WordFor(vocabulary::kSeverities, after.severity)));
  }
  return found;
}

// Compares each pair of scopes that some name could be judged by, one on each side.
void AddLimitLoosenings(const Rule& before, const Rule& after, std::vector<Loosening>& out) {
  const Patterns every_group;
  const std::vector<LimitScope> old = ScopesOf(before, every_group);
  const std::vector<LimitScope> now = ScopesOf(after, every_group);
  const std::vector<size_t> old_held_now = LastHolders(old, now);
  const std::vector<size_t> now_held_before = LastHolders(now, old);
  const std::vector<Loosening> general = CompareScopes(old.front(), now.front());
  for (size_t i = 0; i < old.size(); ++i) {
    for (size_t j = old_held_now[i]; j < now.size(); ++j) {
      if (now_held_before[j] > i || AreDisjoint(old[i].match, now[j].match) ||
          AreDisjoint(*old[i].group, *now[j].group)) {
        continue;
      }
      const std::string names = (now[j].Holds(old[i]) ? old[i] : now[j]).Describe();
      for (Loosening& one : CompareScopes(old[i], now[j])) {
        if (!names.empty()) {
          if (std::ranges::find(general, one) != general.end()) continue;
          one = {Cat(one.before, " for ", names), Cat(one.after, " for ", names)};
        }
        out.push_back(std::move(one));
      }
    }
  }
}

// Whether every value that meets `given` meets `other`. Each splits the numbers at one point, so
// those points and the stretches around them are all the cases.
bool ConditionImplies(const Condition& given, const Condition& other) {
  if (given.source != other.source || given.metric != other.metric ||
      !AreComparable(given.amount, other.amount)) {
    return false;
  }
  const auto meets = [](const Condition& condition, double value) {
    const double bound = condition.amount.value;
    switch (condition.comparison) {
      case Condition::Comparison::kLess:
        return value < bound;
      case Condition::Comparison::kAtMost:
        return value <= bound;
      case Condition::Comparison::kEqual:
        return value == bound;
      case Condition::Comparison::kNotEqual:
        return value != bound;
      case Condition::Comparison::kAtLeast:
        return value >= bound;
      case Condition::Comparison::kGreater:
        break;
    }
    return value > bound;
  };
  constexpr double kFar = std::numeric_limits<double>::infinity();
  const double a = given.amount.value;
  const double b = other.amount.value;
  const double cases[] = {-kFar, a, a / 2 + b / 2, b, kFar};
  return std::ranges::all_of(cases, [&](double x) { return !meets(given, x) || meets(other, x); });
}

bool ConditionsImply(const std::vector<Condition>& given, const std::vector<Condition>& others) {
  return std::ranges::all_of(others, [&](const Condition& other) {
    return std::ranges::any_of(given,
                               [&](const Condition& one) { return ConditionImplies(one, other); });
  });
}

// With no `metric`, these choose the metrics that the rule judges.
std::set<std::string> UnitsOfLimits(const Limits& limits) {
  std::vector<Amount> amounts = limits.max_regression;
  for (const auto* amount : {&limits.max, &limits.min, &limits.ignore_below}) {
    if (*amount) amounts.push_back(**amount);
  }
  std::set<std::string> units;
  for (const Amount& amount : amounts) {
    if (amount.form == Amount::Form::kRelative) continue;
    if (amount.form == Amount::Form::kAbsolute || amount.value != 0) units.insert(amount.unit);
  }
  return units;
}

bool KeepsMetrics(const Rule& before, const Rule& after) {
  // With none named, a metric that has no direction is not judged.
  if (after.metric.empty()) {
    return before.metric.empty() &&
           std::ranges::includes(UnitsOfLimits(before.limits), UnitsOfLimits(after.limits));
  }
  return Covers(after.metric, before.metric);
}

bool KeepsExclusions(const Patterns& before, const Patterns& after) {
  return after.empty() || (!before.empty() && Covers(before, after));
}

void AddSelectionLoosenings(const Rule& before, const Rule& after, std::vector<Loosening>& out) {
  // More series can dilute an aggregate, and more callers the share that `under` counts.
  const bool aggregates = after.aggregate != Aggregate::kNone;
  const auto check = [&](std::string_view key, const Patterns Rule::* patterns, bool kept) {
    const std::string old = DescribePatterns(before.*patterns);
    const std::string now = DescribePatterns(after.*patterns);
    if (old != now && (!kept || aggregates)) out.push_back(SettingChanged(key, old, now));
  };
  if (before.metric.empty() && after.metric.empty() && !KeepsMetrics(before, after)) {
    out.push_back(SettingChanged("metric", Cat("all that fit ", DescribeLimits(before.limits)),
                                 Cat("all that fit ", DescribeLimits(after.limits))));
  }
  check("metric", &Rule::metric, KeepsMetrics(before, after));
  check("match", &Rule::match, Covers(after.match, before.match));
  check("group", &Rule::group, Covers(after.group, before.group));
  check("exclude", &Rule::exclude, KeepsExclusions(before.exclude, after.exclude));
  check("under", &Rule::under, false);
  if (!ConditionsImply(before.where, after.where) ||
      (aggregates && !ConditionsImply(after.where, before.where))) {
    out.push_back(SettingChanged("where", DescribeTexts(before.where), DescribeTexts(after.where)));
  }
}

bool LoosensRatchet(const Rule& before, const Rule& after) {
  const auto is_bounded = [](const auto& holder) { return holder.limits.max || holder.limits.min; };
  if (!is_bounded(before) && std::ranges::none_of(before.overrides, is_bounded)) return false;
  if (before.ratchet == Ratchet::kOff) return after.ratchet != Ratchet::kOff;
  return before.ratchet == Ratchet::kTight && after.ratchet == Ratchet::kOn;
}

// Unset, it warns of a removed benchmark and refuses a run that lost most of its series.
bool LoosensOnRemoved(std::optional<Severity> before, std::optional<Severity> after) {
  if (!before) return after && after != Severity::kFail;
  return after.value_or(Severity::kIgnore) < *before;
}

std::string DescribeAgainst(const std::optional<Against>& against) {
  if (!against) return "";
  return against->tag.empty() ? against->ref : Cat("{tag: ", against->tag, "}");
}

void AddModeLoosenings(const Rule& before, const Rule& after, std::vector<Loosening>& out) {
  const auto check = [&](std::string_view key, auto Rule::* field, const auto& words, bool looser) {
    const auto word = [&](const auto& value) {
      const auto known =
          std::ranges::find_if(words, [&](auto one) { return one.meaning == value; });
      return known == std::end(words) ? std::string_view() : known->text;
    };
    if (looser) out.push_back(SettingChanged(key, word(before.*field), word(after.*field)));
  };
  check("ratchet", &Rule::ratchet, vocabulary::kRatchets, LoosensRatchet(before, after));
  check("aggregate", &Rule::aggregate, vocabulary::kAggregates,
        before.aggregate != after.aggregate);
  check("on_added", &Rule::on_added, vocabulary::kSeverities,
        after.on_added.value_or(Severity::kIgnore) < before.on_added.value_or(Severity::kIgnore));
  check("on_removed", &Rule::on_removed, vocabulary::kSeverities,
        LoosensOnRemoved(before.on_removed, after.on_removed));
  check("better", &Rule::better, vocabulary::kDirections, before.better != after.better);
  check("noise", &Rule::weigh_noise, vocabulary::kNoiseModes,
        !before.weigh_noise && after.weigh_noise);
  check("was_covered", &Rule::was_covered, vocabulary::kBooleans,
        before.was_covered != after.was_covered);
  check("spare_untested", &Rule::spare_untested, vocabulary::kBooleans,
        after.spare_untested && !before.spare_untested);
  check("changed", &Rule::changed, vocabulary::kBooleans,
        before.changed != after.changed && (after.changed || after.aggregate != Aggregate::kNone));
  check("optional", &Rule::optional, vocabulary::kBooleans, !before.optional && after.optional);
  if (const auto &old = before.limits.floor_at_most, &now = after.limits.floor_at_most;
      old && (!now || now->value > old->value))
    out.push_back(SettingChanged("floor_at_most", old->text, now ? now->text : ""));
  if (before.against != after.against) {
    out.push_back(
        SettingChanged("against", DescribeAgainst(before.against), DescribeAgainst(after.against)));
  }
}

}  // namespace

Loosening SettingChanged(std::string_view key, std::string_view before, std::string_view after) {
  return {.before = Cat(key, ": ", before.empty() ? "unset" : before),
          .after = Cat(key, ": ", after.empty() ? "unset" : after)};
}

std::string DescribeList(std::vector<std::string> values) {
  std::ranges::sort(values);
  return values.size() > 1 ? Cat("[", Join(values, ", "), "]") : Join(values, "");
}

std::string DescribePatterns(const Patterns& patterns) {
  std::vector<std::string> texts;
  texts.reserve(patterns.size());
  for (const Pattern& pattern : patterns) texts.push_back(pattern.text());
  return DescribeList(std::move(texts));
}

std::string DescribeLimits(const Limits& limits) {
  std::vector<std::string> parts;
  if (limits.max) parts.push_back("max: " + limits.max->text);
  if (limits.min) parts.push_back("min: " + limits.min->text);
  if (!limits.max_regression.empty()) {
    parts.push_back("max_regression: " + DescribeTexts(limits.max_regression));
  }
  if (limits.ignore_below) parts.push_back("ignore_below: " + limits.ignore_below->text);
  if (limits.slack) parts.push_back("slack: " + limits.slack->text);
  return Join(parts, ", ");
}

std::vector<Loosening> FindRuleLoosenings(const Rule& before, const Rule& after) {
  std::vector<Loosening> found;
  AddLimitLoosenings(before, after, found);
  AddSelectionLoosenings(before, after, found);
  AddModeLoosenings(before, after, found);
  return found;
}

}  // namespace noworse
