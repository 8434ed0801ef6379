#pragma once

#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "judge/check/selection.h"

// Finds the metrics that a rule gates, and refuses a rule that cannot be applied to them.
namespace noworse {

// Whether the patterns, or else the default, select the metric. A profile's costs follow the length
// of its recording, so only a pattern that speaks of costs selects them.
bool SelectsMetric(const Patterns& patterns, const Metric& metric);

// Names a pattern that matches no metric of either side. Empty if each matches one.
std::string WhyUnmeasured(const Patterns& patterns, const Comparison& comparison);

// An error if the current files lack the metric, though they still have items that had it.
absl::Status CheckNotLost(const Selection& selection);

// The metrics that the rule would select, but for its `units`.
std::vector<const MetricTable*> LeftOutByUnit(const Rule& rule, const Comparison& comparison);

// An error, with no place, if the rule cannot be applied to the metrics that it selects.
absl::StatusOr<Found<std::vector<const MetricTable*>>> ChooseMetrics(const Rule& rule,
                                                                     const Comparison& comparison);

// The direction in which the rule takes the metric. A named metric with none is better lower.
Better DirectionOf(const Rule& rule, const Metric& metric);

}  // namespace noworse
