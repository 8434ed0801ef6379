#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "harness/harness.h"

// Decides whether two sides may share a core. CPU time is then compared, which is blind to waiting
// and to lost parallelism.
namespace noworse {

enum class Sharing : uint8_t { kTogether, kWaits, kParallel, kCollides, kRefused };

// From samples of each side running alone, of which there is at least one. Noise only adds to
// waiting, so more samples can turn kWaits into kTogether.
Sharing SharingFor(std::span<const Sample> baseline, std::span<const Sample> current);

// Why the sides take turns, to follow "since".
std::string_view ReasonFor(Sharing sharing);

}  // namespace noworse
