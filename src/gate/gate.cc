#include "gate/gate.h"

#include <algorithm>

#include "base/text.h"
#include "gate/base_failures.h"
#include "gate/locate.h"
#include "gate/next_steps.h"
#include "gate/waiver_flags.h"
#include "git/event.h"
#include "io/files.h"
#include "weakening/weakening.h"

namespace noworse {
namespace {

bool LacksBaselineFor(const Rule& rule, const GatedSource& gated) {
  return rule.AppliesTo(gated.source->name) && rule.NeedsBaseline() &&
         (rule.against ? gated.against.at(*rule.against) : gated.sides.baseline).empty();
}

}  // namespace

absl::StatusOr<Gate> Gate::Open(const GateOptions& options) {
  ASSIGN_OR_RETURN(auto project, Project::Open(options.project));
  Gate gate(options, std::move(project));
  const Config& config = gate.config();
  ASSIGN_OR_RETURN(const std::vector<const Source*> selected, config.Select(options.sources));
  const auto is_gated = [&](const Source* source) { return config.HasRuleFor(source->name); };
  if (std::ranges::none_of(selected, is_gated)) {
    return Error("%s: no rule applies, so nothing could fail; add `rules`, or `include` a pack",
                 config.path);
  }
  if (!options.allow_missing_baseline.empty()) {
    ASSIGN_OR_RETURN(gate.may_lack_baseline_, config.Select(options.allow_missing_baseline));
  }
  ASSIGN_OR_RETURN(gate.waivers_, WithWaiverFlags(config, options.waive, options.reason));
  gate.scope_ = ScopeOfChange(gate.project(), selected);
  gate.sources_ = config.WithJoined(gate.scope_.needed);
  return gate;
}

bool Gate::IsSelected(const Source& source) const {
  return std::ranges::count(scope_.needed, &source) > 0;
}

bool Gate::MayLackBaseline(const Source& source) const {
  return std::ranges::count(may_lack_baseline_, &source) > 0 || project_->IsNewSinceBase(source);
}

// Whether baselines are missing, but only at refs whose rules file did not have the source yet.
bool Gate::LacksOnlyWhatPredatesIt(const GatedSource& gated) const {
  bool lacks = false;
  for (const Rule& rule : config().rules) {
    if (!LacksBaselineFor(rule, gated)) continue;
    if (!rule.against || !project_->IsNewSince(*gated.source, *rule.against)) return false;
    lacks = true;
  }
  return lacks;
}

absl::StatusOr<GatedSource> Gate::Prepare(const Source& source) const {
  GatedSource gated = {&source,
                       {.source = source.name,
                        .rename = source.rename,
                        .partial = options_.input.partial,
                        .max_distance = source.baselines.max_distance}};
  for (const Rule& rule : config().rules) {
    if (!IsSelected(source) || !rule.against || !rule.AppliesTo(source.name) ||
        gated.against.contains(*rule.against))
      continue;
    ASSIGN_OR_RETURN(gated.against[*rule.against], project_->LoadAgainst(source, *rule.against));
  }
  return gated;
}

absl::StatusOr<GatedSource> Gate::LoadBaselines(const Source& source) const {
  ASSIGN_OR_RETURN(Baseline baseline, project_->LoadBaseline(source));
  for (const std::string& range : options_.waived) {
    if (!baseline.outdated_by.empty()) break;
    ASSIGN_OR_RETURN(baseline.outdated_by, FindOutdating(*project_, source, baseline, range));
  }
  ASSIGN_OR_RETURN(GatedSource gated, Prepare(source));
  gated.sides.baseline = std::move(baseline);
  return gated;
}

std::vector<GatedSource> Gate::LoadStored(Progress& progress,
                                          std::vector<std::string>& errors) const {
  std::vector<absl::StatusOr<std::vector<RunPtr>>> current(sources_.size());
  std::vector<absl::StatusOr<GatedSource>> stored(sources_.size());
  ParallelFor(2 * sources_.size(), options_.input.jobs, [&](size_t task) {
    const Source& source = *sources_[task / 2];
    if (task % 2 == 0)
      current[task / 2] = ReadSource(source, config().folder, options_.input, &progress);
    if (task % 2 == 1) stored[task / 2] = LoadBaselines(source);
  });
  std::vector<GatedSource> loaded;
  for (size_t i = 0; i < sources_.size(); ++i) {
    for (const absl::Status& status : {current[i].status(), stored[i].status()}) {
      if (!status.ok()) AddOnce(errors, Message(status));
    }
    if (current[i].ok() && stored[i].ok())
      loaded.emplace_back(*std::move(stored[i])).sides.current = *std::move(current[i]);
  }
  return loaded;
}

absl::StatusOr<Judgement> Gate::Judge(std::span<const GatedSource> gated,
                                      ChangeScope change) const {
  if (project_->base()) change.base = project_->base();
  const Lazy<decltype(ComparedSource::change)> lines;
  const auto find_lines = [&]() -> decltype(ComparedSource::change) {
    ASSIGN_OR_RETURN(ChangedLines found, ChangedLinesOf(project_->repository(), change));
    return std::make_shared<const ChangedLines>(std::move(found));
  };
  std::vector<ComparedSource> compared;
  for (const GatedSource& each : gated) {
    ComparedSource& source = compared.emplace_back();
    source.only_joined = !IsSelected(*each.source);
    if (each.source->has_changed_rule) source.change = lines.Get(find_lines);
    source.may_lack_baseline =
        ((each.sides.baseline.empty() || !each.against.empty()) && MayLackBaseline(*each.source)) ||
        (!source.only_joined && LacksOnlyWhatPredatesIt(each));
    ASSIGN_OR_RETURN(source.comparison, Comparison::Make(each.sides, options_.input.jobs));
    for (const auto& [against, baseline] : each.against) {
      Sides sides = each.sides;
      sides.baseline = baseline;
      sides.paired = false;
      sides.pairs = nullptr;
      ASSIGN_OR_RETURN(source.against[against], Comparison::Make(sides, options_.input.jobs));
    }
  }
  return Judgement(config().rules, std::move(compared), {waivers_, TodayInUtc()},
                   {.other_sources = !options_.sources.empty() || !scope_.skipped.empty() ||
                                     gated.size() < sources_.size(),
                    .skipped_sources = !scope_.skipped.empty(),
                    .has_testbed = !options_.project.testbed.empty()});
}

void Gate::RemarkOnScope(Report& report) const {
  if (project_->base()) report.base = project_->base()->commit;
  if (!project_->base() && options_.project.event == EventUse::kAlways &&
      HasGitHubEvent(config().folder)) {
    report.alerts.emplace_back(
        "this checkout has no git repository, so there is no base, and the rules and baselines "
        "that "
        "the change loosens are not listed; install git before the checkout step");
  }
  for (const Source* source : scope_.skipped) report.skipped_sources.push_back(source->name);
  if (!scope_.skipped.empty()) report.notes.push_back(NoteOnSkipped(scope_));
  report.warnings.insert(report.warnings.end(), scope_.warnings.begin(), scope_.warnings.end());
}

void Gate::RemarkOnRules(const GatedSource& gated, Report& report) const {
  const Source& source = *gated.source;
  const auto lacks_baseline = [&](const Rule& rule) { return LacksBaselineFor(rule, gated); };
  if (LacksOnlyWhatPredatesIt(gated)) {
    report.notes.push_back(Cat(source.name,
                               ": this source is newer than what `against` names, "
                               "so it has no baseline there and those rules were not applied"));
  } else if (std::ranges::any_of(config().rules, lacks_baseline) && MayLackBaseline(source)) {
    const bool is_new = project_->IsNewSinceBase(source);
    (is_new ? report.notes : report.alerts)
        .push_back(Cat(source.name, is_new ? ": this new source has" : ": there is",
                       " no baseline yet, so the rules that need one were not applied"));
  }
  if (!config().HasRuleFor(source.name))
    report.notes.push_back(Cat(source.name, ": no rule gates this source"));
}

absl::StatusOr<Report> Gate::ReportOn(std::span<const GatedSource> gated, ExplainOptions options,
                                      const std::vector<std::string>& errors,
                                      ChangeScope change) const {
  ASSIGN_OR_RETURN(const Judgement judgement, Judge(gated, change));
  if (project_->base()) change.base = project_->base();
  options.files = SourceFilesOf(project_->repository(), change);
  options.files.find = std::bind_front(FindNamedFile, config().folder);
  options.testbed = options_.project.testbed;
  Report report = Explain(judgement, options);
  report.errors.insert(report.errors.begin(), errors.begin(), errors.end());
  for (const GatedSource& each : gated) {
    if (IsSelected(*each.source)) RemarkOnRules(each, report);
  }
  RemarkOnScope(report);
  ListWeakenings(*project_, scope_.needed, options_.input.jobs, report);
  std::vector<GatedSource> unedited(gated.begin(), gated.end());
  bool is_edited = false;
  for (GatedSource& each : unedited) {
    if (each.sides.paired || !report.errors.empty()) continue;
    if (std::optional<Baseline> baseline = LoadUneditedBaseline(*project_, *each.source, report)) {
      each.sides.baseline = *std::move(baseline);
      is_edited = true;
    }
  }
  if (is_edited) {
    ASSIGN_OR_RETURN(const Judgement by_unedited, Judge(unedited, change));
    ListHiddenFailures(judgement.decision, by_unedited.decision, report);
  }
  MarkBaseFailures(*this, unedited, judgement.decision, report);
  LocateFiles(gated, config().folder, report);
  const auto is_paired = [](const GatedSource& each) { return each.sides.paired; };
  AddNextSteps(*this, std::ranges::none_of(gated, is_paired), report);
  return report;
}

}  // namespace noworse
