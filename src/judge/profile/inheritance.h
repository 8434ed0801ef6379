#pragma once

#include <map>
#include <span>

#include "judge/profile/flows.h"

// Finds the callers whose total only rose because a callee's did, so that one regression is
// reported once, at the frame where it enters.
namespace noworse {

struct Inheritance {
  Item cause = kNoId;   // The callee; kNoId if the caller's gain is its own.
  double own_gain = 0;  // What its callees do not explain.
};

// By symbol, for each of `callers`. A cause is one of `callers` or `other_causes`, and never has a
// cause itself. `table` is an inclusive metric of a profile.
std::map<Item, Inheritance> FindInheritances(const MetricTable& table,
                                             std::span<const Rise> callers,
                                             std::span<const Rise> other_causes);

}  // namespace noworse
