#include "judge/check/terms.h"

#include <algorithm>

#include "base/text.h"
#include "judge/compare/faults.h"
#include "model/units.h"

namespace noworse {

namespace {

void Allow(const Amount& amount, Limit& limit) {
  double& allowed = amount.form == Amount::Form::kRelative ? limit.percent : limit.amount;
  allowed = std::max(allowed, amount.value);
}

NamedLimit BoundOf(Limit::Type type, const Amount& bound, const Limits& limits, Ratchet ratchet) {
  const bool is_max = type == Limit::Type::kMax;
  NamedLimit limit = {
      {.type = type, .rising = is_max, .bound = bound.value, .ratchet = ratchet != Ratchet::kOff},
      Cat(is_max ? "max " : "min ", bound.text)};
  if (limits.slack) Allow(*limits.slack, limit);
  if (limit.ratchet)
    limit.text += limits.slack ? Cat(" (ratchet, slack ", limits.slack->text, ")") : " (ratchet)";
  return limit;
}

}  // namespace

std::vector<NamedLimit> LimitsOf(const Limits& limits, Better better, Ratchet ratchet) {
  std::vector<NamedLimit> all;
  for (const Amount& amount : limits.max_regression) {
    if (all.empty()) all.push_back({Limit::AnyChange(better != Better::kHigher)});
    Allow(amount, all[0]);
    all[0].text += Cat(all[0].text.empty() ? "" : " and ", amount.text);
  }
  if (limits.floor_at_most && !all.empty() && all[0].amount > 0) {
    all[0].most_percent_of_amount = limits.floor_at_most->value;
    all[0].text += " (less if small)";
  }
  if (limits.max) all.push_back(BoundOf(Limit::Type::kMax, *limits.max, limits, ratchet));
  if (limits.min) all.push_back(BoundOf(Limit::Type::kMin, *limits.min, limits, ratchet));
  return all;
}

Limits Fitting(const Limits& limits, const Limits& fallback, const Metric& metric) {
  const auto one = [&](std::optional<Amount> Limits::* key) -> std::optional<Amount> {
    for (const Limits* each : {&limits, &fallback}) {
      if (each->*key && Fits(*(each->*key), metric)) return each->*key;
    }
    return std::nullopt;
  };
  Limits fitting = {one(&Limits::max),          one(&Limits::min),   {},
                    one(&Limits::ignore_below), one(&Limits::slack), limits.floor_at_most};
  for (const Limits* each : {&fallback, &limits}) {
    std::vector<Amount> amounts = each->max_regression;
    std::erase_if(amounts, [&](const Amount& amount) { return !Fits(amount, metric); });
    if (!amounts.empty()) fitting.max_regression = std::move(amounts);
  }
  return fitting;
}

std::string LimitsText(const Rule& rule) {
  std::vector<std::string> parts;
  for (const NamedLimit& limit : LimitsOf(rule.limits, Better::kLower, rule.ratchet))
    parts.push_back(limit.text);
  if (rule.on_added.value_or(Severity::kIgnore) != Severity::kIgnore)
    parts.emplace_back("none added");
  if (rule.on_removed.value_or(Severity::kIgnore) != Severity::kIgnore)
    parts.emplace_back("none removed");
  return Join(parts, ", ");
}

bool Fits(const Amount& amount, const Metric& metric) {
  if (amount.form == Amount::Form::kBare)
    return amount.value == 0 || (metric.unit != kNanoseconds && metric.unit != kPercent);
  return amount.form == Amount::Form::kRelative || amount.unit == metric.unit;
}

bool AnyFits(std::span<const Amount> amounts, const Metric& metric) {
  return std::ranges::any_of(amounts, [&](const Amount& amount) { return Fits(amount, metric); });
}

const Amount* FirstMisfit(const Limits& limits, const Metric& metric) {
  if (!limits.max_regression.empty() && !AnyFits(limits.max_regression, metric))
    return limits.max_regression.data();
  if (limits.max && !Fits(*limits.max, metric)) return &*limits.max;
  if (limits.min && !Fits(*limits.min, metric)) return &*limits.min;
  if (limits.slack && !Fits(*limits.slack, metric)) return &*limits.slack;
  return nullptr;
}

std::string WrongUnit(const Amount& amount, const Metric& metric) {
  const std::string_view example = metric.unit == kNanoseconds ? "20us"
                                   : metric.unit == kPercent ? "2pt for a change, or 2% for a level"
                                   : metric.unit == kBytes   ? "4KiB"
                                                             : "a bare number";
  return absl::StrFormat("%s does not fit the metric %s, which is in %s; write it like %s",
                         Quoted(amount.text), Quoted(metric.name), UnitName(metric.unit), example);
}

bool IsOutOfReach(const Limit& limit, const Metric& metric) {
  const bool share = metric.kind == Kind::kProfile && metric.unit == kPercent;
  const bool never_negative = share || metric.unit == kNanoseconds || IsRate(metric.unit);
  if (limit.type == Limit::Type::kMax) return share && limit.bound >= 100;
  if (limit.type == Limit::Type::kMin) return never_negative && limit.bound <= 0;
  return (limit.percent >= 100 && !limit.rising && never_negative) ||
         (limit.amount >= 100 && share);
}

}  // namespace noworse
