#pragma once

#include <optional>

#include "judge/compare/comparison.h"
#include "judge/compare/limit.h"
#include "judge/noise/evidence.h"

// The changes of a timing that are too large to be put down to noise, whatever its model says.
namespace noworse {

// Whether every current sample is worse than all of the baseline's, and the value is twice that of
// a single run or of pairs, or three times that of a history.
bool IsPastCeiling(const MetricTable& table, Item item, bool rising, const Values& values);

// Evidence that occasional slow calls have made the mean far worse. A median does not show them.
std::optional<Evidence> TestMean(const MetricTable& table, Item item, const Limit& limit);

}  // namespace noworse
