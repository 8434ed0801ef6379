#include "stats/pairs.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "stats/quantile.h"

namespace noworse::stats {
namespace {

// A few pairs that agree by luck, or through a coarse clock, are not trusted beyond this.
constexpr double kLeastDeviation = 0.002;

// The sizes of effect that the test bets on, as variances in units of the noise's. The large ones
// let a gross change fail in a few pairs.
struct Bet {
  double variance;
  double weight;
};
constexpr Bet kBets[] = {{0.5, 0.6}, {30, 0.25}, {2000, 0.15}};

// A disturbed pair counts as if it were 2.5 robust deviations out. Fewer pairs than this cannot
// tell which one that is, and what happens to over a quarter of the pairs is no disturbance.
void ClipOutliers(std::vector<double>& values) {
  constexpr size_t kLeastToClip = 8;
  constexpr double kReach = 2.5 * 1.4826;  // In median absolute deviations.
  if (values.size() < kLeastToClip) return;
  const double median = Median(values);
  std::vector<double> distances;
  distances.reserve(values.size());
  for (const double value : values) distances.push_back(std::abs(value - median));
  const double reach =
      std::max(kReach * std::max(Median(distances), kLeastDeviation), Quantile(distances, 0.75));
  for (double& value : values) value = std::clamp(value, median - reach, median + reach);
}

}  // namespace

PairedMean::PairedMean(std::span<const double> differences)
    : count_(static_cast<double>(differences.size())) {
  std::vector<double> values(differences.begin(), differences.end());
  ClipOutliers(values);
  for (const double value : values) mean_ += value / count_;
  for (const double value : values) squares_ += (value - mean_) * (value - mean_);
  squares_ = std::max(squares_, count_ * kLeastDeviation * kLeastDeviation);
}

double PairedMean::deviation() const { return std::sqrt(squares_ / std::max(1.0, count_ - 1)); }

double PairedMean::standard_error() const { return deviation() / std::sqrt(count_); }

// One over a mixture of the e-values of Student's t (Lai 1976), by Ville's inequality.
double PairedMean::PValue(double value) const {
  const double signal = count_ * (mean_ - value) * (mean_ - value);
  double evidence = 0;
  for (const auto [variance, weight] : kBets) {
    const double shrink = 1 / (1 + count_ * variance);
    evidence += weight * std::sqrt(shrink) *
                std::pow((squares_ + signal) / (squares_ + shrink * signal), count_ / 2);
  }
  return std::min(1.0, 1 / evidence);
}

double PairedMean::Radius(double alpha) const {
  constexpr double kFarthest = 50;
  constexpr int kHalvings = 40;
  if (PValue(mean_ + kFarthest) > alpha) return HUGE_VAL;
  double near = 0;
  double far = kFarthest;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (near + far) / 2;
    (PValue(mean_ + middle) > alpha ? near : far) = middle;
  }
  return far;
}

}  // namespace noworse::stats
