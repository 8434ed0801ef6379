#pragma once

#include <vector>

#include "judge/check/selection.h"
#include "judge/check/where.h"

// Reduces a rule's selection to one series, run by run, so that it is judged against noise like any
// other.
namespace noworse {

// A selection of that one series, with no item if nothing is left to aggregate. There are two where
// new series count towards the rule's bounds and not towards its `max_regression`. When only a part
// was measured, the rest of the baseline is left out.
absl::StatusOr<std::vector<Selection>> Aggregated(const Rule& rule, const Selection& selection,
                                                  const Holding& holding);

}  // namespace noworse
