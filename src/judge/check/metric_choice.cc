#include "judge/check/metric_choice.h"

#include <algorithm>

#include "base/text.h"
#include "judge/check/terms.h"
#include "judge/compare/faults.h"

namespace noworse {
namespace {

using Tables = std::vector<const MetricTable*>;

bool NamesInFull(const Patterns& patterns, const Metric& metric) {
  return std::ranges::find(patterns, metric.name, &Pattern::text) != patterns.end();
}

bool Gates(const Rule& rule, const Metric& metric) {
  const bool has_direction = metric.better != Better::kNone || NamesInFull(rule.metric, metric) ||
                             (!rule.metric.empty() && rule.better);
  return has_direction && SelectsMetric(rule.metric, metric) &&
         (rule.under.empty() || metric.kind == Kind::kProfile);
}

// What the limits are compared with: a count, if the rule counts.
Metric JudgedMetric(const Rule& rule, const MetricTable* table) {
  return rule.aggregate == Aggregate::kCount ? Metric{.name = "count"} : table->metric();
}

bool IsInUnits(const Rule& rule, const MetricTable& table) {
  return rule.units.empty() || AnyFits(rule.units, JudgedMetric(rule, &table));
}

// An error for an amount that fits none of the chosen metrics, and so could never apply.
absl::Status CheckFitsSome(const Limits& limits, const Rule& rule, const Tables& chosen) {
  const auto fits_some = [&](const auto& fits) {
    return std::ranges::any_of(
        chosen, [&](const MetricTable* table) { return fits(JudgedMetric(rule, table)); });
  };
  const Metric first = JudgedMetric(rule, chosen[0]);
  std::vector<Limits> keys = {{.max = limits.max},
                              {.min = limits.min},
                              {.max_regression = limits.max_regression},
                              {.slack = limits.slack}};
  // In a rule for all sources, a floor may be for the metrics of another.
  if (!rule.source.empty() || NamesInFull(rule.metric, chosen[0]->metric())) {
    for (const Amount& amount : limits.max_regression) keys.push_back({.max_regression = {amount}});
  }
  for (const Limits& one : keys) {
    if (!fits_some([&](const Metric& metric) { return FirstMisfit(one, metric) == nullptr; }))
      return Error("%s", WrongUnit(*FirstMisfit(one, first), first));
  }
  if (limits.ignore_below &&
      !fits_some([&](const Metric& metric) { return Fits(*limits.ignore_below, metric); }))
    return Error("ignore_below: %s", WrongUnit(*limits.ignore_below, first));
  return absl::OkStatus();
}

absl::Status CheckCanFail(const Rule& rule, const Tables& chosen) {
  if (!rule.overrides.empty() || rule.on_added || rule.on_removed) return absl::OkStatus();
  for (const MetricTable* table : chosen) {
    const Better better = DirectionOf(rule, table->metric());
    for (const Limit& limit :
         LimitsOf(Fitting(rule.limits, {}, JudgedMetric(rule, table)), better, rule.ratchet)) {
      if (!IsOutOfReach(limit, JudgedMetric(rule, table))) return absl::OkStatus();
    }
  }
  return Error("it can never fail: no value of %s is past %s", Quoted(chosen[0]->metric().name),
               LimitsText(rule));
}

absl::Status CheckHasPaths(const Comparison& comparison) {
  std::vector<RunPtr> runs = comparison.sides().current;
  if (comparison.has_baseline()) runs.push_back(comparison.sides().records().back().runs.back());
  for (const RunPtr& run : runs) {
    for (const Profile& profile : run->profiles) {
      if (!profile.tree.empty() || !profile.callees.empty()) continue;
      return Error("`under` needs call paths, and %s has none: %s", run->path,
                   profile.advice_for_paths.empty() ? "record it with `perf record -g`"
                                                    : profile.advice_for_paths);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckApplicable(const Rule& rule, const Comparison& comparison, const Tables& chosen) {
  if (!rule.optional) {
    RETURN_IF_ERROR(CheckFitsSome(rule.limits, rule, chosen));
    for (const Override& other : rule.overrides)
      RETURN_IF_ERROR(CheckFitsSome(other.limits, rule, chosen));
  }
  RETURN_IF_ERROR(CheckCanFail(rule, chosen));
  return rule.under.empty() ? absl::OkStatus() : CheckHasPaths(comparison);
}

std::string WhyNoMetric(const Rule& rule, const Comparison& comparison) {
  if (const Tables others = LeftOutByUnit(rule, comparison); !others.empty())
    return WrongUnit(rule.units[0], JudgedMetric(rule, others.back()));
  if (!rule.under.empty())
    return Cat(comparison.current().path, " is no profile, which `under` needs");
  return rule.metric.empty() ? Cat(comparison.current().path, " has no metric with a direction")
                             : NoSuchMetric(comparison, rule.metric[0].text());
}

}  // namespace

bool SelectsMetric(const Patterns& patterns, const Metric& metric) {
  const bool cost =
      metric.kind == Kind::kProfile && (metric.name == kSelfCost || metric.name == kTotalCost);
  if (patterns.empty()) return !cost;
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) {
    return pattern.Matches(metric.name) && (!cost || Contains(pattern.text(), "cost"));
  });
}

std::string WhyUnmeasured(const Patterns& patterns, const Comparison& comparison) {
  for (const Pattern& pattern : patterns) {
    const auto has = [&](const Run& run) {
      return std::ranges::any_of(
          run.columns, [&](const Column& column) { return pattern.Matches(column.metric.name); });
    };
    if (has(comparison.current()) || has(comparison.baseline()) || comparison.has_failures())
      continue;
    return NoSuchMetric(comparison, pattern.text());
  }
  return "";
}

absl::Status CheckNotLost(const Selection& selection) {
  const Comparison& comparison = *selection.comparison;
  const MetricTable& table = *selection.table;
  const auto is_namesake = [&](const Column& column) {
    return column.metric.name == table.metric().name;
  };
  if (std::ranges::any_of(comparison.current().columns, is_namesake)) return absl::OkStatus();
  const ItemSet lost = selection.items.Where([&](Item item) {
    return comparison.CurrentRow(item) != kNoRow && comparison.FailureOf(item) == nullptr &&
           table.InBaseline(item);
  });
  if (lost.empty()) return absl::OkStatus();
  return Error(
      "%s, though the baseline has it for %s; if it is meant to be gone, run `noworse accept`",
      NoSuchMetric(comparison, table.metric().name), Quoted(Describe(comparison[lost[0]])));
}

Better DirectionOf(const Rule& rule, const Metric& metric) {
  return rule.better.value_or(metric.better == Better::kNone ? Better::kLower : metric.better);
}

Tables LeftOutByUnit(const Rule& rule, const Comparison& comparison) {
  Tables tables;
  for (const MetricTable& table : comparison.tables()) {
    if (Gates(rule, table.metric()) && !IsInUnits(rule, table)) tables.push_back(&table);
  }
  return tables;
}

namespace {

// A rule that names its source needs each metric that it lists.
std::string WhyIncomplete(const Rule& rule, const Comparison& comparison) {
  return rule.optional || rule.source.empty() ? "" : WhyUnmeasured(rule.metric, comparison);
}

}  // namespace

absl::StatusOr<Found<Tables>> ChooseMetrics(const Rule& rule, const Comparison& comparison) {
  if (std::string why = WhyIncomplete(rule, comparison); !why.empty())
    return Found<Tables>{.why_none = std::move(why)};
  Tables chosen;
  std::string misfit;
  for (const MetricTable& table : comparison.tables()) {
    if (!Gates(rule, table.metric()) || !IsInUnits(rule, table)) continue;
    const Metric metric = JudgedMetric(rule, &table);
    const Amount* amount = FirstMisfit(rule.limits, metric);
    const bool is_named = NamesInFull(rule.metric, table.metric()) && !rule.optional;
    const bool some_fit = !LimitsOf(Fitting(rule.limits, {}, metric), {}, rule.ratchet).empty();
    if (amount == nullptr || (some_fit && !is_named)) {
      chosen.push_back(&table);
      if (rule.aggregate == Aggregate::kCount) break;
      continue;
    }
    misfit = WrongUnit(*amount, metric);
    const auto namesakes = std::ranges::count_if(comparison.tables(), [&](const MetricTable& each) {
      return each.metric().name == table.metric().name;
    });
    if (is_named && namesakes == 1) return Error("%s", misfit);
  }
  if (chosen.empty())
    return Found<Tables>{.why_none = misfit.empty() ? WhyNoMetric(rule, comparison) : misfit};
  RETURN_IF_ERROR(CheckApplicable(rule, comparison, chosen));
  return Found<Tables>{std::move(chosen)};
}

}  // namespace noworse
