#pragma once

#include <cstddef>
#include <vector>

// P-values, and the alpha that they are held to when many series are tested.
namespace noworse::stats {

// The share of runs without a regression that may fail, however many series they gate.
inline constexpr double kFalseAlarmRate = 0.05;

// The least that is asked of one series in a large run, as if it were one of this many.
inline constexpr size_t kSuiteSize = 20;

// Runs made close together vary less than runs do in general, so a history shorter than this is
// filled up with runs of an assumed spread.
inline constexpr size_t kEnoughRuns = 15;

// A change beside its noise, which follows Student's t.
struct Signal {
  double effect = 0;
  double scale = 1;
  double degrees_of_freedom = 1;
  double repeats = 1;  // How many independent runs each showed at least this effect.

  // The one-sided probability that noise alone gives so large an effect.
  double PValue() const;
  // The effect whose p-value is `alpha`.
  double EffectAt(double alpha) const;
};

// The p-value at or below which a series is significant, among `tested` series of which some
// have the given `p_values`. It is Bonferroni's bound, eased towards that of kSuiteSize series in
// step with how many reach it (Benjamini and Hochberg's step-up), so that a slowdown of much of a
// large suite is not held to the standard of a lone outlier.
double CorrectedAlpha(std::vector<double> p_values, size_t tested);

// The sign test: the probability that a fair coin gives at least `heads` in `tosses`.
double SignTestPValue(size_t heads, size_t tosses);

}  // namespace noworse::stats
