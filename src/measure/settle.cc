#include "measure/settle.h"

#include "base/text.h"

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

absl::Status AddPairs(const Subject& subject, const Tree& base, int jobs, Sides& stored) {
  stored.pairs = nullptr;
  if (!subject.baseline_status().ok()) return absl::OkStatus();
  Sides sides = {.source = stored.source, .rename = stored.rename, .partial = true};
  RETURN_IF_ERROR(FillSides(subject, BaselineAt(base), sides));
  ASSIGN_OR_RETURN(stored.pairs, Comparison::Make(std::move(sides), jobs));
  return absl::OkStatus();
}

void WarnOfUnmeasured(const GatedSource& gated, const Subject& subject, Remarks& remarks) {
  const auto warn = [&](std::string_view why) {
    remarks.warnings.push_back(
        Cat(gated.source->name, ": --settle leaves the history's verdict: ", why));
  };
  if (!gated.sides.pairs)
    return warn(Cat("the base could not be measured: ", Message(subject.baseline_status())));
  const Run& run = gated.sides.pairs->current();
  for (const Flaw& flaw : run.flaws) warn(Cat(run.rows.name(flaw.row), " ", flaw.cause));
}

}  // namespace

absl::StatusOr<Remarks> Settle(const Gate& gate, MeasureOptions options, Progress& progress,
                               std::vector<GatedSource>& gated) {
  ASSIGN_OR_RETURN(const Judgement stored, gate.Judge(gated));
  options.only = TimingsInDoubt(stored);
  std::vector<std::string> unmeasurable;
  std::vector<GatedSource*> doubted;
  for (GatedSource& each : gated) {
    if (!options.only.contains(each.source->name) || stored.has_errors()) continue;
    each.source->CanBeMeasured()
        ? doubted.push_back(&each)
        : unmeasurable.push_back(
              Cat(each.source->name,
                  ": --settle cannot measure it, since it has no `run` or `measure`"));
  }
  if (doubted.empty()) return Remarks{.warnings = unmeasurable};
  ASSIGN_OR_RETURN(const std::unique_ptr<Tree> base, TreeOfBase(gate, options, "check --settle"));
  const std::unique_ptr<Tree> current = Tree::Working(gate.config());
  std::vector<NamedSubject> subjects;
  for (const GatedSource* each : doubted) {
    ASSIGN_OR_RETURN(subjects.emplace_back(),
                     SubjectOf(*each->source, gate, *base, *current, options, progress));
  }
  const auto judge = [&]() -> absl::StatusOr<Judgement> {
    for (size_t i = 0; i < subjects.size(); ++i)
      RETURN_IF_ERROR(
          AddPairs(*subjects[i].subject, *base, gate.options().input.jobs, doubted[i]->sides));
    return gate.Judge(gated);
  };
  ASSIGN_OR_RETURN(Remarks remarks, MeasureUntilSettled(subjects, judge, options.budget, progress));
  for (size_t i = 0; i < subjects.size(); ++i)
    WarnOfUnmeasured(*doubted[i], *subjects[i].subject, remarks);
  remarks.warnings.insert(remarks.warnings.end(), unmeasurable.begin(), unmeasurable.end());
  remarks.checkouts = {base->folder()};
  return remarks;
}

}  // namespace noworse
