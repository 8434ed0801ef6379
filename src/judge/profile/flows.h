#pragma once

#include <map>
#include <utility>
#include <vector>

#include "judge/compare/comparison.h"

// How much cost flows from callers to callees on each side, averaged over the newest record's runs
// and over the current ones.
namespace noworse {

// By caller and callee, in the unit of the table's metric.
using Flows = std::map<std::pair<Item, Item>, Values>;

// A symbol whose value rose past a limit.
struct Rise {
  Item symbol = 0;
  Values values;
  Limit limit;

  // Whether a gain of this size would cross the limit by itself.
  bool IsPastLimit(double gain) const {
    return limit.IsCrossed({values.baseline, values.baseline + gain});
  }
};

// From each marked symbol to the nearest marked ones beneath it. Marks are by item.
Flows FlowsBetween(const MetricTable& table, const std::vector<bool>& marked);

// From each symbol to those that it calls directly, where one of the two is marked.
Flows DirectFlows(const MetricTable& table, const std::vector<bool>& marked);

}  // namespace noworse
