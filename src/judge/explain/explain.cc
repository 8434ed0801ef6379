#include "judge/explain/explain.h"

#include <cmath>
#include <map>

#include "base/memory.h"
#include "base/text.h"
#include "judge/compare/faults.h"
#include "judge/explain/benchmark_tree.h"
#include "judge/explain/change_list.h"
#include "judge/explain/excerpts.h"
#include "judge/explain/findings.h"
#include "judge/explain/locations.h"
#include "judge/explain/overview.h"
#include "judge/explain/remarks.h"
#include "judge/explain/shortlist.h"
#include "judge/explain/stories.h"
#include "judge/explain/work_story.h"
#include "model/coverage.h"
#include "model/units.h"

namespace noworse {
namespace {

std::vector<RuleSummary> SummarizeRules(const Judgement& judgement, const Shortlist& shortlist) {
  std::vector<RuleSummary> summaries;
  summaries.reserve(judgement.resolution.applications.size());
  for (const auto& [rule, source, may_be_empty] : judgement.resolution.applications) {
    summaries.push_back({.id = rule->id,
                         .source = source,
                         .limit = LimitsText(*rule),
                         .file = rule->place.file,
                         .line = rule->place.line});
  }
  for (const CheckResult& result : judgement.violations.results)
    summaries[result.check->application].checked += result.checked;
  // That there is nothing to object to is a check too.
  for (size_t i = 0; i < summaries.size(); ++i) {
    if (judgement.resolution.applications[i].may_be_empty)
      summaries[i].checked = std::max<size_t>(summaries[i].checked, 1);
  }
  for (const Outcome& outcome : judgement.decision.outcomes) {
    RuleSummary& summary = summaries[outcome.check->application];
    if (outcome.status == Status::kFail) ++summary.failed;
    if (outcome.status == Status::kWarn) ++summary.warned;
    if (outcome.status == Status::kInconclusive) ++summary.inconclusive;
    if (outcome.status == Status::kWaived) ++summary.waived;
  }
  for (const auto& [application, rows] : shortlist.CountLeftOut())
    summaries[application].unlisted = rows;
  return summaries;
}

// Offers the changes that no rule objects to.
void OfferChanges(const Judgement& judgement, ChangeList& list) {
  std::map<const MetricTable*, std::vector<bool>> violations;
  const auto violations_of = [&](const Check& check) -> std::vector<bool>& {
    return violations.try_emplace(check.table.get(), check.comparison->size()).first->second;
  };
  for (const Outcome& outcome : judgement.decision.outcomes)
    violations_of(*outcome.check)[outcome.violation->item] = true;
  for (const Check& check : judgement.resolution.checks) {
    if (check.only_membership) continue;
    const std::vector<bool>& violates = violations_of(check);
    check.ForEachChange(list.wants_all(), [&](const SeriesChange& change) {
      const bool one_sided = change.change == Change::kAdded || change.change == Change::kRemoved;
      const bool left_out = one_sided ? check.SeverityOfMembership(change.item) != Severity::kIgnore
                                      : check.Ignores(change.item, change.values);
      if (!left_out && !violates[change.item]) list.Offer(check, check.rule->id, change);
    });
  }
}

// A finding with no place of its own takes that of its first cause in the project.
void AddCauses(const Selection& selection, Item item, const SourceFiles& files, bool with_pictures,
               Finding& finding) {
  const auto breakdowns =
      finding.change == Change::kRegressed ? BreakdownsOf(selection, item) : std::nullopt;
  if (!breakdowns) return;
  std::vector<Charge> charges;
  for (Blame& blame : BlameFor(*breakdowns, files)) {
    if (finding.file.empty())
      std::tie(finding.file, finding.line) = std::tie(blame.cause.file, blame.cause.line);
    finding.causes.push_back(std::move(blame.cause));
    charges.push_back(std::move(blame.charge));
  }
  if (!with_pictures || charges.empty()) return;
  finding.excerpts = ExcerptsOf(charges, files);
  if (!selection.table->is_profile())
    finding.tree = CallTreeOf(breakdowns->current, breakdowns->baseline, files);
}

// `budget` is how many more lines the report may quote.
void QuoteLocations(const Check& check, const SourceFiles& files, size_t& budget,
                    Finding& finding) {
  const Run& run = (check.parts ? *check.parts : check).comparison->current();
  if (finding.locations.empty() || !run.project) return;
  finding.excerpts = ExcerptsOf(finding.locations, run.project->root, files, budget);
  for (const Excerpt& each : finding.excerpts) budget -= std::min(budget, each.lines.size());
}

void AddCoverage(const Judgement& judgement, const std::string& testbed, Report& report) {
  for (const Check& check : judgement.resolution.checks) {
    const std::string& metric = check.table->metric().name;
    if (check.rule->aggregate != Aggregate::kPooled || !check.parts || WeightOf(metric).empty() ||
        check.items.empty())
      continue;
    const Values values = check.table->At(check.items[0]);
    CoverageTotal total = {check.comparison->sides().source,
                           testbed,
                           metric,
                           check.rule->changed,
                           std::nullopt,
                           values.current};
    if (std::isfinite(values.baseline) && !total.of_change) total.baseline = values.baseline;
    const auto is_same = [&](const CoverageTotal& other) {
      return std::tie(other.source, other.metric, other.of_change) ==
             std::tie(total.source, total.metric, total.of_change);
    };
    if (std::isfinite(total.current) && std::ranges::none_of(report.coverage, is_same))
      report.coverage.push_back(std::move(total));
  }
}

// A finding lands on the first of its lines, and a linter's takes that line's message.
void AddLocations(const Outcome& outcome, const SourceFiles& files, Finding& finding) {
  if (outcome.violation->type != Violation::Type::kPastLimit) return;
  const Check& check = *outcome.check;
  if (finding.causes.empty()) finding.causes = PartsBehind(check);
  finding.locations = LocationsOf(check, outcome.violation->item, files);
  if (finding.locations.empty()) return;
  const Location& first = finding.locations[0];
  std::tie(finding.file, finding.line) = std::tie(first.file, first.line);
  if (check.table->counts_findings()) finding.message += Cat(" ", first.message);
}

void NoteFailureAtBase(const Outcome& outcome, const BaseFailures& failures, Finding& finding) {
  const auto found = failures.values.find(&outcome);
  if (found == failures.values.end()) return;
  finding.fails_at_base = true;
  finding.note +=
      Cat(finding.note.empty() ? "" : "; ", failures.base, " already fails this rule",
          IsAbsent(found->second) ? "" : Cat(", at ", FormatValue(found->second, finding.unit)));
}

// The findings are in the order of the shortlist, so the worst get the pictures.
void AddOutcomes(const Judgement& judgement, const Shortlist& shortlist,
                 const ExplainOptions& options, Report& report) {
  // Growing would copy them all, so there is room for the changes that are listed too.
  ReserveLarge(report.findings, 2 * shortlist.outcomes().size());
  constexpr size_t kMostPictures = 100;
  size_t pictures = options.pictures ? kMostPictures : 0;
  constexpr size_t kMostQuotedLines = 20'000;
  size_t quoted_lines = options.pictures ? kMostQuotedLines : 0;
  for (const Outcome* listed : shortlist.outcomes()) {
    const Outcome& outcome = *listed;
    Finding& finding = report.findings.emplace_back(
        FindingOf(outcome, judgement.violations.tests.AlphaFor(*outcome.check)));
    if (!outcome.violation->evidence.doubt)
      AddCauses(*outcome.check, outcome.violation->item, options.files, pictures > 0, finding);
    if (!finding.tree.empty() || !finding.excerpts.empty()) --pictures;
    AddLocations(outcome, options.files, finding);
    if (quoted_lines > 0) QuoteLocations(*outcome.check, options.files, quoted_lines, finding);
    NoteFailureAtBase(outcome, options.base_failures, finding);
  }
}

bool IsMoreComplex(const Finding& finding) {
  return finding.metric == "complexity" && finding.current > finding.baseline;
}

void NoteHotFunctions(Report& report) {
  constexpr double kLeastHeat = 5;
  for (const HotSpot& spot : report.hot_spots) {
    const double heat = spot.total.value_or(spot.self);
    if (heat < kLeastHeat) continue;
    for (Finding& finding : report.findings) {
      if (finding.name != spot.name || finding.source != spot.source ||
          finding.current != spot.complexity || !IsMoreComplex(finding))
        continue;
      finding.note += Cat(finding.note.empty() ? "" : "; ", InCode(spot.name),
                          " is hot too: it takes ", RoundedPercent(heat), " of the profile",
                          heat > spot.self ? ", with its callees" : "");
    }
  }
}

void AddChanges(ChangeList list, const TestCount& tests, const Shortlist& shortlist,
                const SourceFiles& files, Report& report) {
  const auto [entries, omitted] = std::move(list).Finish();
  ReserveLarge(report.findings, report.findings.size() + entries.size());
  for (const ChangeList::Entry& entry : entries) {
    if (shortlist.LeavesOut(*entry.selection->comparison, entry.item)) continue;
    report.findings.push_back(
        FindingOf(entry, tests.AlphaFor(*entry.selection), !report.inputs.empty()));
    AddCauses(*entry.selection, entry.item, files, /*with_pictures=*/false, report.findings.back());
  }
  report.omitted_findings = omitted;
}

std::vector<Measurement> MeasurementsOf(const Judgement& judgement, const std::string& testbed) {
  std::vector<Measurement> all;
  for (const Check& check : judgement.resolution.checks) {
    if (check.only_membership || check.under || check.rule->changed || check.rule->was_covered)
      continue;
    const Metric& metric = check.table->metric();
    check.items.ForEach([&](Item item) {
      const double value = check.table->At(item).current;
      if (!std::isfinite(value)) return;
      all.push_back({check.comparison->sides().source, testbed, Describe((*check.comparison)[item]),
                     metric.name, metric.unit, value});
    });
  }
  return all;
}

bool IsOfBenchmarks(const Selection& selection) {
  const Metric& metric = selection.table->metric();
  return metric.policy().is_workload || (metric.noisy && metric.kind != Kind::kProfile);
}

// Nobody reads a table of more rows than this, so then the largest changes stand for it.
bool IsForSideBySide(std::span<const Selection> selections, const ExplainOptions& options) {
  constexpr size_t kMostRows = 5000;
  return !options.inputs.empty() && !selections.empty() &&
         (options.all || selections[0].items.size() <= kMostRows) &&
         (options.inputs.size() > 2 || std::ranges::any_of(selections, IsOfBenchmarks));
}

Report Finished(Report report, const ExplainOptions& options) {
  for (Finding& finding : report.findings) finding.testbed = options.testbed;
  for (RuleSummary& rule : report.rules) rule.testbed = options.testbed;
  for (SourceSummary& source : report.sources) {
    source.testbed = options.testbed;
    source.is_new = options.new_sources.contains(source.name);
  }
  Conclude(report);
  return report;
}

}  // namespace

Report Explain(const Judgement& judgement, const ExplainOptions& options) {
  const Decision& decision = judgement.decision;
  const Shortlist shortlist(decision.outcomes, options.only_worst);
  Report report = {.warnings = judgement.resolution.warnings,
                   .rules = SummarizeRules(judgement, shortlist)};
  for (const auto& problem : judgement.resolution.problems) report.errors.push_back(problem.text);
  report.errors_if_in_every_shard = judgement.resolution.lacks;
  std::ranges::copy(decision.errors, std::back_inserter(report.errors));
  std::ranges::copy(decision.unjudged, std::back_inserter(report.errors));
  std::ranges::copy(decision.warnings, std::back_inserter(report.warnings));
  AddOutcomes(judgement, shortlist, options, report);
  TellStories(judgement, shortlist.outcomes(), options.files, report.findings);
  RemarkOnChecks(judgement, report);
  AddCoverage(judgement, options.testbed, report);
  if (options.measurements) report.measurements = MeasurementsOf(judgement, options.testbed);
  ChangeList list(options.all);
  OfferChanges(judgement, list);
  AddChanges(std::move(list), judgement.violations.tests, shortlist, options.files, report);
  const bool has_complex = std::ranges::any_of(report.findings, IsMoreComplex);
  for (const ComparedSource& source : judgement.sources) {
    if (source.only_joined) continue;
    AddOverview(*source.comparison, decision.outcomes, options.pictures, report);
    if (!options.pictures && !has_complex) continue;
    for (const ComparedSource& other : judgement.sources) {
      if (AddHotSpots(*source.comparison, *other.comparison, report)) break;
    }
  }
  NoteHotFunctions(report);
  return Finished(std::move(report), options);
}

Report ExplainChanges(const Comparison& comparison, std::span<const Selection> selections,
                      const ExplainOptions& options) {
  Report report = {.gated = false};
  if (IsForSideBySide(selections, options)) {
    report.inputs = options.inputs;
    report.of_benchmarks = std::ranges::any_of(selections, IsOfBenchmarks);
  }
  ChangeList list(options.all || !report.inputs.empty());
  for (const Selection& selection : selections) {
    // With nothing gated, a series that cannot be compared lets nothing pass, so it only warns.
    const Faults faults = FindFaults(*selection.table, selection.items);
    for (const std::string& fault : faults.errors) AddOnce(report.warnings, fault);
    for (const std::string& fault : faults.warnings) AddOnce(report.warnings, fault);
    selection.ForEachChange(list.wants_all(),
                            [&](const SeriesChange& change) { list.Offer(selection, "", change); });
  }
  AddChanges(std::move(list), CountTests(selections), Shortlist({}, false), options.files, report);
  AddOverview(comparison, {}, options.pictures, report);
  return Finished(std::move(report), options);
}

}  // namespace noworse
