#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "judge/compare/limit.h"
#include "stats/significance.h"

// What a noise model finds out about a series that is past a limit. It holds figures and reasons,
// from which `check` sets a status and `explain` makes sentences.
namespace noworse {

// Why the change may be no regression, whatever its p-value.
enum class Doubt : uint8_t {
  kNone,
  kQuietRunsWithinLimit,
  kBestWithinBound,  // `figure` is the best sample.
  kOtherCpu,
  kNoRunOnThisCpu,
  kFewSamples,  // `figure` is how many.
  kNotClearOfNewestRecord,
  kInLineWithNewestRecord,  // That record had itself stepped up.
  kDisplaced,               // The share moved because the symbol `mover` did.
};

// What is unusual about how the values or the p-value were found.
enum class Basis : uint8_t {
  kUsual,
  kLeastDisturbedRuns,
  kNoiseUnknown,
  kNoSampleCount,
  kPairs,  // `figure` is how many pairs are past the limit.
};

// The values are those that stand for each side, over all the runs that count.
struct Evidence : Values {
  // The probability that noise alone moves a series this far. Unset where the values are exact or
  // their noise is unknown, so that the limit alone decides.
  std::optional<double> p_value;
  Doubt doubt = Doubt::kNone;
  Basis basis = Basis::kUsual;
  double figure = 0;
  std::string_view mover;

  std::optional<Noise> noise;
  // The test behind the p-value, and the factor from its effect to the units of Noise.
  std::optional<stats::Signal> signal;
  double effect_scale = 100;

  bool is_excused() const {
    return doubt == Doubt::kInLineWithNewestRecord || doubt == Doubt::kDisplaced;
  }
  // The least alpha at which the change is significant: 0 for a certain one, 1 for a doubted one.
  double least_alpha() const { return doubt == Doubt::kNone ? p_value.value_or(0) : 1; }
};

}  // namespace noworse
