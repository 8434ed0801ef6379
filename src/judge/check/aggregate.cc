#include "judge/check/aggregate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "judge/compare/faults.h"
#include "model/coverage.h"
#include "model/units.h"
#include "stats/quantile.h"

namespace noworse {
namespace {

// Sorted first, so that the order of rows does not change the last digit.
double Reduce(Aggregate aggregate, std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  if (values.empty() || aggregate == Aggregate::kCount) return count;
  if (aggregate == Aggregate::kP95) return stats::Quantile(values, 0.95);
  if (aggregate == Aggregate::kMax) return std::ranges::max(values);
  std::ranges::sort(values);
  if (aggregate == Aggregate::kGeomean) {
    double logs = 0;
    for (const double value : values) logs += std::log(value);
    return std::exp(logs / count);
  }
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  return aggregate == Aggregate::kMean ? sum / count : sum;
}

std::string AggregateName(const Rule& rule) {
  static constexpr std::array kNames = {"",     "sum",     "count", "max",
                                        "mean", "geomean", "p95",   "total"};
  std::vector<std::string_view> selection;
  for (const Pattern& pattern : rule.match.empty() ? rule.group : rule.match)
    selection.push_back(pattern.text());
  for (const Condition& condition : rule.where) selection.push_back(condition.text);
  if (rule.changed) selection.emplace_back("changed");
  return Cat(kNames[static_cast<size_t>(rule.aggregate)], "(",
             selection.empty() ? "*" : Join(selection, ", "), ")");
}

// The others compare only the series that are on both sides.
bool IsOverEachSide(Aggregate aggregate) {
  return aggregate == Aggregate::kSum || aggregate == Aggregate::kCount ||
         aggregate == Aggregate::kMax || aggregate == Aggregate::kPooled;
}

// `holding` has the items for which the rule's conditions hold on one side.
bool CountsIn(Aggregate aggregate, const ItemSet& holding, Item item) {
  return !IsOverEachSide(aggregate) || holding.Contains(item);
}

// The items that go into each side's aggregate.
struct Members {
  std::vector<Item> baseline;
  std::vector<Item> current;
  std::vector<Item> added;  // They have nothing to be compared with, but count towards a bound.
};

// A zero has no logarithm. One that stays, or is a gain, is left out of a geomean; one that is a
// loss cannot be.
absl::StatusOr<bool> FitsGeomean(const Selection& selection, Item item) {
  const Values values = selection.table->At(item);
  if (!(values.baseline <= 0) && !(values.current <= 0)) return true;
  if (ChangeOf(values, selection.better) != Change::kRegressed) return false;
  return Error(
      "%s of %s went from %g to %g, and a geomean cannot take a zero; gate it by another rule",
      selection.table->metric().name, Quoted(Describe((*selection.comparison)[item])),
      values.baseline, values.current);
}

absl::StatusOr<Members> MembersOf(Aggregate aggregate, const Selection& selection,
                                  const Holding& holding) {
  const MetricTable& table = *selection.table;
  const bool needs_both = table.comparison().has_baseline() && !IsOverEachSide(aggregate);
  Members members;
  for (size_t i = 0; i < selection.items.size(); ++i) {
    const Item item = selection.items[i];
    RETURN_IF_ERROR(CheckSeries(table, item));
    const bool in_current = table.InCurrent(item);
    const bool in_baseline =
        table.InBaseline(item) && (in_current || !table.comparison().sides().partial);
    ASSIGN_OR_RETURN(const bool fits,
                     aggregate == Aggregate::kGeomean ? FitsGeomean(selection, item) : true);
    if (!fits || (needs_both && !in_current)) continue;
    if (in_baseline && CountsIn(aggregate, holding.in_baseline, item))
      members.baseline.push_back(item);
    if (in_current && CountsIn(aggregate, holding.in_current, item))
      (needs_both && !in_baseline ? members.added : members.current).push_back(item);
  }
  return members;
}

// The profile that all the items are of, without its paths. Shares of several have no one total.
Profile ProfileOf(const AlignedRun& run, const Comparison& comparison, const ItemSet& items) {
  if (items.empty()) return {.samples = run.run->profiles[0].samples};
  const std::string_view group = comparison[items[0]].group;
  const bool of_one =
      items.Where([&](Item item) { return comparison[item].group != group; }).empty();
  const auto [profile, events] = run.WorkloadOf(group);
  return {.samples = (profile != nullptr ? *profile : run.run->profiles[0]).samples,
          .events = of_one ? events : 0};
}

// Whether the rule pools shares by what they count. Any other total is a sum.
bool IsWeighted(const Rule& rule, const MetricTable& table) {
  return rule.aggregate == Aggregate::kPooled && table.metric().unit == kPercent &&
         !table.is_profile();
}

// The share, and what it is of. The share is NaN where there is nothing to count.
std::pair<double, double> PooledShare(const MetricTable& table, const AlignedRun& run,
                                      const std::vector<Item>& items) {
  double all = 0;
  double part = 0;
  for (const Item item : items) {
    const Column* weights = run.run->FindColumn(WeightOf(table.metric().name), run.rows[item]);
    const double share = table.ValueIn(run, item);
    if (weights == nullptr || !std::isfinite(share)) continue;
    all += weights->At(run.rows[item]);
    part += std::round(weights->At(run.rows[item]) * share / 100);
  }
  return {100 * part / all, all};
}

// Null where there is nothing to count.
RunPtr PooledRun(const Rule& rule, const MetricTable& table, const AlignedRun& run,
                 const std::vector<Item>& items) {
  const auto [share, all] = PooledShare(table, run, items);
  if (!std::isfinite(share)) return nullptr;
  RunBuilder builder(run.run->path);
  const RowId row = builder.Row({.name = AggregateName(rule)});
  builder.Set(row, builder.AddColumn(table.metric()), share);
  builder.Set(row,
              builder.AddColumn(
                  {std::string(WeightOf(table.metric().name)), "", Better::kNone, Kind::kCoverage}),
              all);
  return std::make_shared<const Run>(*std::move(builder).Finish());
}

// Null for an older run that lacks one of the items, whose aggregate would not compare.
RunPtr AggregateRun(const Rule& rule, const Selection& selection, const AlignedRun& run,
                    const std::vector<Item>& items) {
  const MetricTable& table = *selection.table;
  if (IsWeighted(rule, table)) return PooledRun(rule, table, run, items);
  const bool is_older = run.record + 1 < table.comparison().sides().records().size();
  // The aggregates of the lowest, middle and highest samples stand for the spread within the run.
  std::array<std::vector<double>, 3> ranks;
  for (const Item item : items) {
    double value = table.ValueIn(run, item);
    if (!std::isfinite(value)) {
      if (is_older) return nullptr;
      value = run.is_current ? table.At(item).current : table.At(item).baseline;
    }
    const std::span<const double> samples = table.SamplesIn(run, item);
    ranks[0].push_back(samples.size() > 1 ? samples.front() : value);
    ranks[1].push_back(value);
    ranks[2].push_back(samples.size() > 1 ? samples.back() : value);
  }
  const bool counts = rule.aggregate == Aggregate::kCount;
  RunBuilder builder(run.run->path);
  const RowId row = builder.Row({.name = AggregateName(rule)});
  const ColumnId column = builder.AddColumn(counts ? Metric{.name = "count"} : table.metric());
  const bool spread = ranks[0] != ranks[2] && !counts;
  for (size_t rank = spread ? 0 : 1; rank < (spread ? 3 : 2); ++rank)
    builder.Add(row, column, Reduce(rule.aggregate, ranks[rank]));
  builder.SetCpuModel(run.run->cpu_model);
  if (!run.run->profiles.empty() && !counts)
    builder.AddProfile(ProfileOf(run, table.comparison(), selection.items));
  return std::make_shared<const Run>(*std::move(builder).Finish());
}

void ReplaceRecords(std::vector<Record> records, Sides& sides) {
  std::erase_if(records, [](const Record& record) { return record.runs.empty(); });
  if (auto* paired = std::get_if<PairedBaseline>(&sides.baseline)) {
    paired->record = records.empty() ? Record() : std::move(records[0]);
  } else {
    std::get<Baseline>(sides.baseline).records = std::move(records);
  }
}

absl::StatusOr<Selection> WholeOf(const Rule& rule, Selection selection, const Members& members) {
  const MetricTable& table = *selection.table;
  const bool each_side = IsOverEachSide(rule.aggregate);
  Sides sides = table.comparison().sides();
  sides.current.clear();
  std::vector<Record> records(sides.records().begin(), sides.records().end());
  for (Record& record : records) record.runs.clear();
  for (const AlignedRun& run : table.comparison().all_runs()) {
    const std::vector<Item>& items = run.is_current ? members.current : members.baseline;
    const bool is_empty = items.empty() && (!each_side || (rule.changed && run.is_current));
    RunPtr made = is_empty ? nullptr : AggregateRun(rule, selection, run, items);
    if (!made) continue;
    (run.is_current ? sides.current : records[run.record].runs).push_back(std::move(made));
  }
  if (sides.current.empty()) {
    selection.items = {};
    return selection;
  }
  ReplaceRecords(std::move(records), sides);
  ASSIGN_OR_RETURN(const ComparisonPtr aggregate, Comparison::Make(std::move(sides), 1));
  Selection whole = Selection::Of(aggregate, aggregate->tables()[0]);
  whole.better = selection.better;
  whole.direction_assumed &= selection.direction_assumed;
  whole.weigh_noise = selection.weigh_noise;
  whole.parts = std::make_shared<const Selection>(std::move(selection));
  return whole;
}

}  // namespace

absl::StatusOr<std::vector<Selection>> Aggregated(const Rule& rule, const Selection& selection,
                                                  const Holding& holding) {
  const MetricTable& table = *selection.table;
  if (IsWeighted(rule, table) &&
      table.comparison().FindTable(WeightOf(table.metric().name)) == nullptr) {
    return Error(
        "`aggregate: total` needs to know what the share %s is of, which only a coverage report "
        "tells, with its `coverable` and `branches` kept; use `mean`",
        Quoted(table.metric().name));
  }
  ASSIGN_OR_RETURN(Members members, MembersOf(rule.aggregate, selection, holding));
  const bool apart = !members.added.empty() && (rule.limits.max || rule.limits.min);
  std::vector<Selection> wholes;
  if (!apart || !rule.limits.max_regression.empty()) {
    ASSIGN_OR_RETURN(wholes.emplace_back(), WholeOf(rule, selection, members));
  }
  if (!apart) return wholes;
  for (Selection& whole : wholes) whole.scope = Selection::Scope::kRegression;
  members.current.insert(members.current.end(), members.added.begin(), members.added.end());
  ASSIGN_OR_RETURN(wholes.emplace_back(), WholeOf(rule, selection, members));
  wholes.back().scope = Selection::Scope::kBounds;
  return wholes;
}

}  // namespace noworse
