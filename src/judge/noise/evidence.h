#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <variant>

#include "judge/profile/excuse.h"

// What a noise model finds out about a series that is past a limit. It holds figures and reasons,
// from which `check` sets a status and `explain` makes sentences.
namespace noworse {

// The reasons why a change may be no regression, whatever its p-value.
namespace doubts {
struct BestWithinLimit {
  double best_sample;
};
struct RecentRunAsBad {
  double value;
};
struct OtherCpu {};
struct NoRunOnThisCpu {};
struct FewSamples {
  double count;
};
struct SameWork {};
struct RareSlowCalls {};
struct WithinTolerance {
  double percent;
};
}  // namespace doubts

using Doubt = std::variant<doubts::BestWithinLimit, doubts::RecentRunAsBad, doubts::OtherCpu,
                           doubts::NoRunOnThisCpu, doubts::FewSamples, doubts::SameWork,
                           doubts::RareSlowCalls, doubts::WithinTolerance>;

// What is unusual about how the values or the p-value were found.
enum class Basis : uint8_t {
  kUsual,
  kNoiseUnknown,
  kNoSampleCount,
  kCounts,  // The current share is of the baseline's total.
  kPairs,
  kMeans,  // The values are the means of the samples, whose medians are within the limit.
};

// The values are those that stand for each side, over all the runs that count.
struct Evidence : Values {
  // The probability that noise alone moves a series this far. Unset where the values are exact or
  // their noise is unknown, so that the limit alone decides.
  std::optional<double> p_value;
  std::optional<Doubt> doubt;
  Basis basis = Basis::kUsual;
  std::optional<Excuse> excuse;

  std::optional<Noise> noise;
  // The current value from which the change would be beyond doubt, at an alpha.
  std::function<double(double alpha)> sure_from;
  // For pairs: the p-value of its being past the limit, where `p_value` is of its having moved.
  double p_past_limit = 0;

  // Every sample is worse than all that the baseline has shown, and by more than doubt may excuse.
  bool is_past_ceiling = false;

  bool is_exact() const {
    return !p_value && !doubt && (basis == Basis::kUsual || basis == Basis::kCounts);
  }
  // The least alpha at which the change is significant: 0 for a certain one, 1 for a doubted one.
  double least_alpha() const { return doubt ? 1 : p_value.value_or(0); }

  template <typename Reason>
  bool HasDoubt() const {
    return doubt && std::holds_alternative<Reason>(*doubt);
  }
};

}  // namespace noworse
