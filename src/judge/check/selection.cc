#include "judge/check/selection.h"

#include <algorithm>

#include "base/text.h"
#include "judge/check/metric_choice.h"
#include "judge/check/name_matcher.h"
#include "judge/compare/faults.h"
#include "judge/noise/ceiling.h"

namespace noworse {
namespace {

// Libraries choose their routines by the CPU, so a count of instructions holds only for one model.
bool IsCountOfOtherCpu(const MetricTable& table) {
  const std::string& before = table.comparison().baseline().cpu_model;
  const std::string& now = table.comparison().current().cpu_model;
  return table.metric().name == kInstructions && !before.empty() && !now.empty() && before != now;
}

std::optional<Evidence> TestExact(const MetricTable& table, Item item, const Limit& limit,
                                  bool weigh_noise) {
  const Values values = table.At(item);
  const double tolerance = weigh_noise ? table.metric().tolerance : 0;
  if (!limit.IsCrossed(values)) return std::nullopt;
  const bool may_be_noise = limit.RestsOn(values.baseline) &&
                            100 * std::abs(values.gain()) < tolerance * std::abs(values.baseline);
  Evidence evidence = {values};
  if (may_be_noise) evidence.doubt = doubts::WithinTolerance{tolerance};
  if (!may_be_noise && weigh_noise && limit.RestsOn(values.baseline) && IsCountOfOtherCpu(table)) {
    evidence.doubt = doubts::OtherCpu();
    evidence.is_past_ceiling = true;
  }
  return evidence;
}

// kNoId unless only the pairs have both sides of the series.
Item StandInFor(const Selection& selection, Item item) {
  if (!selection.in_pairs || selection.table->InBaseline(item)) return kNoId;
  const Item paired = selection.pairs->current().rows.Find((*selection.comparison)[item]);
  return paired != kNoId && std::isfinite(selection.in_pairs->table->At(paired).gain()) ? paired
                                                                                        : kNoId;
}

}  // namespace

Selection Selection::Of(const ComparisonPtr& comparison, const MetricTable& table,
                        const Callers& under, const ComparisonPtr& pairs) {
  Selection selection = {.comparison = comparison,
                         .pairs = pairs,
                         .table = {comparison, &table},
                         .under = under,
                         .items = ItemSet::All(comparison->size()),
                         .better = table.metric().better,
                         .direction_assumed = table.metric().direction_assumed};
  if (under) {
    selection.table = std::make_shared<const MetricTable>(
        table, [under](const Run& run, const Column& all) { return ColumnUnder(run, all, under); });
  }
  if (const MetricTable* paired = pairs ? pairs->FindTable(table.metric().name) : nullptr;
      paired != nullptr && !table.is_profile())
    selection.in_pairs = std::make_shared<const Selection>(Of(pairs, *paired));
  selection.noise = MakeNoiseModel(*selection.table, pairs.get());
  selection.shares = std::dynamic_pointer_cast<const ShareModel>(selection.noise);
  if (table.is_profile() && !selection.shares)
    selection.shares = std::make_shared<const ShareModel>(*selection.table);
  return selection;
}

Values Selection::Estimate(Item item) const {
  if (const Item paired = StandInFor(*this, item); paired != kNoId)
    return in_pairs->Estimate(paired);
  return weigh_noise && noise->Covers(item) ? noise->Estimate(item) : table->At(item);
}

namespace {

// The evidence of the samples' mean, if it says more than `typical` does.
std::optional<Evidence> StrongerInMean(const std::optional<Evidence>& typical,
                                       const MetricTable& table, Item item, const Limit& limit) {
  if (typical && typical->is_past_ceiling) return std::nullopt;
  const std::optional<Evidence> mean = TestMean(table, item, limit);
  return mean && (!typical || mean->is_past_ceiling) ? mean : std::nullopt;
}

}  // namespace

std::optional<Evidence> Selection::Test(Item item, const Limit& limit,
                                        const CallPaths* paths) const {
  if (const Item paired = StandInFor(*this, item); paired != kNoId)
    return in_pairs->Test(paired, limit);
  if (!weigh_noise || !noise->Covers(item)) return TestExact(*table, item, limit, weigh_noise);
  std::optional<Evidence> evidence = noise->Test(item, limit, paths);
  if (std::optional<Evidence> mean = StrongerInMean(evidence, *table, item, limit)) return mean;
  // Pairs and aggregates cannot see that another symbol displaced a share. The symbols' model can.
  const Selection& symbols = parts ? *parts : *this;
  if (evidence && !evidence->excuse && shares && !symbols.items.empty() &&
      symbols.shares != noise && !table->IsExactInCounts(item) &&
      limit.RestsOn(evidence->baseline) && limit.IsCrossed(*evidence)) {
    evidence->excuse =
        symbols.shares->FindDisplaced(parts ? parts->items[0] : item, limit, *evidence);
  }
  return evidence;
}

void Selection::ForEachChange(bool unchanged_too,
                              const std::function<void(const SeriesChange&)>& visit) const {
  (unchanged_too ? items : items.Intersect(table->MayDiffer())).ForEach([&](Item item) {
    if (!table->CanJudge(item)) return;
    const Values values = Estimate(item);
    const bool one_sided = IsAbsent(values.baseline) || IsAbsent(values.current);
    if (const Change membership = one_sided ? table->MembershipOf(item) : Change::kUnchanged;
        membership != Change::kUnchanged) {
      visit({item, membership, values});
    } else if (IsAbsent(values.current)) {
      return;
    } else if (comparison->renamed().Contains(item)) {
      visit({item, Change::kRenamed, values});
    } else if (ChangeOf(values, Better::kNone) == Change::kChanged) {
      visit({item, Change::kChanged, values});
    } else if (unchanged_too) {
      visit({item, Change::kUnchanged, values});
    }
  });
}

Found<std::vector<Selection>> SelectSeries(const ComparisonPtr& comparison, const Patterns& metrics,
                                           const Patterns& names) {
  std::vector<Selection> selections;
  for (const MetricTable& table : comparison->tables()) {
    if (SelectsMetric(metrics, table.metric()))
      selections.push_back(Selection::Of(comparison, table));
  }
  if (selections.empty()) {
    return {.why_none = metrics.empty() ? Cat(comparison->current().path, " has no metric")
                                        : NoSuchMetric(*comparison, metrics[0].text())};
  }
  const NameFilter filter = {.match = names};
  const NameMatcher matcher(*comparison, {filter});
  const ItemSet items = matcher.Select(filter);
  for (Selection& selection : selections) selection.items = items;
  if (selections[0].table->counts_findings()) return {std::move(selections)};
  std::string why_none = items.empty() ? matcher.ExplainNothing(filter) : WhyNoValue(selections);
  if (!why_none.empty()) selections.clear();
  return {std::move(selections), std::move(why_none)};
}

std::string WhyNoValue(std::span<const Selection> selections) {
  for (const Selection& selection : selections) {
    for (size_t i = 0; i < selection.items.size(); ++i) {
      const Item item = selection.items[i];
      if (selection.table->InCurrent(item) || selection.table->InBaseline(item)) return "";
    }
  }
  return Cat("nothing that it matches has a value of ", Quoted(selections[0].table->metric().name));
}

void TestCount::Add(const Selection& selection, const ItemSet& items) {
  if (!selection.weigh_noise) return;
  const Comparison& comparison = *selection.comparison;
  items.Intersect(selection.table->MayDiffer()).ForEach([&](Item item) {
    if (!selection.noise->CountsAsTest(item)) return;
    std::vector<bool>& tested = tested_[&comparison];
    tested.resize(comparison.size());
    if (!tested[item]) ++by_source_[comparison.sides().source];
    tested[item] = true;
  });
}

double TestCount::AlphaFor(const Selection& selection) const {
  const auto found = by_source_.find(selection.comparison->sides().source);
  const size_t tests = found == by_source_.end() ? 0 : found->second;
  return stats::CorrectedAlpha(std::min(tests, selection.noise->most_tests()));
}

TestCount CountTests(std::span<const Selection> selections) {
  TestCount tests;
  for (const Selection& selection : selections) tests.Add(selection, selection.items);
  return tests;
}

}  // namespace noworse
