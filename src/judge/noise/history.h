#pragma once

#include <memory>

#include "judge/noise/model.h"

// The noise of timings, learned from the stored runs of the same CPU model. stats/timings.h has the
// arithmetic.
namespace noworse {

std::unique_ptr<const NoiseModel> MakeHistoryModel(const MetricTable& table);

}  // namespace noworse
