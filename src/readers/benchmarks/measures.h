#pragma once

#include <optional>
#include <string_view>

#include "model/metric.h"
#include "model/units.h"

// What benchmark tools measure, under names that are the same across tools.
namespace noworse {

inline constexpr std::string_view kByteRate = "bytes_per_second";
inline constexpr std::string_view kItemRate = "items_per_second";
inline constexpr std::string_view kThroughput = "throughput";

inline constexpr std::string_view kItemsPerSecond = "items/s";
inline constexpr double kNanosecondsPerSecond = 1e9;

// A metric, and what to multiply a file's numbers by to have them in its unit.
struct Measure {
  Metric metric;
  double scale = 1;
};

Measure MeasureOf(std::string_view name, std::string_view canonical_unit, double scale = 1);
// For a name that the user chose, which may tell its direction.
Measure InferMeasure(std::string_view name, std::string_view canonical_unit, double scale = 1);
Measure Noisy(Measure measure);
// A metric without a direction is gated only by a rule that names it.
Measure WithoutDirection(Measure measure);

// The measure that a name stands for in what noworse measures itself.
Measure MeasureNamed(std::string_view name);

// Nanoseconds in one "us" or "ms/op"; unset for what is no unit of time.
std::optional<double> NanosecondsIn(std::string_view unit);

// For tools that label a number with a unit alone: "ns/op" is `time`, "MB/s" `bytes_per_second`.
// Any other unit, such as "docs/s" or "p99-ns", is the metric's name as well.
Measure MeasureForUnit(std::string_view spelling);

// For tools that label a number with a name alone. It is a count unless the name spells a rate.
Measure MeasureForCounter(std::string_view name);

}  // namespace noworse
