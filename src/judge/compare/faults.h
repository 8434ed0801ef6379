#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "judge/compare/comparison.h"

// Why two sides, or some of their series, cannot be compared. Each message has a place, a cause
// and a remedy.
namespace noworse {

// An error if the sides' profiles count different events, or if the current runs are exact profiles
// that disagree, and so are no repeats of one thing.
absl::Status CheckProfiles(const Comparison& comparison);

// An error if so much of the baseline is gone that these must be the files of something else, or if
// some is gone from a file that may be cut off. When only a part was measured, it is one only if
// nothing is left.
absl::Status CheckSameProgram(const Comparison& comparison);

// An error for a series that a side lists, and that has a fault.
absl::Status CheckSeries(const MetricTable& table, Item item);

struct Faults {
  std::vector<std::string> errors;    // The first few that CheckSeries() gives.
  std::vector<std::string> warnings;  // Benchmarks that failed, and that the baseline lacks too.
};
Faults FindFaults(const MetricTable& table, const ItemSet& items);

// False only if no current series has a fault. It is far quicker than FindFaults().
bool MayHaveFaults(const Comparison& comparison);

// Says that the current files lack the metric, and which they have.
std::string NoSuchMetric(const Comparison& comparison, std::string_view metric);

inline std::string_view UnitName(std::string_view unit) { return unit.empty() ? "no unit" : unit; }

}  // namespace noworse
