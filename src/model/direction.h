#pragma once

#include <string_view>

#include "model/metric.h"

// The one table of which way is better, for the metrics that users name themselves.
namespace noworse {

// The meaning that the metric's unit implies, or else the words of its name and unit, however they
// are spelt. Where none tells, lower is assumed to be better.
Metric InferMetric(std::string_view name, std::string_view unit, Kind kind);

}  // namespace noworse
