#pragma once

#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "judge/compare/comparison.h"

// Evaluates a rule's `where`, which may join another source by the names of functions.
namespace noworse {

// The items for which conditions hold, on each side.
struct Holding {
  ItemSet in_baseline;
  ItemSet in_current;

  bool OnEitherSide(Item item) const {
    return in_baseline.Contains(item) || in_current.Contains(item);
  }
};

// Narrows `holding` by a condition on `other`, which is `own` unless it joins. A value that could
// not be read is an error, since the gate would otherwise skip its row. Errors have no place.
absl::Status Narrow(const Condition& condition, const Comparison& own, const Comparison& other,
                    const ItemSet& items, Holding& holding);

}  // namespace noworse
