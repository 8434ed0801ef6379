#pragma once

#include <array>
#include <memory>
#include <optional>

#include "experiment/sampler.h"
#include "experiment/stray_loads.h"
#include "harness/program.h"
#include "sources/options.h"

// Samples pairs of a source whose programs noworse measures itself, one benchmark at a time.
namespace noworse {

struct BenchmarkPlan {
  std::array<Program, 2> programs;
  InstrumentChoice instruments;
  int jobs = 1;
  bool in_step = false;  // Every benchmark gets as many pairs, as an aggregate of them needs.
  size_t least_pairs = 1;
  std::optional<StrayLoads> strays;
};

// `baseline` has no runs yet. Once it has a failure, the current side goes on alone. The source and
// the options must outlive the result.
std::unique_ptr<Sampler> MakeBenchmarkPairs(const Source& source, PairedBaseline baseline,
                                            BenchmarkPlan plan, const MeasureOptions& options);

}  // namespace noworse
