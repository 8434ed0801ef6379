#pragma once

#include "judge/check/where.h"

// Reduces a rule's selection to one series, run by run, so that it is judged against noise like any
// other.
namespace noworse {

// A comparison with that one series; null if nothing is left to aggregate. When only a part was
// measured, every aggregate is over the series that are on both sides.
absl::StatusOr<ComparisonPtr> Aggregated(const Rule& rule, const MetricTable& table,
                                         const ItemSet& items, const Holding& holding);

}  // namespace noworse
