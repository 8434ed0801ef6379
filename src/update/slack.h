#pragma once

#include <span>
#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "judge/compare/comparison.h"

// Keeps a ratchet's `slack` from adding up over records, each of which is the next one's baseline.
namespace noworse {

// The current runs. A series that has used some of its slack also gets the value that it had
// before.
absl::StatusOr<std::vector<RunPtr>> WithValuesBeforeSlack(const ComparisonPtr& comparison,
                                                          std::span<const Rule> rules);

}  // namespace noworse
