#pragma once

#include <memory>

#include "experiment/sampler.h"
#include "experiment/stray_loads.h"
#include "sources/make.h"
#include "sources/options.h"
#include "sources/sources.h"

// Samples pairs of a source whose `run` command writes its files.
namespace noworse {

// `baseline` is as for MakeBenchmarkPairs(). What the other arguments refer to must outlive the
// result.
std::unique_ptr<Sampler> MakeFilePairs(const Source& source, PairedBaseline baseline,
                                       std::array<const Workspace*, 2> workspaces,
                                       const Making& making, StrayLoads strays);

}  // namespace noworse
