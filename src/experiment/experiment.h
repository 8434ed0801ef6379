#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "experiment/sampler.h"
#include "io/progress.h"
#include "judge/check/judgement.h"
#include "sources/options.h"

// The one scheduler of measurements. It measures, has the result judged, and measures again what is
// not settled, until nothing is left or the budget is spent.
namespace noworse {

struct SampledSides {
  std::unique_ptr<Sampler> sampler;
  Sides* sides;  // The sampler keeps these up to date. They name the source.
};

using JudgeSoFar = std::function<absl::StatusOr<Judgement>()>;

// The last call of `judge` sees all that was measured.
absl::StatusOr<Remarks> RunExperiment(std::span<const SampledSides> sampled,
                                      const JudgeSoFar& judge, const MeasureOptions& options,
                                      Progress& progress);

}  // namespace noworse
