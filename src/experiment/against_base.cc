#include "experiment/against_base.h"

#include "base/commit_id.h"
#include "base/text.h"
#include "experiment/experiment.h"

namespace noworse {
namespace {

// A base that cannot be measured is a missing baseline, and an error unless that is allowed.
absl::Status AllowLoss(const Gate& gate, const GatedSource& gated, Remarks& remarks) {
  const PairedBaseline* baseline = gated.sides.paired();
  if (baseline == nullptr || baseline->failure.empty()) return absl::OkStatus();
  const Source& source = *gated.source;
  const std::string cause =
      Cat("the base, ", ShortId(baseline->record.commit),
          ", could not be measured: ", remarks.WithoutCheckouts(baseline->failure));
  if (!gate.MayLackBaseline(source)) {
    return Error(
        "%s\n%sIf this change fixes that, pass --allow-missing-baseline=%s", cause,
        source.setup.empty() ? "If it must be built first, give the source a `setup`. " : "",
        source.name);
  }
  AddOnce(remarks.warnings, cause);
  return absl::OkStatus();
}

// A source that cannot be measured has its files from `setup` or from git. Failing that, it has its
// stored baseline.
absl::Status ReadAsTheyAre(const Workspaces& workspaces, Progress& progress, GatedSource& gated,
                           Remarks& remarks) {
  const auto& [gate, base, current, options] = workspaces;
  const Source& source = *gated.source;
  const InputOptions& input = gate.options().input;
  ASSIGN_OR_RETURN(PairedBaseline at_base, workspaces.SetUp(source, progress));
  ASSIGN_OR_RETURN(gated.sides.current, ReadSource(source, current.folder(), input));
  const std::vector<std::string> files = FilesOf(source, base.folder());
  if (at_base.failure.empty() && (files.empty() || files == FilesOf(source, current.folder()))) {
    remarks.warnings.push_back(
        Cat(source.name, ": it has no `run` command, so its stored baseline is used"));
    ASSIGN_OR_RETURN(gated.sides.baseline, gate.project().LoadBaseline(source));
    return absl::OkStatus();
  }
  if (at_base.failure.empty()) {
    absl::StatusOr<std::vector<RunPtr>> runs = ReadSource(source, base.folder(), input);
    if (runs.ok()) {
      // The two sides' files were not written together, so they are no pairs.
      at_base.record.runs = *std::move(runs);
      gated.sides.baseline = Baseline{{at_base.record}, at_base.origin};
      return absl::OkStatus();
    }
    at_base.failure = Message(runs.status());
  }
  gated.sides.baseline = std::move(at_base);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<GateInput> MeasureAgainstBase(const Workspaces& workspaces, Progress& progress) {
  const Gate& gate = workspaces.gate;
  GateInput input = {.remarks = {.checkouts = workspaces.Checkouts()}};
  input.sources.reserve(gate.sources().size());  // The samplers point into it.
  std::vector<SampledSides> sampled;
  for (const Source* source : gate.sources()) {
    ASSIGN_OR_RETURN(input.sources.emplace_back(), gate.Prepare(*source));
    GatedSource& gated = input.sources.back();
    if (source->CanBeMeasured()) {
      ASSIGN_OR_RETURN(PairedBaseline baseline, workspaces.SetUp(*source, progress));
      gated.sides.baseline = baseline;
      gated.sides.partial |= !workspaces.options.WantsAll(*source);
      sampled.push_back({workspaces.SamplerOf(*source, std::move(baseline)), &gated.sides});
    } else {
      RETURN_IF_ERROR(ReadAsTheyAre(workspaces, progress, gated, input.remarks));
    }
    RETURN_IF_ERROR(AllowLoss(gate, gated, input.remarks));
  }

  const auto judge = [&]() -> absl::StatusOr<Judgement> {
    for (const GatedSource& gated : input.sources)
      RETURN_IF_ERROR(AllowLoss(gate, gated, input.remarks));
    return gate.Judge(input);
  };
  ASSIGN_OR_RETURN(const Remarks remarks,
                   RunExperiment(sampled, judge, workspaces.options.budget, progress));
  input.remarks.Add(remarks);
  return input;
}

}  // namespace noworse
