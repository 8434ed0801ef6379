#include "measure/sharing.h"

#include <algorithm>

namespace noworse {
namespace {

constexpr double kMostIdle = 0.1;
constexpr double kMostAddedIdle = 0.01;
constexpr double kWaitsByChance = 4;
constexpr double kMostParallel = 0.05;

}  // namespace

Sharing SharingFor(std::span<const Sample> baseline, std::span<const Sample> current) {
  const auto parallel = [](std::span<const Sample> side) {
    return std::ranges::max(side, {}, &Sample::parallel).parallel;
  };
  const auto idle = [](std::span<const Sample> side) {
    return std::ranges::min(side, {}, &Sample::idle).idle;
  };
  const auto waits = [](std::span<const Sample> side) {
    return std::ranges::min(side, {}, &Sample::waits).waits;
  };
  if (std::max(parallel(baseline), parallel(current)) > kMostParallel) return Sharing::kParallel;
  const bool waits_more = idle(current) - idle(baseline) > kMostAddedIdle ||
                          waits(current) > 2 * waits(baseline) + kWaitsByChance;
  return waits_more || std::max(idle(baseline), idle(current)) > kMostIdle ? Sharing::kWaits
                                                                           : Sharing::kTogether;
}

std::string_view ReasonFor(Sharing sharing) {
  switch (sharing) {
    case Sharing::kWaits:
      return "a side waits";
    case Sharing::kParallel:
      return "a side uses several cores, or might on an idle machine";
    case Sharing::kCollides:
      return "a side failed beside the other";
    case Sharing::kRefused:
    case Sharing::kTogether:
      break;
  }
  return "that was asked for";
}

}  // namespace noworse
