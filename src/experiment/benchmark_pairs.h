#pragma once

#include <array>
#include <memory>
#include <optional>

#include "experiment/sampler.h"
#include "experiment/stray_loads.h"
#include "experiment/timing_pairs.h"
#include "harness/program.h"
#include "io/progress.h"
#include "sources/options.h"

// Samples pairs of a source whose programs noworse measures itself.
namespace noworse {

struct BenchmarkPlan {
  std::array<Program, 2> programs;
  InstrumentChoice instruments;
  int jobs = 1;
  PairLimits limits;
  std::optional<StrayLoads> strays;
};

// It lists the benchmarks at once. `baseline` has no runs yet. Once it has a failure, the current
// side goes on alone. What the references lead to must outlive the result.
absl::StatusOr<std::unique_ptr<Sampler>> MakeBenchmarkPairs(const Source& source,
                                                            PairedBaseline baseline,
                                                            BenchmarkPlan plan,
                                                            const MeasureOptions& options,
                                                            Progress& progress);

}  // namespace noworse
