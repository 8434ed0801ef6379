#include "measure/programs.h"

#include "base/text.h"
#include "measure/benchmark_pairs.h"

namespace noworse {

absl::StatusOr<ComparedPrograms> ComparePrograms(const std::array<std::string, 2>& lines,
                                                 std::span<const Rule> rules,
                                                 const MeasureOptions& options, int jobs,
                                                 Progress& progress) {
  // A verdict can come sooner, but people also read the figures.
  constexpr size_t kPairsForFigures = 8;
  const Source source = {.name = std::string(kSourceOfPrograms), .together = true};
  const NamedSubject named = {
      source.name, MakeBenchmarkPairs(source,
                                      {.programs = {Program(lines[0], ""), Program(lines[1], "")},
                                       .instruments = InstrumentsFor(source, rules, options),
                                       .jobs = jobs,
                                       .least_pairs = kPairsForFigures},
                                      options)};
  ComparedPrograms compared;
  const auto judge = [&]() -> absl::StatusOr<Judgement> {
    if (const absl::Status& lost = named.subject->baseline_status(); !lost.ok())
      return Error("%s could not be measured: %s", Quoted(lines[0]), Message(lost));
    Sides sides = {.source = source.name};
    RETURN_IF_ERROR(FillSides(
        *named.subject, {.records = {{}}, .origin = Cat(lines[0], ", measured here")}, sides));
    ASSIGN_OR_RETURN(compared.comparison, Comparison::Make(std::move(sides), jobs));
    return Judgement(rules, {{compared.comparison}}, {}, {});
  };
  ASSIGN_OR_RETURN(compared.remarks,
                   MeasureUntilSettled({&named, 1}, judge, options.budget, progress));
  return compared;
}

}  // namespace noworse
