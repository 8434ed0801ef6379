// Makes up rules that suit the measurements, and writes them as YAML.

#include "laws/scenario.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "base/text.h"

namespace noworse::laws {
namespace {

std::string RandomName(const Data& data, Dice& dice) {
  const std::set<std::string> names = data.NamesIn(data.past.back());
  return dice.In(names);
}

std::string RandomPattern(const Data& data, Dice& dice) {
  const std::string name = RandomName(data, dice);
  return dice.OneIn(3) ? name : Cat(name.substr(0, 1), "*");
}

// A whole number near what some row has, so that values fall on both sides of it.
double RandomLevel(const Data& data, const std::string& metric, Dice& dice) {
  const double value = *data.ValueIn(data.past.back(), RandomName(data, dice), metric);
  const double level = std::ceil(value * dice.Of({0.5, 0.9, 1.0, 1.2}));
  return std::clamp(level, 1.0, data.is_profile() ? 90.0 : HUGE_VAL);
}

void AddRegressionLimit(const RuleSpec& rule, const Data& data, LimitSpec& limits, Dice& dice) {
  if (!rule.metric.empty() && !dice.OneIn(data.is_profile() ? 4 : 1))
    limits.amount = dice.Of({0.5, 2.0, 5.0});
  if (!rule.metric.empty() && !data.is_profile() && dice.OneIn(3))
    limits.amount = data.QuantityOf(rule.metric).unit.empty() ? dice.Below(4) : dice.Below(200);
  if (!limits.amount || dice.OneIn(3)) limits.percent = dice.Of({0, 2, 5, 10, 10, 25, 50});
}

void AddLimits(RuleSpec& rule, const Data& data, Dice& dice) {
  LimitSpec& limits = rule.limits;
  const bool has_unit = !rule.metric.empty() && rule.aggregate != "count";
  if (has_unit && dice.OneIn(3)) limits.bound = RandomLevel(data, rule.metric, dice);
  if (rule.aggregate == "count") {
    limits.percent = 0;
  } else if (!limits.bound || dice.OneIn(3)) {
    AddRegressionLimit(rule, data, limits, dice);
  }
  if (limits.bound) rule.ratchet = dice.Of({"", "true", "true", "tight"});
  if (!rule.ratchet.empty() && dice.OneIn(2)) limits.slack = dice.Of({1, 2, 5});
  if (has_unit && dice.OneIn(8)) limits.ignore_below = RandomLevel(data, rule.metric, dice);
  if (dice.OneIn(8)) limits.severity = "warn";
}

OverrideSpec RandomOverride(const RuleSpec& rule, const Data& data, Dice& dice) {
  OverrideSpec other = {RandomPattern(data, dice)};
  if (dice.OneIn(3)) other.limits.severity = dice.Of({"ignore", "warn", "fail"});
  if (rule.limits.bound && dice.OneIn(2)) other.limits.bound = RandomLevel(data, rule.metric, dice);
  if (!rule.ratchet.empty() && dice.OneIn(3)) other.limits.slack = dice.Of({1, 3});
  if (other.limits.severity.empty()) AddRegressionLimit(rule, data, other.limits, dice);
  return other;
}

void AddSelection(RuleSpec& rule, const Scenario& scenario, const Data& data, Dice& dice) {
  const std::span<const Quantity> quantities = data.quantities();
  if (!dice.OneIn(5)) rule.metric = dice.In(quantities).name;
  if (dice.OneIn(4)) rule.match = RandomPattern(data, dice);
  if (rule.match.empty() && dice.OneIn(6)) rule.exclude = RandomPattern(data, dice);
  if (data.shape == Shape::kSampled && rule.match.empty() && dice.OneIn(3))
    rule.under = RandomName(data, dice);
  if (dice.OneIn(5)) {
    const Data& other = dice.In(scenario.sources);
    const std::span<const Quantity> theirs = other.quantities();
    const std::string metric = dice.In(theirs).name;
    rule.where = {other.name, metric, std::floor(RandomLevel(other, metric, dice) * 0.7)};
  }
  if (dice.OneIn(5))
    rule.aggregate = dice.Of({"sum", "sum", "count", "max", "mean", "geomean", "p95"});
}

RuleSpec RandomRule(const Scenario& scenario, const Data& data, Dice& dice) {
  RuleSpec rule = {.id = Cat("r", std::to_string(scenario.rules.size())), .source = data.name};
  AddSelection(rule, scenario, data, dice);
  if (!rule.metric.empty() && dice.OneIn(data.is_profile() ? 10 : 3))
    rule.better = dice.Of({"lower", "higher"});
  AddLimits(rule, data, dice);
  while (rule.aggregate.empty() && dice.OneIn(4))
    rule.overrides.push_back(RandomOverride(rule, data, dice));
  rule.bare = dice.OneIn(8);
  if (dice.OneIn(8))
    rule.other_keys = dice.Of({", on_added: fail", ", on_removed: fail", ", on_removed: ignore"});
  const auto has_metric = [&](const Data& each) {
    return std::ranges::count(each.quantities(), rule.metric, &Quantity::name) > 0;
  };
  rule.names_source = std::ranges::count_if(scenario.sources, has_metric) != 1 || dice.OneIn(2);
  return rule;
}

std::string RandomInclude(const Data& data, Dice& dice) {
  const char* pack = data.is_profile() ? "profile" : data.is_exact() ? "complexity" : "benchmarks";
  std::string keys = Cat("pack: ", pack, ", source: ", data.name);
  if (dice.OneIn(3)) keys += Cat(", exclude: '", RandomName(data, dice), "'");
  if (dice.OneIn(3))
    keys += Cat(", overrides: [{match: '", RandomPattern(data, dice), "', max_regression: 20%}]");
  return Cat("{", keys, "}");
}

std::string Written(double value, std::string_view unit) {
  return Cat(absl::StrFormat("%g", value), unit);
}

std::string RandomWaiver(const Scenario& scenario, Dice& dice) {
  const RuleSpec& rule = dice.In(scenario.rules);
  const Data& data = scenario.SourceNamed(rule.source);
  const bool of_all = dice.OneIn(4);
  std::string keys = Cat("rule: '", of_all ? "*" : rule.id, "', reason: known");
  if (of_all || !dice.OneIn(4)) keys += Cat(", match: '", RandomPattern(data, dice), "'");
  if (!of_all && !rule.metric.empty() && rule.aggregate != "count" && dice.OneIn(3)) {
    keys += Cat(", up_to: ", Written(1.5 * RandomLevel(data, rule.metric, dice),
                                     data.QuantityOf(rule.metric).unit));
  }
  if (dice.OneIn(6)) keys += dice.Of({", until: 2001-01-01", ", until: 2999-01-01"});
  return Cat("{", keys, "}");
}

std::string Key(std::string_view key, std::string_view value) {
  return value.empty() ? "" : Cat(", ", key, ": '", value, "'");
}

std::string KeysOf(const LimitSpec& limits, const RuleSpec& rule, const Data& data) {
  const Quantity quantity = rule.metric.empty() ? Quantity() : data.QuantityOf(rule.metric);
  const std::string step = quantity.unit == "%" ? "pt" : quantity.unit;
  std::vector<std::string> regression;
  if (limits.percent) regression.push_back(Written(*limits.percent, "%"));
  if (limits.amount) regression.push_back(Written(*limits.amount, step));
  std::string keys = Key("severity", limits.severity);
  if (!regression.empty()) keys += Cat(", max_regression: [", Join(regression, ", "), "]");
  if (limits.bound)
    keys +=
        Key(rule.RisingIsWorse(quantity) ? "max" : "min", Written(*limits.bound, quantity.unit));
  if (limits.slack) keys += Key("slack", Written(*limits.slack, step));
  if (limits.ignore_below)
    keys += Key("ignore_below", Written(*limits.ignore_below, quantity.unit));
  return keys;
}

std::string YamlOf(const RuleSpec& rule, const Scenario& scenario) {
  const Data& data = scenario.SourceNamed(rule.source);
  std::string keys =
      Cat("id: ", rule.id, Key("source", rule.names_source ? rule.source : ""),
          Key("metric", rule.metric), Key("match", rule.match), Key("exclude", rule.exclude),
          Key("under", rule.under), Key("aggregate", rule.aggregate), Key("better", rule.better),
          rule.ratchet.empty() ? "" : ", ratchet: ", rule.ratchet, KeysOf(rule.limits, rule, data),
          Key("noise", rule.bare ? "none" : ""), rule.other_keys);
  if (const std::optional<WhereSpec>& where = rule.where) {
    const std::string& unit = scenario.SourceNamed(where->source).QuantityOf(where->metric).unit;
    keys += Key("where", Cat(where->source == rule.source ? "" : where->source + ".", where->metric,
                             " > ", Written(where->above, unit)));
  }
  std::vector<std::string> overrides;
  overrides.reserve(rule.overrides.size());
  for (const OverrideSpec& other : rule.overrides)
    overrides.push_back(Cat("{match: '", other.match, "'", KeysOf(other.limits, rule, data), "}"));
  if (!overrides.empty()) keys += Cat(", overrides: [", Join(overrides, ", "), "]");
  return Cat("{", keys, "}");
}

}  // namespace

bool Globs(std::string_view pattern, std::string_view name) {
  return ConsumeSuffix(pattern, "*") ? name.starts_with(pattern) : name == pattern;
}

bool RuleSpec::Names(std::string_view name) const {
  return (match.empty() || Globs(match, name)) && !Globs(exclude, name);
}

LimitSpec RuleSpec::LimitsFor(std::string_view name) const {
  const auto last = std::find_if(overrides.rbegin(), overrides.rend(),
                                 [&](const OverrideSpec& each) { return Globs(each.match, name); });
  if (last == overrides.rend()) return limits;
  LimitSpec merged = last->limits;
  if (!merged.percent && !merged.amount) {
    merged.percent = limits.percent;
    merged.amount = limits.amount;
  }
  if (!merged.bound) merged.bound = limits.bound;
  if (!merged.slack) merged.slack = limits.slack;
  if (merged.severity.empty()) merged.severity = limits.severity;
  merged.ignore_below = limits.ignore_below;
  return merged;
}

const Data& Scenario::SourceNamed(std::string_view name) const {
  return *std::ranges::find(sources, name, &Data::name);
}

const RuleSpec* Scenario::RuleNamed(std::string_view id) const {
  const auto found = std::ranges::find(rules, id, &RuleSpec::id);
  return found == rules.end() ? nullptr : &*found;
}

bool Scenario::Joins(std::string_view source, std::string_view other) const {
  return std::ranges::any_of(rules, [&](const RuleSpec& rule) {
    return rule.source == source && rule.where && rule.where->source == other;
  });
}

std::string Scenario::Yaml() const {
  std::string text = "version: 1\nsources:\n";
  for (const Data& data : sources) {
    text += absl::StrFormat("  %1$s: {files: 'new/%1$s/*', run: cp made/%1$s/* new/%1$s/}\n",
                            data.name);
  }
  const auto list = [&](std::string_view key, const std::vector<std::string>& items) {
    if (!items.empty()) text += Cat(key, ":\n  - ", Join(items, "\n  - "), "\n");
  };
  std::vector<std::string> written;
  written.reserve(rules.size());
  for (const RuleSpec& rule : rules) written.push_back(YamlOf(rule, *this));
  list("include", includes);
  list("rules", written);
  list("waivers", waivers);
  return text;
}

std::vector<Shape> RandomShapes(size_t count, Dice& dice) {
  std::vector<Shape> shapes(count);
  for (Shape& shape : shapes)
    shape = dice.Of({Shape::kTable, Shape::kTimings, Shape::kSampled, Shape::kCounted});
  return shapes;
}

Scenario RandomScenario(const std::vector<Shape>& shapes, Dice& dice) {
  Scenario scenario;
  for (const Shape shape : shapes) {
    const std::string name = Cat("s", std::to_string(scenario.sources.size()));
    scenario.sources.push_back(RandomData(name, shape, dice));
  }
  for (const Data& data : scenario.sources) {
    for (size_t count = 1 + dice.Below(3); count > 0; --count)
      scenario.rules.push_back(RandomRule(scenario, data, dice));
    if (dice.OneIn(4)) scenario.includes.push_back(RandomInclude(data, dice));
  }
  while (dice.OneIn(3)) scenario.waivers.push_back(RandomWaiver(scenario, dice));
  return scenario;
}

}  // namespace noworse::laws
