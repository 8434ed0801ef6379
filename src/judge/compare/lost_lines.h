#pragma once

#include "judge/compare/comparison.h"
#include "model/changed_lines.h"
#include "model/source_lines.h"

// Finds the lines that ran in the baseline, are still there, and no longer run.
namespace noworse {

// The item's lost lines or blocks. Those that `change` wrote are new, and so not lost; it may be
// null. Where the baseline cannot say which lines they are, their number is 0.
FileCoverage LostLinesOf(const Comparison& comparison, Item item, const ChangedLines* change);

}  // namespace noworse
