#include "experiment/programs.h"

#include "base/text.h"
#include "experiment/benchmark_pairs.h"
#include "experiment/experiment.h"

namespace noworse {

absl::StatusOr<ComparedPrograms> ComparePrograms(const std::array<std::string, 2>& lines,
                                                 std::span<const Rule> rules, bool gates,
                                                 const MeasureOptions& options, int jobs,
                                                 Progress& progress) {
  // A verdict can come sooner, but people also read the figures.
  constexpr size_t kPairsForFigures = 8;
  const Source source = {.name = std::string(kSourceOfPrograms), .together = true};
  Sides sides = {.source = source.name};
  ASSIGN_OR_RETURN(
      auto sampler,
      MakeBenchmarkPairs(source, {.origin = Cat(lines[0], ", measured here")},
                         {.programs = {Program(lines[0], ""), Program(lines[1], "")},
                          .instruments = InstrumentsFor(source, rules, options),
                          .jobs = jobs,
                          .limits = {.least = kPairsForFigures,
                                     .most = gates ? kMostPairs : 3 * kPairsForFigures}},
                         options, progress));
  const SampledSides sampled = {std::move(sampler), &sides};
  ComparedPrograms compared;
  const auto judge = [&]() -> absl::StatusOr<Judgement> {
    if (const std::string& failure = sides.paired()->failure; !failure.empty())
      return Error("%s could not be measured: %s", Quoted(lines[0]), failure);
    ASSIGN_OR_RETURN(compared.comparison, Comparison::Make(sides, jobs));
    return Judgement(rules, {{compared.comparison}}, {}, {});
  };
  ASSIGN_OR_RETURN(compared.remarks, RunExperiment({&sampled, 1}, judge, options, progress));
  return compared;
}

}  // namespace noworse
