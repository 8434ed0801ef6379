#pragma once

#include <vector>

#include "judge/explain/source_files.h"
#include "model/breakdown.h"
#include "model/report.h"

// Unfolds the breakdowns of a benchmark's two sides into one differential call tree.
namespace noworse {

// Depth first, larger siblings first, without the smallest frames. Without calls on both sides, the
// functions stand side by side. Below a function's direct calls the amounts are estimates, which
// assume that it spends its cost alike whoever calls it.
std::vector<TreeFrame> CallTreeOf(const Breakdown& current, const Breakdown& baseline,
                                  const SourceFiles& files);

}  // namespace noworse
