#pragma once

#include "judge/check/selection.h"
#include "judge/check/where.h"

// Reduces a rule's selection to one series, run by run, so that it is judged against noise like any
// other.
namespace noworse {

// A comparison with that one series; null if nothing is left to aggregate. When only a part was
// measured, the rest of the baseline is left out.
absl::StatusOr<ComparisonPtr> Aggregated(const Rule& rule, const Selection& selection,
                                         const Holding& holding);

}  // namespace noworse
