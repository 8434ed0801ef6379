#pragma once

#include <map>
#include <span>

#include "judge/profile/excuse.h"
#include "judge/profile/flows.h"

// Finds cost that only moved between callers and callees: a function that a compiler starts or
// stops inlining, or a new wrapper around old ones.
namespace noworse {

// By symbol, for those of the rises that such a move explains. An excuse is proven if it holds in
// absolute costs. An exact profile has no others.
std::map<Item, Excuse> FindMovedCosts(const MetricTable& table, std::span<const Rise> rises);

}  // namespace noworse
