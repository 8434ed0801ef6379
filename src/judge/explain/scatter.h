#pragma once

// How a series' samples scatter, for a table of benchmarks. It is no part of any verdict.

#include "judge/check/selection.h"
#include "model/report.h"

namespace noworse {

// Adds each side's spread, and the interval of the change where the noise model gave none. The
// samples of a side that has several runs are those runs.
void AddScatter(const Selection& selection, Item item, Finding& finding);

}  // namespace noworse
