// Refuses a rule that contradicts itself or could never fail.

#include <algorithm>

#include "base/text.h"
#include "config/sections.h"
#include "model/units.h"

namespace noworse {
namespace {

template <typename Test>
bool AnyLimits(const Rule& rule, const Test& test) {
  return test(rule.limits) || std::ranges::any_of(rule.overrides, [&](const Override& other) {
           return test(other.limits);
         });
}

bool HasBound(const Limits& limits) { return limits.max || limits.min; }
bool HasSlack(const Limits& limits) { return limits.slack.has_value(); }
bool HasRegressionLimit(const Limits& limits) { return !limits.max_regression.empty(); }

bool WatchesNames(const Rule& rule) {
  return rule.on_added.value_or(Severity::kIgnore) != Severity::kIgnore ||
         rule.on_removed.value_or(Severity::kIgnore) != Severity::kIgnore;
}

bool JudgesOnlyShares(const Rule& rule) {
  return rule.aggregate == Aggregate::kNone && !rule.metric.empty() &&
         std::ranges::all_of(rule.metric, [](const Pattern& metric) {
           return metric.text() == kSelf || metric.text() == kTotal;
         });
}

// The reason that the rule's own limits cannot be reached, or nothing.
std::string UnreachableLimit(const Rule& rule) {
  constexpr double kWhole = 100;
  const auto is_whole_share = [&](const Amount& amount) {
    return JudgesOnlyShares(rule) && amount.unit == kPercent && amount.value >= kWhole;
  };
  if (rule.limits.max && is_whole_share(*rule.limits.max)) {
    return Cat("no share exceeds ", rule.limits.max->text);
  }
  for (const Amount& limit : rule.limits.max_regression) {
    if (is_whole_share(limit)) return Cat("no share rises by over ", limit.text);
    if (rule.better == Better::kHigher && limit.form == Amount::Form::kRelative &&
        limit.value >= kWhole) {
      return Cat("nothing falls by over ", limit.text);
    }
  }
  return "";
}

bool BoundsCross(const Limits& limits) {
  return limits.max && limits.min && limits.max->unit == limits.min->unit &&
         limits.min->value > limits.max->value;
}

std::string FaultOfRatchet(const Rule& rule) {
  if (rule.ratchet == Ratchet::kOff) {
    return AnyLimits(rule, HasSlack)
               ? "has slack but no ratchet, which is what slack loosens; add \"ratchet: true\""
               : "";
  }
  return AnyLimits(rule, HasBound)
             ? ""
             : "has a ratchet but no bound for it to hold; add max or min, or write "
               "\"max_regression: 0\" to let nothing get worse";
}

std::string FaultOfRule(const Rule& rule) {
  const bool has_bound = AnyLimits(rule, HasBound);
  const bool compares = AnyLimits(rule, HasRegressionLimit) || WatchesNames(rule);
  if (std::string fault = FaultOfRatchet(rule); !fault.empty()) return fault;
  if (!has_bound && !compares) {
    return "can never fail; give it max, min, max_regression, on_added or on_removed";
  }
  if (const std::string reason = UnreachableLimit(rule); !reason.empty()) {
    return Cat("has a limit that can never fail: ", reason);
  }
  if (AnyLimits(rule, BoundsCross)) return "can never pass: its min is above its max";
  if (rule.against && !compares && rule.ratchet == Ratchet::kOff) {
    return "has \"against\" but compares nothing with it; add max_regression or a ratchet";
  }
  const auto names_some = [](const Override& other) {
    return !other.match.empty() || !other.group.empty();
  };
  if (rule.aggregate != Aggregate::kNone && std::ranges::any_of(rule.overrides, names_some)) {
    return "judges its selection as one aggregate, so overrides for some names can have no "
           "effect; use \"exclude\", or a second rule";
  }
  if (rule.pack.empty() && IgnoresEveryName(rule)) {
    return "can never fail: its last override ignores every name";
  }
  return "";
}

}  // namespace

bool IgnoresEveryName(const Rule& rule) {
  if (rule.overrides.empty()) return false;
  const Override& last = rule.overrides.back();
  const auto is_all = [](const Patterns& patterns) {
    return patterns.empty() || std::ranges::find(patterns, "*", &Pattern::text) != patterns.end();
  };
  return last.severity == Severity::kIgnore && is_all(last.match) && is_all(last.group);
}

absl::Status CheckRuleMakesSense(const Rule& rule) {
  const std::string fault = FaultOfRule(rule);
  if (fault.empty()) return absl::OkStatus();
  return Error("%s%s %s", rule.place.Prefix(),
               rule.id.empty() ? "this rule" : Cat("the rule ", Quoted(rule.id)), fault);
}

}  // namespace noworse
