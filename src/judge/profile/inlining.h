#pragma once

#include <map>
#include <span>

#include "judge/profile/flows.h"

// Finds cost that only moved between a caller and its callee, as when a compiler starts or stops
// inlining a function.
namespace noworse {

struct MovedCost {
  Item from = kNoId;
  bool from_callee = false;  // Else from a caller.
};

// By symbol, for those of the rises that such a move explains.
std::map<Item, MovedCost> FindMovedCosts(const MetricTable& table, std::span<const Rise> rises);

}  // namespace noworse
