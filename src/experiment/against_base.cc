#include "experiment/against_base.h"

#include <algorithm>

#include "base/commit_id.h"
#include "base/text.h"
#include "experiment/experiment.h"
#include "harness/program.h"
#include "io/files.h"
#include "model/file_roles.h"
#include "sources/described.h"
#include "sources/supply.h"
#include "sources/working_tree.h"

namespace noworse {
namespace {

// A new source is no reason by itself: its rules may only lack the `setup` that builds the base.
bool MayBeMissingAtBase(const Gate& gate, const Source& source, const std::string& base) {
  if (gate.IsAllowedToLackBaseline(source)) return true;
  if (!gate.MayLackBaseline(source)) return false;
  const Config& config = gate.config();
  const WorkingTree tree(WorkingTree::GitOf(config.folder), config.folder);
  const std::string program =
      tree.PathOf(Program(source.measure.command, config.folder).executable()).value_or("");
  const bool is_built = !source.measure.command.empty() && StampOf(tree.Locate(program)) &&
                        !std::ranges::binary_search(tree.tracked(), program) &&
                        !std::ranges::binary_search(tree.others(), program) &&
                        !tree.state().edits.contains(program);
  if (is_built && source.setup.empty()) return false;
  const PathGlobs outputs = DescribedFiles::OutputsOf(config, tree);
  const auto is_input = [&](const std::string& path) {
    return !outputs.Covers(path) && !IsProse(path);
  };
  const std::vector<Difference> change =
      tree.DifferencesFrom({base}).value_or(std::vector<Difference>());
  return std::ranges::any_of(change, is_input, &Difference::path) ||
         std::ranges::any_of(tree.others(), is_input);
}

// A base that cannot be measured is a missing baseline, and an error unless that is allowed.
absl::Status AllowLoss(const Gate& gate, const GatedSource& gated, Remarks& remarks) {
  const PairedBaseline* baseline = gated.sides.paired();
  if (baseline == nullptr || baseline->failure.empty()) return absl::OkStatus();
  const Source& source = *gated.source;
  const std::string cause =
      Cat("the base, ", ShortId(baseline->record.commit),
          ", could not be measured: ", remarks.WithoutCheckouts(baseline->failure));
  if (std::ranges::count(remarks.warnings, cause) == 0 &&
      !MayBeMissingAtBase(gate, source, baseline->record.commit)) {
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
absl::Status ReadAsTheyAre(Workspaces& workspaces, Progress& progress, GatedSource& gated,
                           Remarks& remarks) {
  const auto& [gate, base, current, options, programs] = workspaces;
  const Source& source = *gated.source;
  const InputOptions& input = gate.options().input;
  ASSIGN_OR_RETURN(PairedBaseline at_base, workspaces.SetUp(source, progress));
  const std::vector<std::string> files = FilesOf(source, base.folder());
  const bool is_just_built = !source.setup.empty() && (!files.empty() || !at_base.failure.empty());
  ASSIGN_OR_RETURN(gated.sides.current, is_just_built || !current.commit().empty()
                                            ? ReadSource(source, current.folder(), input)
                                            : gate.MakeSupply().RunsOf(source));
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

absl::StatusOr<GateInput> MeasureAgainstBase(Workspaces workspaces, Progress& progress) {
  const Gate& gate = workspaces.gate;
  GateInput input = {.remarks = {.checkouts = workspaces.Checkouts()}};
  if (!workspaces.options.shard.is_whole()) input.shard = workspaces.options.shard.Text();
  input.sources.reserve(gate.sources().size());  // The samplers point into it.
  std::vector<SampledSides> sampled;
  for (const Source* source : gate.sources()) {
    ASSIGN_OR_RETURN(input.sources.emplace_back(), gate.Prepare(*source));
    GatedSource& gated = input.sources.back();
    if (source->CanBeMeasured()) {
      ASSIGN_OR_RETURN(PairedBaseline baseline, workspaces.SetUp(*source, progress));
      gated.sides.baseline = baseline;
      gated.sides.partial |= workspaces.options.only.contains(source->name);
      ASSIGN_OR_RETURN(auto sampler, workspaces.SamplerOf(*source, std::move(baseline), progress));
      sampled.push_back({std::move(sampler), &gated.sides});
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
                   RunExperiment(sampled, judge, workspaces.options, progress));
  input.remarks.Add(remarks);
  return input;
}

}  // namespace noworse
