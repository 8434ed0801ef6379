#pragma once

#include <vector>

#include "config/config.h"
#include "model/report.h"

// Compares two rules files.
namespace noworse {

// Every way in which `after` may let through what `before` would have stopped: rules and sources
// removed, limits loosened, selections narrowed, waivers added or widened.
std::vector<PolicyChange> FindLoosenings(const Config& before, const Config& after);

}  // namespace noworse
