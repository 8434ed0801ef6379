#pragma once

#include "experiment/workspaces.h"

// `run --base`, and each step of `bisect`: measures all the gate's sources in two workspaces.
namespace noworse {

absl::StatusOr<GateInput> MeasureAgainstBase(Workspaces workspaces, Progress& progress);

}  // namespace noworse
