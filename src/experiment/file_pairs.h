#pragma once

#include <memory>

#include "experiment/sampler.h"
#include "sources/options.h"
#include "sources/sources.h"

// Samples pairs of a source whose `run` command writes its files.
namespace noworse {

// `baseline` is as for MakeBenchmarkPairs(), and `folders` has each side's folder. The other
// arguments must outlive the result.
std::unique_ptr<Sampler> MakeFilePairs(const Source& source, PairedBaseline baseline,
                                       std::array<std::string, 2> folders,
                                       const InputOptions& input, const MeasureOptions& options);

}  // namespace noworse
