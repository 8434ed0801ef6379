// Reads the keys of one rule.

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"
#include "config/amount.h"
#include "config/sections.h"
#include "config/slug.h"

namespace noworse {
namespace {

Limits ReadLimits(Mapping& fields) {
  Limits limits{.max = fields.OneAmount("max"),
                .min = fields.OneAmount("min"),
                .max_regression = fields.Parsed<Amount>("max_regression", ParseRegressionLimit),
                .ignore_below = fields.OneAmount("ignore_below")};
  const std::vector<Amount> slack = fields.Parsed<Amount>("slack", ParseRegressionLimit);
  if (slack.size() > 1) fields.Fail("slack", "slack: expected one amount, found a list");
  if (!slack.empty()) limits.slack = slack[0];
  // Each override holds a copy of them.
  constexpr size_t kMostRegressionLimits = 8;
  if (limits.max_regression.size() > kMostRegressionLimits) {
    fields.Fail("max_regression", "max_regression: too many limits; give one for each unit");
    limits.max_regression.clear();
  }
  if (limits.ignore_below && limits.ignore_below->value < 0) {
    fields.Fail("ignore_below",
                Cat("ignore_below: ", Quoted(limits.ignore_below->text), " is negative"));
  }
  return limits;
}

std::optional<Against> ReadAgainst(Mapping& rule) {
  const YamlNode* node = rule.Find("against");
  if (node == nullptr) return std::nullopt;
  Against against;
  if (node->shape == YamlNode::Shape::kMapping) {
    Mapping fields(rule.file(), *node, "\"against\"", vocabulary::kAgainstKeys);
    against = {.ref = ReadGitName(fields, "ref"), .tag = ReadGitName(fields, "tag")};
    rule.Adopt(fields.status());
  } else {
    against.ref = ReadGitName(rule, "against");
  }
  if (against.ref.empty() == against.tag.empty()) {
    rule.Fail("against", "against: give either a ref, as in v1.2, or tags, as in {tag: 'v*'}");
  } else if (Contains(against.ref, "*")) {
    rule.Fail("against", Cat("against: a ref is no glob; for the newest matching tag write {tag: ",
                             Quoted(against.ref), "}"));
  }
  return against;
}

std::vector<Override> ReadOwnOverrides(Mapping& rule, const Limits& limits) {
  std::vector<Override> overrides;
  for (const YamlNode& item : rule.List("overrides")) {
    Mapping fields(rule.file(), item, "an override", vocabulary::kOverrideKeys);
    Override& added = overrides.emplace_back(ReadOverride(fields));
    added.limits = WithChanges(limits, added.limits);
    if (added.match.empty() && added.group.empty()) {
      fields.Fail("match", "an override needs \"match\" or \"group\", to say what it is for");
    }
    rule.Adopt(fields.status());
  }
  return overrides;
}

std::string ReadRuleId(Mapping& fields) {
  std::string id = fields.Text("id");
  if (Contains(id, ":") || Printable(id) != id) {
    fields.Fail("id", Cat("id: ", Quoted(id),
                          " must be one line with no colon, which ends the id in --waive"));
  }
  return id;
}

std::string_view MainCheckOf(const Rule& rule) {
  if (rule.against) return "drift";
  if (!rule.limits.max_regression.empty()) return "regression";
  if (rule.limits.max) return "max";
  if (rule.limits.min) return "min";
  if (rule.on_removed) return "removed";
  return rule.on_added ? "added" : "limits";
}

}  // namespace

bool SetsAnyLimit(const Limits& limits) {
  return limits.max || limits.min || !limits.max_regression.empty() || limits.ignore_below ||
         limits.slack;
}

Limits WithChanges(Limits limits, const Limits& changes) {
  if (changes.max) limits.max = changes.max;
  if (changes.min) limits.min = changes.min;
  if (!changes.max_regression.empty()) limits.max_regression = changes.max_regression;
  if (changes.ignore_below) limits.ignore_below = changes.ignore_below;
  if (changes.slack) limits.slack = changes.slack;
  return limits;
}

void SelectByUnit(Rule& rule) {
  if (!rule.metric.empty() && !rule.optional) return;
  std::vector<Amount> units = rule.limits.max_regression;
  std::erase_if(units, [](const Amount& amount) {
    return amount.form == Amount::Form::kRelative ||
           (amount.form == Amount::Form::kBare && amount.value == 0);
  });
  for (const std::optional<Amount>& bound : {rule.limits.max, rule.limits.min}) {
    if (bound && !units.empty()) units.push_back(*bound);
  }
  rule.units = std::move(units);
}

Override ReadOverride(Mapping& fields) {
  Override read{.match = fields.PatternList("match"),
                .group = fields.PatternList("group"),
                .limits = ReadLimits(fields),
                .severity = fields.Choice("severity", vocabulary::kSeverities)};
  if (!SetsAnyLimit(read.limits) && !read.severity) {
    fields.Fail(
        "max",
        "this override changes nothing; give it max, min, max_regression, ignore_below, slack or "
        "severity");
  }
  return read;
}

Rule ReadRule(Mapping& fields, std::span<const std::string_view> source_names) {
  Rule rule{.id = ReadRuleId(fields), .place = fields.place()};
  rule.metric = fields.PatternList("metric");
  rule.match = fields.PatternList("match");
  rule.exclude = fields.PatternList("exclude");
  rule.group = fields.PatternList("group");
  rule.under = fields.PatternList("under");
  rule.where = fields.Parsed<Condition>(
      "where", [&](std::string_view text) { return ParseCondition(text, source_names); });
  rule.changed = fields.Choice("changed", vocabulary::kBooleans).value_or(rule.changed);
  rule.was_covered = fields.Choice("was_covered", vocabulary::kBooleans).value_or(rule.was_covered);
  if (rule.changed && rule.was_covered)
    fields.Fail("was_covered",
                "was_covered: the changed lines have no baseline, so give only one of the two");
  rule.spare_untested = fields.Choice("spare_untested", vocabulary::kBooleans).value_or(false);
  if (rule.spare_untested && !rule.changed)
    fields.Fail("spare_untested", "spare_untested: it goes with `changed: true`");
  rule.limits = ReadLimits(fields);
  for (const Amount& share : fields.Parsed<Amount>("floor_at_most", ParseRegressionLimit)) {
    if (share.form != Amount::Form::kRelative || rule.limits.floor_at_most)
      fields.Fail("floor_at_most", "floor_at_most: expected one percentage, such as 10%");
    rule.limits.floor_at_most = share;
  }
  rule.overrides = ReadOwnOverrides(fields, rule.limits);
  rule.ratchet = fields.Choice("ratchet", vocabulary::kRatchets).value_or(rule.ratchet);
  rule.against = ReadAgainst(fields);
  rule.aggregate = fields.Choice("aggregate", vocabulary::kAggregates).value_or(rule.aggregate);
  rule.on_added = fields.Choice("on_added", vocabulary::kSeverities);
  rule.on_removed = fields.Choice("on_removed", vocabulary::kSeverities);
  rule.better = fields.Choice("better", vocabulary::kDirections);
  rule.weigh_noise = fields.Choice("noise", vocabulary::kNoiseModes).value_or(rule.weigh_noise);
  rule.severity = fields.Choice("severity", vocabulary::kRuleSeverities).value_or(rule.severity);
  rule.message = fields.Text("message");
  rule.optional = fields.Choice("optional", vocabulary::kBooleans).value_or(rule.optional);
  SelectByUnit(rule);
  return rule;
}

std::string DeriveRuleId(const Rule& rule) {
  const auto first = [](const Patterns& patterns) {
    return patterns.empty() ? "" : std::ranges::min(patterns, {}, &Pattern::text).text();
  };
  return Slug(Cat(rule.changed ? "changed " : "", first(rule.metric), " ",
                  vocabulary::WordFor(vocabulary::kAggregates, rule.aggregate), " ",
                  MainCheckOf(rule), " ", first(rule.match), " ", first(rule.group), " ",
                  first(rule.under)));
}

}  // namespace noworse
