#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "history/recorded.h"
#include "model/report.h"

// Traces each series through the recorded history, and finds its steps: any change of an exact
// series, and a lasting change of a noisy one.
namespace noworse {

struct HistoryQuery {
  Patterns metrics;
  Patterns names;
  bool small_steps = false;  // Also those under 1%, or half a point.
  // If set, by source: only the steps at the record with this label, and only their series.
  std::optional<std::map<std::string, std::string>> at;
  size_t most_series = 0;  // Those with the largest steps are kept.
};

// Of the series that the newest record has. An error if the query selects none.
absl::StatusOr<HistoryReport> TraceHistory(std::span<const RecordedSource> sources,
                                           const HistoryQuery& query);

}  // namespace noworse
