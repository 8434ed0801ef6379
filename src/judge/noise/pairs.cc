#include "judge/noise/pairs.h"

#include <algorithm>
#include <cmath>

#include "stats/quantile.h"
#include "stats/significance.h"

namespace noworse {
namespace {

// The pairs are looked at several times as they come in, so each look gets a part of alpha.
constexpr double kLooks = 5;

// The sign test: a series is past its limit when too many pairs are for chance, and within it when
// too few are. Anything between is not settled.
class PairModel final : public NoiseModel {
 public:
  using NoiseModel::NoiseModel;

  // The current value is the baseline plus the median difference, which drift does not move.
  Values Estimate(Item item) const override {
    Values values = table_.At(item);
    std::vector<double> gains = Gains(Pairs(item, true));
    if (!gains.empty()) values.current = values.baseline + stats::Median(gains);
    return values;
  }

  std::optional<Evidence> Test(Item item, const Limit& limit,
                               const CallPaths* /*paths*/) const override {
    Evidence evidence = {Estimate(item)};
    const bool relative = limit.RestsOn(evidence.baseline);
    const std::vector<Values> pairs = Pairs(item, relative);
    const Limit held =
        relative && limit.type != Limit::Type::kRegression ? Limit::AnyChange(limit.rising) : limit;
    const size_t past =
        std::ranges::count_if(pairs, [&](const Values& pair) { return held.IsCrossed(pair); });
    if (pairs.empty() ||
        kLooks * stats::SignTestPValue(pairs.size() - past, pairs.size()) <= stats::kFalseAlarmRate)
      return std::nullopt;
    evidence.p_value = std::min(1.0, kLooks * stats::SignTestPValue(past, pairs.size()));
    evidence.basis = Basis::kPairs;
    evidence.figure = static_cast<double>(past);
    evidence.noise = NoiseOf(pairs, evidence.baseline);
    return evidence;
  }

 private:
  std::vector<Values> Pairs(Item item, bool with_baseline) const {
    const Runs baseline = comparison_.baseline_runs();
    const Runs current = comparison_.current_runs();
    std::vector<Values> pairs;
    for (size_t i = 0; i < std::min(baseline.size(), current.size()); ++i) {
      const Values pair = {with_baseline ? table_.ValueIn(baseline[i], item) : kAbsent,
                           table_.ValueIn(current[i], item)};
      if (std::isfinite(with_baseline ? pair.gain() : pair.current)) pairs.push_back(pair);
    }
    return pairs;
  }

  static std::vector<double> Gains(const std::vector<Values>& pairs) {
    std::vector<double> gains;
    for (const Values& pair : pairs) {
      if (!IsAbsent(pair.baseline)) gains.push_back(pair.gain());
    }
    return gains;
  }

  Noise NoiseOf(const std::vector<Values>& pairs, double baseline) const {
    std::vector<double> gains = Gains(pairs);
    Noise noise = {.baseline_runs = gains.size(), .current_runs = pairs.size()};
    if (gains.size() < 2 || (baseline == 0 && !table_.is_share())) return noise;
    constexpr double kQuartilesPerDeviation = 1.349;
    constexpr double kMedianErrorAtOnePercent = 2.9;  // In deviations of a mean, for normal noise.
    const double range = stats::Quantile(gains, 0.75) - stats::Quantile(gains, 0.25);
    noise.spread =
        range / kQuartilesPerDeviation * (table_.is_share() ? 1 : 100 / std::abs(baseline));
    noise.detectable = *noise.spread * kMedianErrorAtOnePercent / std::sqrt(gains.size());
    return noise;
  }
};

}  // namespace

std::unique_ptr<const NoiseModel> MakePairModel(const MetricTable& table) {
  return std::make_unique<PairModel>(table);
}

}  // namespace noworse
