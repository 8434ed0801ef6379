#pragma once

#include <functional>
#include <span>

#include "base/status.h"
#include "model/run.h"

// Makes one run out of parts of several.
namespace noworse {

// What to take from one run.
struct RunPart {
  const Run* run = nullptr;
  // Unset keeps all. `column` is null when asked about a whole-row flaw.
  std::function<bool(RowId row, const Column* column)> keep_series;
  std::function<bool(const Profile& profile)> keep_profile;
};

// One run with all that is kept of the parts. A series in several of them gets all their samples.
// Of profiles with the same group, and of a series' breakdowns, the first is kept.
absl::StatusOr<Run> Combine(std::span<const RunPart> parts);

// The runs as one, with their samples pooled and no call trees; a single run as it is.
absl::StatusOr<RunPtr> Pool(std::span<const RunPtr> runs);

}  // namespace noworse
