#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "judge/profile/story.h"

// What a noise model finds out about a series that is past a limit. It holds figures and reasons,
// from which `check` sets a status and `explain` makes sentences.
namespace noworse {

// Why the change may be no regression, whatever its p-value.
enum class Doubt : uint8_t {
  kNone,
  kBestWithinLimit,  // `figure` is the best current sample.
  kRecentRunAsBad,   // `figure` is that run's value.
  kOtherCpu,
  kNoRunOnThisCpu,
  kFewSamples,  // `figure` is how many.
  kSameWork,
  kWithinTolerance,  // `figure` is the tolerance, in percent.
};

// What is unusual about how the values or the p-value were found.
enum class Basis : uint8_t {
  kUsual,
  kNoiseUnknown,
  kNoSampleCount,
  kCounts,  // The current share is of the baseline's total.
  kPairs,
};

// The values are those that stand for each side, over all the runs that count.
struct Evidence : Values {
  // The probability that noise alone moves a series this far. Unset where the values are exact or
  // their noise is unknown, so that the limit alone decides.
  std::optional<double> p_value;
  Doubt doubt = Doubt::kNone;
  Basis basis = Basis::kUsual;
  double figure = 0;
  std::optional<Story> story;

  std::optional<Noise> noise;
  // The current value from which the change would be beyond doubt, at an alpha.
  std::function<double(double alpha)> sure_from;
  // For pairs: the p-value of its being past the limit, where `p_value` is of its having moved.
  double p_past_limit = 0;

  // The least alpha at which the change is significant: 0 for a certain one, 1 for a doubted one.
  double least_alpha() const { return doubt == Doubt::kNone ? p_value.value_or(0) : 1; }
};

}  // namespace noworse
