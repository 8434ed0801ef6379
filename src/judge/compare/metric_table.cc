#include "judge/compare/metric_table.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "judge/compare/comparison.h"
#include "stats/quantile.h"

namespace noworse {
namespace {

bool SamplesDisagree(const Column* column, RowId row) {
  if (column == nullptr || column->samples.empty()) return false;
  const std::span<const double> samples = column->SamplesAt(row);
  return !samples.empty() && samples.front() != samples.back();
}

const Column* ColumnLike(const Run& run, const Metric& metric) {
  const Column* found = nullptr;
  for (const Column& column : run.columns) {
    if (column.metric.name != metric.name || column.metric.unit != metric.unit) continue;
    if (found == nullptr || column.metric.better == metric.better) found = &column;
  }
  return found;
}

double ValueOf(const Column* column, RowId row) {
  return column != nullptr ? column->At(row) : kAbsent;
}

}  // namespace

Values MetricTable::At(Item item) const {
  if (is_profile())
    return {MedianOver(comparison_.newest_record(), item),
            MedianOver(comparison_.current_runs(), item)};
  Values values = {ValueOf(baseline_, comparison_.BaselineRow(item)), ValueOf(current_, item)};
  if (!counts_findings()) return values;
  if (IsAbsent(values.baseline) && comparison_.has_baseline()) values.baseline = 0;
  if (IsAbsent(values.current) && !comparison_.sides().partial) values.current = 0;
  return values;
}

double MetricTable::BeforeSlack(Item item, const Limit& limit) const {
  const double baseline = At(item).baseline;
  const RowId old = comparison_.BaselineRow(item);
  const double before =
      ValueOf(comparison_.baseline().FindColumn(Cat(metric().name, kBeforeSlack), old), old);
  return limit.IsWorse(baseline, before) ? before : baseline;
}

bool MetricTable::ListedIn(Runs runs, Item item) const {
  return std::ranges::any_of(runs,
                             [&](const AlignedRun& run) { return !SamplesIn(run, item).empty(); });
}

bool MetricTable::InBaseline(Item item) const {
  return derive_ ? ListedIn(comparison_.newest_record(), item)
                 : !IsAbsent(ValueOf(baseline_, comparison_.BaselineRow(item)));
}

bool MetricTable::InCurrent(Item item) const {
  return derive_ ? ListedIn(comparison_.current_runs(), item) : !IsAbsent(ValueOf(current_, item));
}

Change MetricTable::MembershipOf(Item item) const {
  const bool is_current = InCurrent(item);
  if (!comparison_.has_baseline() || InBaseline(item) == is_current) return Change::kUnchanged;
  if (is_current) return Change::kAdded;
  return comparison_.sides().partial ? Change::kUnchanged : Change::kRemoved;
}

bool MetricTable::IsNoisy(Item item) const {
  return IsNoisyInBaseline(item) || (!is_profile() && SamplesDisagree(current_, item));
}

bool MetricTable::IsNoisyInBaseline(Item item) const {
  return metric().noisy ||
         (!is_profile() && SamplesDisagree(baseline_, comparison_.BaselineRow(item)));
}

Fault MetricTable::FaultOf(Item item) const {
  if (comparison_.has_failures() && comparison_.FailureOf(item) != nullptr)
    return Fault::kBenchmarkFailed;
  const RowId old = comparison_.BaselineRow(item);
  const Values pooled = {ValueOf(baseline_, old), ValueOf(current_, item)};
  if (IsUnreadable(pooled.baseline) || IsUnreadable(pooled.current)) return Fault::kNotFinite;
  if (pooled.current == 0 && pooled.baseline > 0 && IsSizeOfBuild(metric())) return Fault::kEmptied;
  if (IsAbsent(pooled.baseline) == IsAbsent(pooled.current) || is_profile()) return Fault::kNone;
  const Column* namesake = IsAbsent(pooled.current)
                               ? comparison_.current().FindColumn(metric().name, item)
                               : comparison_.baseline().FindColumn(metric().name, old);
  return namesake != nullptr ? Fault::kOtherUnit : Fault::kNone;
}

const ItemSet& MetricTable::MayDiffer() const {
  return may_differ_.Get([&] { return FindDiffering(); });
}

// Whether equal pooled values say all that there is to know of a series.
bool MetricTable::HasFastPath() const {
  if (baseline_ == nullptr || current_ == nullptr) return false;
  if (!is_profile()) return !metric().noisy;
  return is_share() && metric().noisy && !derive_ && comparison_.all_runs().size() == 2 &&
         !comparison_.paired();
}

bool MetricTable::IsOrdinary(Item item) const {
  return (is_profile() || !IsNoisy(item)) && FaultOf(item) == Fault::kNone &&
         !comparison_.renamed().Contains(item);
}

ItemSet MetricTable::FindDiffering() const {
  const size_t size = comparison_.size();
  if (!HasFastPath()) return ItemSet::All(size);
  const double below = is_profile() ? kLeastTestedPercent : HUGE_VAL;
  const bool all_ordinary = baseline_->samples.empty() && current_->samples.empty() &&
                            comparison_.renamed().empty() && !comparison_.has_failures();
  const auto is_same = [&](Item item) {
    const double value = current_->At(item);
    return value < below && value - baseline_->At(comparison_.BaselineRow(item)) == 0 &&
           (all_ordinary || IsOrdinary(item));
  };
  // Where the sides differ in order, this waits on memory, so it prefetches and uses all threads.
  constexpr size_t kItemsAhead = 48;
  constexpr size_t kItemsPerTask = size_t{1} << 16;
  std::vector<std::vector<Item>> found(size / kItemsPerTask + 1);
  ParallelFor(found.size(), comparison_.jobs(), [&](size_t task) {
    std::vector<Item> some;
    const size_t end = std::min(size, (task + 1) * kItemsPerTask);
    for (Item item = task * kItemsPerTask; item < end; ++item) {
      const RowId ahead = comparison_.BaselineRow(std::min(item + kItemsAhead, end - 1));
      if (ahead < baseline_->values.size()) __builtin_prefetch(&baseline_->values[ahead]);
      if (!is_same(item)) some.push_back(item);
    }
    found[task] = std::move(some);
  });
  std::vector<Item> items;
  for (const std::vector<Item>& some : found) items.insert(items.end(), some.begin(), some.end());
  return ItemSet(std::move(items));
}

const Column* MetricTable::ColumnIn(const AlignedRun& run) const {
  const auto find_all = [&] {
    Columns columns;
    for (const AlignedRun& each : comparison_.all_runs()) {
      const Column* column = ColumnLike(*each.run, metric());
      if (column != nullptr && derive_)
        column = &columns.derived.emplace_back(derive_(*each.run, *column));
      columns.by_run.push_back(column);
    }
    return columns;
  };
  return columns_.Get(find_all).by_run[run.index];
}

std::span<const double> MetricTable::SamplesIn(const AlignedRun& run, Item item) const {
  const Column* column = ColumnIn(run);
  return column == nullptr ? std::span<const double>() : column->SamplesAt(run.rows[item]);
}

const MetricTable& MetricTable::InCounts() const {
  if (!is_share() || in_counts_) return *this;
  return *counts_.Get([&] {
    auto twin = std::make_unique<MetricTable>(*this, derive_);
    twin->in_counts_ = true;
    return twin;
  });
}

bool MetricTable::HasCounts(Item item) const {
  const auto tells = [&](const AlignedRun& run) {
    return run.WorkloadOf(comparison_[item].group).events > 0;
  };
  return !is_share() || (comparison_.has_baseline() && tells(comparison_.baseline_runs().back()) &&
                         tells(comparison_.current_runs().back()));
}

double MetricTable::WholeIn(const AlignedRun& run, std::string_view group) const {
  const double events = run.WorkloadOf(group).events;
  if (!is_share()) return events;
  if (!in_counts_ || !comparison_.has_baseline()) return 100;
  const double baseline = comparison_.baseline_runs().back().WorkloadOf(group).events;
  return events > 0 && baseline > 0 ? 100 * events / baseline : 100;
}

double MetricTable::ValueIn(const AlignedRun& run, Item item) const {
  const double value = UnscaledIn(run, item);
  return in_counts_ && !IsAbsent(value) ? value * WholeIn(run, comparison_[item].group) / 100
                                        : value;
}

double MetricTable::UnscaledIn(const AlignedRun& run, Item item) const {
  const Column* column = ColumnIn(run);
  const double value = ValueOf(column, run.rows[item]);
  if (column == nullptr || !IsAbsent(value)) return value;
  if (!is_profile()) return counts_findings() ? 0 : value;
  const auto [profile, events] = run.WorkloadOf(comparison_[item].group);
  if (profile == nullptr) return kAbsent;
  const double cut = profile->cut_below_percent * (is_share() ? 1 : events / 100);
  if (cut == 0 || !run.is_current) return cut;
  // A symbol that fell below the cut is not known to have fallen any further.
  const Runs baseline = comparison_.baseline_runs();
  const double before = baseline.empty() ? 0 : UnscaledIn(baseline.back(), item);
  return std::isnan(before) ? 0 : std::min(cut, before);
}

double MetricTable::MedianOver(Runs runs, Item item) const {
  if (runs.size() == 1) return ValueIn(runs[0], item);
  std::vector<double> values;
  for (const AlignedRun& run : runs) {
    if (const double value = ValueIn(run, item); std::isfinite(value)) values.push_back(value);
  }
  return values.empty() ? kAbsent : stats::Median(values);
}

}  // namespace noworse
