#pragma once

#include <cstddef>

// P-values, and the alpha that they are held to when many series are tested.
namespace noworse::stats {

// The share of runs without a regression in which a source may fail, however many series it has.
inline constexpr double kFalseAlarmRate = 0.05;

// A change beside its noise, which follows Student's t.
struct Signal {
  double effect = 0;
  double scale = 1;
  double degrees_of_freedom = 1;

  // The one-sided probability that noise alone gives so large an effect.
  double PValue() const;
  // The effect whose p-value is `alpha`.
  double EffectAt(double alpha) const;
};

// Bonferroni's correction: the p-value at or below which one of so many tests is significant.
double CorrectedAlpha(size_t tests);

}  // namespace noworse::stats
