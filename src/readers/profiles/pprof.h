#pragma once

#include <vector>

#include "base/status.h"
#include "io/input.h"
#include "model/breakdown.h"

// Reads a pprof profile for those who asked a program for one, and want its lines.
namespace noworse::pprof {

// The samples of one of Go's heap profiles.
absl::StatusOr<std::vector<AllocationSite>> ReadAllocationSites(Input& input);

}  // namespace noworse::pprof
