#include "experiment/sharing.h"

#include <algorithm>

namespace noworse {
namespace {

constexpr double kMostIdle = 0.1;
constexpr double kMostAddedIdle = 0.01;
constexpr double kWaitsByChance = 4;
constexpr double kMostParallel = 0.05;

}  // namespace

Sharing SharingFor(std::span<const Conduct> baseline, std::span<const Conduct> current) {
  const auto parallel = [](std::span<const Conduct> side) {
    return std::ranges::max(side, {}, &Conduct::parallel).parallel;
  };
  const auto idle = [](std::span<const Conduct> side) {
    return std::ranges::min(side, {}, &Conduct::idle).idle;
  };
  const auto waits = [](std::span<const Conduct> side) {
    return std::ranges::min(side, {}, &Conduct::waits).waits;
  };
  if (std::max(parallel(baseline), parallel(current)) > kMostParallel) return Sharing::kParallel;
  const bool waits_more = idle(current) - idle(baseline) > kMostAddedIdle ||
                          waits(current) > 2 * waits(baseline) + kWaitsByChance;
  return waits_more || std::max(idle(baseline), idle(current)) > kMostIdle ? Sharing::kWaits
                                                                           : Sharing::kTogether;
}

bool UseCpuTime(Run& run) {
  const auto named = [&](std::string_view name) {
    return std::ranges::find(run.columns, name, [](const Column& column) -> std::string_view {
      return column.metric.name;
    });
  };
  const auto wall = named(kTime);
  const auto cpu = named(kCpuTime);
  if (wall == run.columns.end() || cpu == run.columns.end()) return wall == run.columns.end();
  *wall = {wall->metric, cpu->values, cpu->samples, cpu->sample_starts};
  return true;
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
