#pragma once

#include <memory>

#include "judge/noise/model.h"

// The noise of what was measured in pairs, whose two sides met the same disturbance.
namespace noworse {

std::unique_ptr<const NoiseModel> MakePairModel(const MetricTable& table);

// Gives the series that were measured again, in Sides::pairs, to the pairs, and the rest to
// `stored`.
std::unique_ptr<const NoiseModel> SettledByPairs(const MetricTable& table,
                                                 std::unique_ptr<const NoiseModel> stored);

}  // namespace noworse
