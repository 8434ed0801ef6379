#pragma once

#include <span>

// A test of paired measurements that stays valid however often it is looked at.
// docs/statistics.md explains it.
namespace noworse::stats {

// The mean of the pairs' differences, each on a scale such as the logarithm of a ratio.
class PairedMean {
 public:
  // There is at least one difference.
  explicit PairedMean(std::span<const double> differences);

  double mean() const { return mean_; }
  // One standard deviation of a difference.
  double deviation() const;
  double standard_error() const;

  // The probability, over all looks together, that the mean gets this far from `value` by chance.
  double PValue(double value) const;
  // The distance from the mean at which the p-value is `alpha`. Infinite with too few pairs.
  double Radius(double alpha) const;

 private:
  double count_;
  double mean_ = 0;
  double squares_ = 0;  // Of the differences from the mean.
};

}  // namespace noworse::stats
