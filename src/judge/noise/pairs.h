#pragma once

#include <memory>

#include "judge/noise/model.h"

// The noise of what was measured in pairs, whose two sides met the same disturbance.
namespace noworse {

std::unique_ptr<const NoiseModel> MakePairModel(const MetricTable& table);

// Judges the series that `pairs` has by those pairs, and the rest by `stored`. `pairs` may be null.
std::unique_ptr<const NoiseModel> SettledByPairs(const MetricTable& table, const Comparison* pairs,
                                                 std::unique_ptr<const NoiseModel> stored);

}  // namespace noworse
