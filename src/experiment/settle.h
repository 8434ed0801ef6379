#pragma once

#include "gate/gate.h"
#include "sources/options.h"

// `check --settle`: lets pairs decide the timings that a stored history could not pass.
namespace noworse {

// Gives each source that has such timings its `pairs`. What cannot be measured keeps the history's
// verdict, with a warning.
absl::Status Settle(const Gate& gate, MeasureOptions options, Progress& progress, GateInput& input);

}  // namespace noworse
