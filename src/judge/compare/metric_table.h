#pragma once

#include <cmath>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/lazy.h"
#include "judge/compare/item_set.h"
#include "judge/compare/limit.h"
#include "model/units.h"

// One metric of a comparison: its value for every item, in every run.
namespace noworse {

class Comparison;
struct AlignedRun;
using Runs = std::span<const AlignedRun>;

// Symbols under this share are too small to raise a false alarm, or to say what stayed the same.
inline constexpr double kLeastTestedPercent = 0.5;

// Why a series cannot be judged.
enum class Fault : uint8_t { kNone, kBenchmarkFailed, kNotFinite, kOtherUnit, kEmptied };

// A build that works makes nothing of size 0 that had a size before.
inline bool IsSizeOfBuild(const Metric& metric) {
  return metric.kind == Kind::kCode && metric.unit == kBytes &&
         (metric.name == "size" || metric.name == "text");
}

class MetricTable {
 public:
  // Makes a run's column from the one that it has, such as a profile's costs under one caller.
  using Derivation = std::function<Column(const Run& run, const Column& whole)>;

  // The columns are of the comparison's pooled runs. One of them may be null.
  MetricTable(const Comparison& comparison, const Column* baseline, const Column* current)
      : comparison_(comparison), baseline_(baseline), current_(current) {}
  // `whole` is a metric of a profile.
  MetricTable(const MetricTable& whole, Derivation derive)
      : MetricTable(whole.comparison_, whole.baseline_, whole.current_) {
    derive_ = std::move(derive);
  }

  const Comparison& comparison() const { return comparison_; }
  const Metric& metric() const { return (current_ != nullptr ? current_ : baseline_)->metric; }
  const Column* baseline_column() const { return baseline_; }
  const Column* current_column() const { return current_; }
  bool is_derived() const { return derive_ != nullptr; }
  bool is_profile() const { return metric().kind == Kind::kProfile; }
  // A linter lists no rule that found nothing, so what a side lacks is 0.
  bool counts_findings() const { return metric().policy().missing_is_zero && current_ != nullptr; }
  bool is_share() const {
    return is_profile() && (metric().name == kSelf || metric().name == kTotal);
  }
  bool is_inclusive() const { return metric().name == kTotal || metric().name == kTotalCost; }

  // The newest record's value and the current one. A missing symbol has what ValueIn() gives it.
  Values At(Item item) const;
  // The baseline's value, or the better one that it had before records used some of the limit's
  // slack.
  double BeforeSlack(Item item, const Limit& limit) const;
  // Whether the side's files list the series.
  bool InBaseline(Item item) const;
  bool InCurrent(Item item) const;
  // Added or removed, where there is a baseline and the side was measured whole; else unchanged.
  Change MembershipOf(Item item) const;
  // A series is noisy if its metric is, or if its own samples disagree.
  bool IsNoisy(Item item) const;
  bool IsNoisyInBaseline(Item item) const;
  Fault FaultOf(Item item) const;
  // Whether a side lists the series, and it has no fault.
  bool CanJudge(Item item) const {
    return (InBaseline(item) || InCurrent(item)) && FaultOf(item) == Fault::kNone;
  }

  // The fast path. An item outside this set has the same identity, and the same finite value on
  // both sides, of an exact series or of a symbol too small to test.
  const ItemSet& MayDiffer() const;

  std::span<const double> SamplesIn(const AlignedRun& run, Item item) const;
  // A symbol that a profile lacks has 0, or in a baseline that was cut at some share, the most
  // that it could have had. So has a finding. Anything else that is missing is kAbsent.
  double ValueIn(const AlignedRun& run, Item item) const;
  // The median of ValueIn() over the runs that have a value.
  double MedianOver(Runs runs, Item item) const;

  // A profile's metric in absolute costs. Each share is then of the baseline's total, so that it
  // moves only when its own cost does. A metric that is a cost is its own.
  const MetricTable& InCounts() const;
  // Whether both sides of the item's profile tell their absolute costs.
  bool HasCounts(Item item) const;
  bool IsExactInCounts(Item item) const {
    return is_profile() && !metric().noisy && HasCounts(item);
  }
  // The value that all of the run's profile of that group has.
  double WholeIn(const AlignedRun& run, std::string_view group) const;

 private:
  struct Columns {
    std::vector<const Column*> by_run;
    std::deque<Column> derived;
  };

  const Column* ColumnIn(const AlignedRun& run) const;
  double UnscaledIn(const AlignedRun& run, Item item) const;
  bool ListedIn(Runs runs, Item item) const;
  bool HasFastPath() const;
  bool IsOrdinary(Item item) const;
  ItemSet FindDiffering() const;

  const Comparison& comparison_;
  const Column* baseline_;
  const Column* current_;
  Derivation derive_;
  bool in_counts_ = false;
  Lazy<std::unique_ptr<const MetricTable>> counts_;
  Lazy<Columns> columns_;
  Lazy<ItemSet> may_differ_;
};

}  // namespace noworse
