#include "gate/gate.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "gate/locate.h"
#include "gate/next_steps.h"
#include "gate/waiver_flags.h"
#include "git/event.h"
#include "io/checksum.h"
#include "io/files.h"
#include "model/shard_reports.h"
#include "project/vanishing.h"
#include "sources/described.h"
#include "weakening/weakening.h"

namespace noworse {
namespace {

bool LacksBaselineFor(const Rule& rule, const GatedSource& gated) {
  return rule.AppliesTo(gated.source->name) && rule.NeedsBaseline() &&
         (rule.against ? gated.against.at(*rule.against).empty() : gated.sides.records().empty());
}

void TakeShare(const Share& share, Sides& sides, GateInput& input) {
  if (share.shard.is_whole()) return;
  if (!input.shard.empty() && input.shard != share.shard.Text())
    AddOnce(input.remarks.errors, "the sources were measured with different values of --shard");
  input.shard = share.shard.Text();
  sides.share = share;
}

// Shards cover a suite only if they dealt out the same benchmarks, of the same code.
std::string ChecksumOfSuite(const Config& config, const std::vector<GatedSource>& sources) {
  std::string text;
  for (const GatedSource& gated : sources) text += Cat(gated.sides.share.suite, "\n");
  const WorkingTree tree(WorkingTree::GitOf(config.folder), config.folder);
  const PathGlobs outputs = DescribedFiles::OutputsOf(config, tree);
  for (const auto& [path, content] : tree.state().edits) {
    if (tree.Tracks(path) && !outputs.Covers(path)) text += Cat(path, "\n", content, "\n");
  }
  return absl::StrFormat("%08x", Crc32(text));
}

std::vector<std::string> AlertsOn(const BaseFailures& failures) {
  std::set<std::string_view> rules;
  for (const auto& [outcome, value] : failures.values) rules.insert(outcome->check->rule->id);
  if (rules.empty()) return {};
  return {Cat(failures.base, " already fails ", Join(rules, ", "))};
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

bool Gate::IsAllowedToLackBaseline(const Source& source) const {
  return std::ranges::count(may_lack_baseline_, &source) > 0;
}

bool Gate::MayLackBaseline(const Source& source) const {
  return IsAllowedToLackBaseline(source) || project_->IsNewSinceBase(source);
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
  GatedSource gated = {
      &source, {.source = source.name, .rename = source.rename, .partial = options_.input.partial}};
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

Supply Gate::MakeSupply() const {
  const absl::StatusOr<Config>& own = project_->working_config();
  return Supply({config(), own.ok() ? &*own : nullptr, project_->repository(), project_->base()},
                options_.input);
}

GateInput Gate::LoadStored(const Supply& supply, Progress& progress) const {
  std::vector<absl::StatusOr<std::vector<RunPtr>>> current(sources_.size());
  std::vector<absl::StatusOr<GatedSource>> stored(sources_.size());
  ParallelFor(2 * sources_.size(), options_.input.jobs, [&](size_t task) {
    const Source& source = *sources_[task / 2];
    if (task == 1) supply.LookAtTree();
    if (task % 2 == 0) {
      current[task / 2] = supply.RunsOf(source, &progress);
    } else {
      stored[task / 2] = LoadBaselines(source);
    }
  });
  GateInput loaded = {.remarks = {.warnings = supply.warnings()}};
  for (size_t i = 0; i < sources_.size(); ++i) {
    const bool has_both = current[i].ok() && stored[i].ok();
    if (has_both) TakeShare(current[i]->front()->share, stored[i]->sides, loaded);
    if (has_both && !options_.input.partial && current[i]->front()->extent != Extent::kShard) {
      absl::Status whole = CheckHasAllNames(*sources_[i], *current[i]->front());
      whole.Update(
          CheckFindingsMayVanish(*project_, *sources_[i], stored[i]->sides.records(), *current[i]));
      if (!whole.ok()) current[i] = whole;
    }
    for (const absl::Status& status : {current[i].status(), stored[i].status()}) {
      if (!status.ok()) AddOnce(loaded.remarks.errors, Message(status));
    }
    if (current[i].ok() && stored[i].ok())
      loaded.sources.emplace_back(*std::move(stored[i])).sides.current = *std::move(current[i]);
  }
  return loaded;
}

ChangeScope Gate::ScopeOf(const GateInput& input) const {
  ChangeScope change = input.change;
  if (project_->base()) change.base = project_->base();
  return change;
}

absl::StatusOr<ComparedSource> Gate::Compare(const GatedSource& gated,
                                             const CoverageContext& context,
                                             const std::string& commit) const {
  const int jobs = options_.input.jobs;
  ComparedSource source = {.only_joined = !IsSelected(*gated.source)};
  source.may_lack_baseline = ((gated.sides.records().empty() || !gated.against.empty()) &&
                              MayLackBaseline(*gated.source)) ||
                             (!source.only_joined && LacksOnlyWhatPredatesIt(gated));
  const auto compare = [&](Sides sides) -> absl::StatusOr<ComparisonPtr> {
    if (!sides.records().empty()) {
      const Record& record = sides.records().back();
      sides.renamed_files =
          project_->RenamesSince(*gated.source, record, *sides.current.back(), commit);
      sides.changes = project_->ChangesSince(*gated.source, record, commit);
    }
    RETURN_IF_ERROR(AddUnreportedFiles(context, sides));
    return Comparison::Make(std::move(sides), jobs);
  };
  ASSIGN_OR_RETURN(source.comparison, compare(gated.sides));
  if (gated.pairs && !gated.pairs->records().empty()) {
    ASSIGN_OR_RETURN(source.pairs, Comparison::Make(*gated.pairs, jobs));
  }
  for (const auto& [against, baseline] : gated.against) {
    Sides sides = gated.sides;
    sides.baseline = baseline;
    ASSIGN_OR_RETURN(source.against[against], compare(std::move(sides)));
  }
  return source;
}

absl::StatusOr<Judgement> Gate::Judge(const GateInput& input) const {
  const Lazy<decltype(ComparedSource::change)> lines;
  const auto find_lines = [&]() -> decltype(ComparedSource::change) {
    ASSIGN_OR_RETURN(ChangedLines found, ChangedLinesOf(project_->repository(), ScopeOf(input)));
    return std::make_shared<const ChangedLines>(std::move(found));
  };
  std::vector<RunPtr> reports;
  for (const GatedSource& gated : input.sources) {
    if (gated.sides.current.back()->HasKind(Kind::kCoverage))
      reports.push_back(gated.sides.current.back());
  }
  std::vector<ComparedSource> compared;
  for (const GatedSource& gated : input.sources) {
    const RunPtr& run = gated.sides.current.back();
    const bool is_coverage = run->HasKind(Kind::kCoverage);
    decltype(ComparedSource::change) change = Error("no rule needs the change");
    if (gated.source->has_changed_rule || is_coverage) change = lines.Get(find_lines);
    const CoverageContext context = {config(), *gated.source, change.ok() ? change->get() : nullptr,
                                     reports};
    ASSIGN_OR_RETURN(compared.emplace_back(), Compare(gated, context, input.change.current));
    ComparedSource& source = compared.back();
    source.change = change.ok() && is_coverage
                        ? std::make_shared<const ChangedLines>(
                              WithStatements(**change, source.comparison->current()))
                        : change;
  }
  return Judgement(config().rules, std::move(compared), {waivers_, TodayInUtc()},
                   {.other_sources = !options_.sources.empty() || !scope_.skipped.empty() ||
                                     input.sources.size() < sources_.size(),
                    .skipped_sources = !scope_.skipped.empty(),
                    .has_testbed = !options_.project.testbed.empty()});
}

// What the base commit measured, where that is known apart from the baseline proper.
std::vector<RunPtr> Gate::RunsOfBase(const Sides& sides) const {
  const Source& source = *config().FindSource(sides.source);
  if (!project_->base() || sides.stored() == nullptr || !source.baselines.branch.empty()) return {};
  for (const Record& record : sides.records()) {
    if (!record.accepted && record.commit == project_->base()->commit) return record.runs;
  }
  return HasFilesOfBase(*project_, source) ? sides.current : std::vector<RunPtr>();
}

void Gate::RemarkOnScope(Remarks& remarks) const {
  if (!project_->base() && options_.project.event == EventUse::kAlways &&
      HasGitHubEvent(config().folder)) {
    remarks.alerts.emplace_back(
        "this checkout has no git repository, so there is no base, and the rules and baselines "
        "that the change loosens are not listed; install git before the checkout step");
  }
  if (options_.input.assume_fresh)
    remarks.notes.emplace_back(
        "--assume-fresh: the files were judged as they are, whatever code they came from");
  if (!scope_.skipped.empty()) remarks.notes.push_back(NoteOnSkipped(scope_));
  remarks.Add({.warnings = scope_.warnings});
}

bool Gate::RemarkOnRules(const GatedSource& gated, Remarks& remarks) const {
  const Source& source = *gated.source;
  if (!config().HasRuleFor(source.name))
    remarks.notes.push_back(Cat(source.name, ": no rule gates this source"));
  if (LacksOnlyWhatPredatesIt(gated)) {
    remarks.notes.push_back(Cat(source.name,
                                ": this source is newer than what `against` names, "
                                "so it has no baseline there and those rules were not applied"));
    return true;
  }
  const auto lacks_baseline = [&](const Rule& rule) { return LacksBaselineFor(rule, gated); };
  if (std::ranges::none_of(config().rules, lacks_baseline) || !MayLackBaseline(source))
    return false;
  const bool is_new = project_->IsNewSinceBase(source);
  (is_new ? remarks.notes : remarks.alerts)
      .push_back(Cat(source.name, is_new ? ": this new source has" : ": there is",
                     " no baseline yet, so the rules that need one were not applied"));
  return is_new;
}

absl::StatusOr<Ruling> Gate::RuleOn(const GateInput& input, ExplainOptions options) const {
  ASSIGN_OR_RETURN(Judgement judgement, Judge(input));
  const bool is_whole = input.remarks.errors.empty() && !judgement.has_errors();
  ASSIGN_OR_RETURN(Weakenings weakenings,
                   FindWeakenings(*project_, scope_.needed, is_whole ? &judgement : nullptr,
                                  options_.input.jobs));
  options.base_failures = {
      project_->base() ? "the base" : "the baseline",
      FindBaseFailures(judgement, weakenings.by_unedited ? *weakenings.by_unedited : judgement,
                       std::bind_front(&Gate::RunsOfBase, this))};
  options.files = SourceFilesOf(project_->repository(), ScopeOf(input));
  options.files.find = std::bind_front(FindNamedFile, config().folder);
  options.testbed = options_.project.testbed;

  Remarks remarks;
  for (const GatedSource& gated : input.sources) {
    if (IsSelected(*gated.source) && RemarkOnRules(gated, remarks))
      options.new_sources.insert(gated.source->name);
  }
  RemarkOnScope(remarks);
  remarks.Add({.alerts = AlertsOn(options.base_failures), .warnings = weakenings.warnings});
  remarks.Add(input.remarks);

  Report report = Explain(judgement, options);
  if (project_->base()) report.base = project_->base()->commit;
  const auto has_place = [](const Finding& f) {
    return f.status != Status::kInfo && !f.file.empty();
  };
  if (!input.shard.empty() || std::ranges::any_of(report.findings, has_place))
    report.head = input.change.current.empty() ? project_->repository().Head().value_or("")
                                               : input.change.current;
  for (const Source* source : scope_.skipped) report.skipped_sources.push_back(source->name);
  if (!input.shard.empty()) {
    report.shard = input.shard;
    report.suite = ChecksumOfSuite(config(), input.sources);
    report.notes.push_back(NoteOnShard(input.shard));
  }
  report.policy_changes = std::move(weakenings.changes);
  AddRemarks(remarks, report);
  LocateFiles(input.sources, config().folder, report);
  const auto is_stored = [](const GatedSource& gated) { return gated.sides.stored() != nullptr; };
  AddNextSteps(*this, std::ranges::all_of(input.sources, is_stored), report);
  return Ruling{std::move(judgement), std::move(report)};
}

}  // namespace noworse
