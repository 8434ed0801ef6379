#pragma once

#include <span>

#include "history/recorded.h"
#include "model/report.h"

// Replays the rules over the recorded history, to count their false alarms and propose limits.
namespace noworse {

// Judges each record of `subject` against the records before it. A failure of a noisy series is a
// false alarm if most of the next few records lose over half of the change. `all` has the sources
// that a `where` may join.
absl::StatusOr<BacktestReport> Backtest(std::span<const Rule> rules, const RecordedSource& subject,
                                        std::span<const RecordedSource> all, int jobs);

}  // namespace noworse
