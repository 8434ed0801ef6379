#pragma once

#include <cstdint>

#include "gate/gate.h"
#include "sources/options.h"
#include "workspace/workspace.h"

// `check --settle`: lets pairs decide the timings that a stored history could not pass.
namespace noworse {

enum class Settling : uint8_t {
  kDemanded,       // The gate must have a base.
  kWherePossible,  // Without a base the default one is taken, and without that nothing is done.
};

// Gives each source that has such timings its `pairs`. What cannot be measured keeps the history's
// verdict, with a warning.
absl::Status Settle(const Gate& gate, Settling settling, Workspace& current, MeasureOptions options,
                    Progress& progress, GateInput& input);

}  // namespace noworse
