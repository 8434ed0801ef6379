#pragma once

#include "model/run.h"

// Tells a timing from the statistics that a file gives beside it.
namespace noworse {

// Takes the direction from each spread, error, minimum and maximum of a timing that the run also
// has, so that only a rule that names one gates it. An extreme that is all there is of a timing
// keeps its direction.
void MarkTimingStatistics(Run& run);

}  // namespace noworse
