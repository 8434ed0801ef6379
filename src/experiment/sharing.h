#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "instrument/instrument.h"

// Decides whether two sides may share a core. CPU time is then compared, which is blind to waiting
// and to lost parallelism.
namespace noworse {

enum class Sharing : uint8_t {
  kTogether,
  kWaits,
  kParallel,
  kPauses,
  kCollides,
  kOwnClock,
  kRefused
};

// Takes the conduct of each side when it ran alone, at least once. Noise only adds to
// waiting, so more samples can turn kWaits into kTogether.
Sharing SharingFor(std::span<const Conduct> baseline, std::span<const Conduct> current);

// Why the sides take turns, to follow "since".
std::string_view ReasonFor(Sharing sharing);

}  // namespace noworse
