#pragma once

#include <vector>

#include "measure/pairs.h"

// `check --settle`: lets pairs decide the timings that a stored history could not pass.
namespace noworse {

// Gives each source that has such timings its `pairs`. What cannot be measured keeps the history's
// verdict, with a warning.
absl::StatusOr<Remarks> Settle(const Gate& gate, MeasureOptions options, Progress& progress,
                               std::vector<GatedSource>& gated);

}  // namespace noworse
