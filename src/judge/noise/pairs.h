#pragma once

#include <memory>

#include "judge/noise/model.h"

// The noise of what was measured in pairs, whose two sides met the same disturbance.
namespace noworse {

std::unique_ptr<const NoiseModel> MakePairModel(const MetricTable& table);

}  // namespace noworse
