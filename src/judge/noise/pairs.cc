#include "judge/noise/pairs.h"

#include <algorithm>
#include <cmath>

#include "judge/noise/ceiling.h"
#include "judge/noise/scale.h"
#include "model/units.h"
#include "stats/pairs.h"
#include "stats/significance.h"

namespace noworse {
namespace {

// Two builds also differ in ways that no number of pairs averages out, so pairs use only a fifth of
// the alpha that they are given.
constexpr double kCaution = 5;
// A mean that is past its limit by fewer standard errors than this, a one-sided 5%, is on the
// limit.
constexpr double kPastLimit = 1.645;
// Code placement does not make anything this many times slower.
constexpr double kMostByPlacement = 2;

// A series' pairs, as the distance of each current value from an origin.
struct Differences {
  RelativeScale scale;
  double origin;  // The median baseline, or 0 if they are held to a bound.
  stats::PairedMean mean;
  size_t count;

  double ValueAt(double distance) const { return scale.ValueAt(origin + distance); }
  double DistanceOf(double value) const { return scale(value) - origin; }
};

class PairModel final : public NoiseModel {
 public:
  using NoiseModel::NoiseModel;

  // The current value is the baseline moved by the pairs' mean ratio, which drift does not change.
  Values Estimate(Item item) const override {
    Values values = table_.At(item);
    if (const std::optional<Differences> pairs = DifferencesOf(item, true, true))
      values.current =
          pairs->mean.mean() == 0 ? values.baseline : pairs->ValueAt(pairs->mean.mean());
    // On a scale for values that may be 0, noise can carry the estimate below that.
    if (values.current < 0 && table_.At(item).current >= 0) values.current = 0;
    return values;
  }

  std::optional<Interval> IntervalOf(Item item) const override {
    const std::optional<Differences> pairs = DifferencesOf(item, true, true);
    if (!pairs) return std::nullopt;
    const double radius = pairs->mean.Radius(stats::kFalseAlarmRate);
    const double baseline = table_.At(item).baseline;
    const auto percent = [&](double offset) {
      return 100 * (pairs->ValueAt(pairs->mean.mean() + offset) - baseline) / std::abs(baseline);
    };
    const Interval interval = {percent(-radius), percent(radius)};
    return std::isfinite(interval.high - interval.low) ? std::optional(interval) : std::nullopt;
  }

  // A series passes once it is clearly within its limit, and fails if it has clearly moved and is
  // probably past the limit.
  std::optional<Evidence> Test(Item item, const Limit& limit,
                               const CallPaths* /*paths*/) const override {
    Evidence evidence = {Estimate(item)};
    const bool relative = limit.RestsOn(evidence.baseline);
    const std::optional<Differences> pairs = DifferencesOf(item, relative, limit.rising);
    if (!pairs) return std::nullopt;
    const stats::PairedMean& mean = pairs->mean;
    if (!relative) evidence.current = pairs->ValueAt(mean.mean());
    const double allowed = pairs->DistanceOf(limit.Threshold(evidence.baseline));
    const bool crossed = limit.IsCrossed(evidence);
    const bool is_steady = pairs->count > 2 && IsSteady(item);
    if (!crossed && (is_steady || mean.PValue(allowed) <= stats::kFalseAlarmRate))
      return std::nullopt;

    const double unmoved = relative ? 0 : allowed;
    evidence.basis = Basis::kPairs;
    const double past = allowed + (is_steady ? 0 : kPastLimit * mean.standard_error());
    const bool is_past = crossed && (is_steady || mean.mean() > past);
    evidence.p_value = is_past ? std::min(1.0, kCaution * mean.PValue(unmoved)) : 1;
    evidence.p_past_limit = mean.PValue(allowed);
    evidence.noise =
        Noise{.baseline_runs = relative ? pairs->count : 0, .current_runs = pairs->count};
    if (pairs->count > 1) evidence.noise->spread = 100 * mean.deviation();
    evidence.sure_from = [=](double alpha) {
      return pairs->ValueAt(std::max(past, unmoved + pairs->mean.Radius(alpha / kCaution)));
    };
    evidence.is_past_ceiling =
        relative && crossed &&
        !comparison_.sides().paired()->barely_measured.contains(comparison_[item].name) &&
        IsPastCeiling(table_, item, limit.rising, evidence);
    if (relative && crossed && DidSameWork(item) &&
        std::max(evidence.current / evidence.baseline, evidence.baseline / evidence.current) <
            kMostByPlacement)
      evidence.doubt = doubts::SameWork();
    return evidence;
  }

 private:
  bool DidSameWork(Item item) const {
    return IsOfSpeed(table_.metric().unit) &&
           comparison_.sides().paired()->same_work.contains(comparison_[item].name);
  }

  // Whether both sides had one and the same value in every pair.
  bool IsSteady(Item item) const {
    const double usual = table_.At(item).current;
    return std::ranges::all_of(comparison_.all_runs(), [&](const AlignedRun& run) {
      const double value = table_.ValueIn(run, item);
      return value == usual || IsAbsent(value);
    });
  }

  std::optional<Differences> DifferencesOf(Item item, bool with_baseline, bool rising) const {
    const Runs baseline = comparison_.baseline_runs();
    const Runs current = comparison_.current_runs();
    std::vector<Values> pairs;
    double least = HUGE_VAL;
    double largest = 1e-300;
    for (size_t i = 0; i < std::min(baseline.size(), current.size()); ++i) {
      const double value = table_.ValueIn(current[i], item);
      const Values pair = {with_baseline ? table_.ValueIn(baseline[i], item) : value, value};
      if (!std::isfinite(pair.gain())) continue;
      pairs.push_back(pair);
      least = std::min({least, pair.baseline, pair.current});
      largest = std::max({largest, std::abs(pair.baseline), std::abs(pair.current)});
    }
    const double usual = table_.At(item).baseline;
    if (pairs.empty() || (with_baseline && !std::isfinite(usual))) return std::nullopt;
    const RelativeScale scale = {rising, table_.is_share() ? 100 : least > 0 ? 0 : largest};
    std::vector<double> distances;
    distances.reserve(pairs.size());
    for (const Values& pair : pairs)
      distances.push_back(scale(pair.current) - (with_baseline ? scale(pair.baseline) : 0));
    return Differences{scale, with_baseline ? scale(usual) : 0, stats::PairedMean(distances),
                       pairs.size()};
  }
};

class SettledModel final : public NoiseModel {
 public:
  SettledModel(const MetricTable& table, const MetricTable& measured,
               std::unique_ptr<const NoiseModel> stored)
      : NoiseModel(table), measured_(measured), pairs_(measured), stored_(std::move(stored)) {}

  Values Estimate(Item item) const override {
    const Item paired = InPairs(item);
    return paired != kNoId ? pairs_.Estimate(paired) : stored_->Estimate(item);
  }
  std::optional<Interval> IntervalOf(Item item) const override {
    const Item paired = InPairs(item);
    return paired != kNoId ? pairs_.IntervalOf(paired) : stored_->IntervalOf(item);
  }
  std::optional<Evidence> Test(Item item, const Limit& limit,
                               const CallPaths* paths) const override {
    const Item paired = InPairs(item);
    return paired != kNoId ? pairs_.Test(paired, limit, paths) : stored_->Test(item, limit, paths);
  }
  Runs Window(Item item) const override { return stored_->Window(item); }
  size_t most_tests() const override { return stored_->most_tests(); }

 private:
  Item InPairs(Item item) const {
    const Item paired = measured_.comparison().current().rows.Find(comparison_[item]);
    return paired != kNoId && std::isfinite(measured_.At(paired).gain()) ? paired : kNoId;
  }

  const MetricTable& measured_;
  PairModel pairs_;
  std::unique_ptr<const NoiseModel> stored_;
};

}  // namespace

std::unique_ptr<const NoiseModel> MakePairModel(const MetricTable& table) {
  return std::make_unique<PairModel>(table);
}

std::unique_ptr<const NoiseModel> SettledByPairs(const MetricTable& table, const Comparison* pairs,
                                                 std::unique_ptr<const NoiseModel> stored) {
  const MetricTable* measured = pairs ? pairs->FindTable(table.metric().name) : nullptr;
  if (measured == nullptr || measured->metric().unit != table.metric().unit) return stored;
  return std::make_unique<SettledModel>(table, *measured, std::move(stored));
}

}  // namespace noworse
