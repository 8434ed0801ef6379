#include "experiment/settle.h"

#include "base/text.h"
#include "experiment/experiment.h"
#include "experiment/workspaces.h"

namespace noworse {
namespace {

// The noisy series that did not pass, by source. A rule with `against` is not about the base, and
// an aggregate is no benchmark.
std::map<std::string, Names> TimingsInDoubt(const Judgement& judgement) {
  std::map<std::string, Names> names;
  for (const Outcome& outcome : judgement.decision.outcomes) {
    const Check& check = *outcome.check;
    const Item item = outcome.violation->item;
    const bool is_timing =
        !check.table->is_profile() && check.weigh_noise && check.table->IsNoisy(item);
    if (outcome.status < Status::kWaived && is_timing && outcome.violation->limit != nullptr &&
        !check.rule->against && !check.parts)
      names[outcome.source()].emplace((*check.comparison)[item].name);
  }
  return names;
}

void WarnOfUnsettled(const Sides& pairs, Remarks& remarks) {
  const auto warn = [&](std::string_view why) {
    remarks.warnings.push_back(Cat(pairs.source, ": --settle leaves the history's verdict: ", why));
  };
  if (pairs.records().empty())
    return warn(Cat("the base could not be measured: ", pairs.paired()->failure));
  for (const RunPtr& run : pairs.current) {
    for (const Flaw& flaw : run->flaws) warn(Cat(run->rows.name(flaw.row), " ", flaw.cause));
  }
}

absl::Status MeasureInPairs(std::span<GatedSource* const> doubted, const Gate& gate,
                            const MeasureOptions& options, Progress& progress, GateInput& input) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Workspace> base,
                   WorkspaceOfBase(gate, options, "check --settle"));
  const std::unique_ptr<Workspace> current = Workspace::Working(gate.config());
  const Workspaces workspaces = {gate, *base, *current, options};
  std::vector<SampledSides> sampled;
  for (GatedSource* gated : doubted) {
    ASSIGN_OR_RETURN(PairedBaseline baseline, workspaces.SetUp(*gated->source, progress));
    gated->pairs =
        Sides{.source = gated->sides.source, .rename = gated->sides.rename, .partial = true};
    sampled.push_back({workspaces.SamplerOf(*gated->source, std::move(baseline)), &*gated->pairs});
  }
  ASSIGN_OR_RETURN(
      Remarks remarks,
      RunExperiment(sampled, [&] { return gate.Judge(input); }, options.budget, progress));
  for (const SampledSides& each : sampled) WarnOfUnsettled(*each.sides, remarks);
  remarks.checkouts = workspaces.Checkouts();
  input.remarks.Add(remarks);
  return absl::OkStatus();
}

}  // namespace

absl::Status Settle(const Gate& gate, MeasureOptions options, Progress& progress,
                    GateInput& input) {
  ASSIGN_OR_RETURN(const Judgement stored, gate.Judge(input));
  if (stored.has_errors()) return absl::OkStatus();
  options.only = TimingsInDoubt(stored);
  std::vector<GatedSource*> doubted;
  for (GatedSource& gated : input.sources) {
    if (!options.only.contains(gated.source->name)) continue;
    if (gated.source->CanBeMeasured()) {
      doubted.push_back(&gated);
    } else {
      input.remarks.warnings.push_back(Cat(
          gated.source->name, ": --settle cannot measure it, since it has no `run` or `measure`"));
    }
  }
  return doubted.empty() ? absl::OkStatus()
                         : MeasureInPairs(doubted, gate, options, progress, input);
}

}  // namespace noworse
