#pragma once

#include "gate/gate.h"
#include "sources/options.h"
#include "workspace/workspace.h"

// `check --retry`: measures again what a stored baseline left inconclusive.
namespace noworse {

// Adds runs to the sources in doubt, while that is all that stands between them and a verdict.
absl::Status Retry(const Gate& gate, int most_attempts, Workspace& workspace,
                   const MeasureOptions& options, Progress& progress, GateInput& input);

}  // namespace noworse
