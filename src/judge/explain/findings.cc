#include "judge/explain/findings.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "judge/explain/notes.h"
#include "judge/explain/scatter.h"
#include "judge/explain/shortlist.h"
#include "model/symbol_name.h"
#include "model/units.h"
#include "stats/shares.h"
#include "stats/steps.h"

namespace noworse {
namespace {

std::vector<double> SamplesOver(const MetricTable& table, Runs runs, Item item) {
  std::vector<double> all;
  for (const AlignedRun& run : runs) {
    std::ranges::copy_if(table.SamplesIn(run, item), std::back_inserter(all),
                         [](double sample) { return std::isfinite(sample); });
  }
  std::ranges::sort(all);
  constexpr size_t kMostPlotted = 100;
  if (all.size() <= kMostPlotted) return all;
  std::vector<double> thinned(kMostPlotted);
  for (size_t i = 0; i < kMostPlotted; ++i)
    thinned[i] = all[i * (all.size() - 1) / (kMostPlotted - 1)];
  return thinned;
}

// A point for each run. The steps are found among the records' medians, as `history` finds them,
// and each stands at the first run of its record.
std::vector<HistoryPoint> HistoryOf(const MetricTable& table, Item item) {
  std::vector<HistoryPoint> points;
  std::vector<double> medians;
  std::vector<size_t> first_points;
  for (Runs rest = table.comparison().baseline_runs(); !rest.empty();) {
    const Runs record = rest.first(std::ranges::count(rest, rest[0].record, &AlignedRun::record));
    rest = rest.subspan(record.size());
    const double median = table.MedianOver(record, item);
    if (!std::isfinite(median)) continue;
    medians.push_back(median);
    first_points.push_back(points.size());
    for (const AlignedRun& run : record) {
      if (const double value = table.ValueIn(run, item); std::isfinite(value))
        points.push_back({run.label, value});
    }
  }
  for (const size_t step :
       table.is_share() ? stats::FindShareSteps(medians, 100) : stats::FindRelativeSteps(medians))
    points[first_points[step]].step = true;
  return points;
}

void AddPlots(const Selection& selection, Item item, Finding& finding) {
  const MetricTable& table = *selection.table;
  if (!table.IsNoisy(item)) return;
  const Comparison& comparison = *selection.comparison;
  const Runs window = selection.noise->Window(item);
  finding.baseline_samples = SamplesOver(table, window, item);
  finding.samples = SamplesOver(table, comparison.current_runs(), item);
  if (comparison.baseline_run_count() > 1 && !comparison.paired())
    finding.history = HistoryOf(table, item);
}

// A finding with the series' identity and figures.
Finding Sketch(const Selection& selection, std::string_view rule, Item item, const Values& values) {
  const Comparison& comparison = *selection.comparison;
  const Identity identity = comparison[item];
  Finding finding = {.change = ChangeOf(values, selection.better),
                     .rule = std::string(rule),
                     .source = comparison.sides().source,
                     .name = std::string(identity.name),
                     .group = std::string(identity.group),
                     .variant = std::string(identity.variant),
                     .metric = selection.table->metric().name,
                     .unit = selection.table->metric().unit,
                     .better = selection.better,
                     .direction_assumed = selection.direction_assumed};
  if (comparison.CurrentRow(item) != kNoRow) {
    finding.file = comparison.current().rows.file(item);
    finding.line = comparison.current().rows.line(item);
  }
  if (!IsAbsent(values.baseline)) finding.baseline = values.baseline;
  if (!IsAbsent(values.current)) finding.current = values.current;
  if (!finding.current) finding.change = Change::kRemoved;
  if (!finding.baseline) finding.change = Change::kAdded;
  if (finding.change == Change::kUnchanged) {
    finding.change_percent = 0;
  } else if (finding.baseline && finding.current && values.baseline != 0) {
    finding.change_percent = 100 * values.gain() / std::abs(values.baseline);
  }
  if (comparison.renamed().Contains(item)) {
    const Identity old = comparison.baseline().rows[comparison.BaselineRow(item)];
    finding.renamed_from = Describe({old.name, old.group == identity.group ? "" : old.group,
                                     old.variant == identity.variant ? "" : old.variant});
  }
  if (selection.weigh_noise && selection.noise->Covers(item))
    finding.interval = selection.noise->IntervalOf(item);
  AddPlots(selection, item, finding);
  return finding;
}

void AddNote(Finding& finding, std::string_view note) {
  if (!note.empty()) finding.note += Cat(finding.note.empty() ? "" : "; ", note);
}

void NoteMissingSymbol(const MetricTable& table, Item item, Finding& finding) {
  if (!table.is_profile() || !finding.baseline || !finding.current) return;
  if (!table.InBaseline(item))
    AddNote(finding,
            *finding.baseline > 0 ? "it was below the report's limit" : "new to the profile");
  if (!table.InCurrent(item))
    AddNote(finding,
            *finding.current > 0 ? "now below the report's limit" : "gone from the profile");
}

std::string PointsInBrackets(double points) {
  return std::abs(points) >= 0.005 ? absl::StrFormat(" (%+.2fpt)", points) : "";
}

std::string PercentInBrackets(double percent) {
  return std::abs(percent) >= 0.05 ? absl::StrFormat(" (%+.1f%%)", percent) : "";
}

// "complexity of f rose from 20 to 23 (+15%)", with no full stop.
std::string WhatHappened(const Finding& finding, const MetricTable& table) {
  const std::string thing = Describe({table.is_profile() ? BriefSymbol(finding.name) : finding.name,
                                      finding.group, finding.variant});
  const auto shown = [&](double value) { return FormatValue(value, finding.unit); };
  if (!finding.current) return Cat(thing, " was removed");
  if (!finding.baseline && table.comparison().has_baseline())
    return Cat(thing, " is new, with ", finding.metric, " ", shown(*finding.current));
  const std::string subject = Cat(finding.metric, table.is_share() ? " share of " : " of ", thing);
  if (!finding.baseline || finding.change_percent == 0)
    return Cat(subject, " is ", shown(*finding.current));
  const std::string change = table.is_share()
                                 ? PointsInBrackets(*finding.current - *finding.baseline)
                                 : PercentInBrackets(finding.change_percent.value_or(0));
  if (table.is_share() && change.empty())
    return Cat(subject, " is still about ", shown(*finding.current));
  const bool look_alike = shown(*finding.baseline) == shown(*finding.current);
  return Cat(subject, *finding.current > *finding.baseline ? " rose from " : " fell from ",
             look_alike ? FormatExact(*finding.baseline) : shown(*finding.baseline), " to ",
             look_alike ? FormatExact(*finding.current) : shown(*finding.current), change);
}

// `is_sure`: the change was found to be one. If it was not, no smaller change is said to be enough.
std::optional<Noise> NoiseOf(const Evidence& evidence, const MetricTable& table, double alpha,
                             bool is_sure) {
  std::optional<Noise> noise = evidence.noise;
  if (!noise) return noise;
  const double unit = table.is_share() ? 1 : 100 / std::abs(evidence.baseline);
  if (evidence.sure_from)
    noise->detectable = unit * std::abs(evidence.sure_from(alpha) - evidence.baseline);
  if (noise->detectable && (!std::isfinite(*noise->detectable) ||
                            (!is_sure && *noise->detectable <= unit * std::abs(evidence.gain()))))
    noise->detectable.reset();
  return noise;
}

std::string WhatWouldSettle(const MetricTable& table, const Evidence& evidence,
                            const Finding& finding) {
  if (evidence.HasDoubt<doubts::SameWork>())
    return "build both sides with -falign-functions=64, which steadies it, or gate instructions";
  if (evidence.basis == Basis::kPairs) return "give it a longer --budget";
  if (table.is_profile()) return "record more samples, or more runs of history";
  constexpr size_t kEnoughHistory = 10;
  if (finding.noise && finding.noise->baseline_runs < kEnoughHistory)
    return "record more runs of history, or measure in pairs with `noworse check --settle`";
  return "measure in pairs with `noworse check --settle`";
}

// The threshold as a value that really passes: a whole number for a metric in whole numbers.
std::string RemedyFor(const Finding& finding, const Limit& limit) {
  const auto whole = [](double value) { return value == std::floor(value); };
  double threshold = *finding.threshold;
  if (finding.unit.empty() && whole(*finding.current) && whole(finding.baseline.value_or(0))) {
    constexpr double kRounding = 1e-9;
    threshold = limit.rising ? std::floor(threshold + kRounding) : std::ceil(threshold - kRounding);
  }
  return Cat(threshold == finding.baseline ? "bring it back to "
             : limit.rising                ? "bring it down to "
                                           : "bring it up to ",
             FormatValue(threshold, finding.unit));
}

void DescribePastLimit(const Outcome& outcome, Finding& finding) {
  const MetricTable& table = *outcome.check->table;
  const Violation& violation = *outcome.violation;
  const NamedLimit& limit = *violation.limit;
  const std::string happened = WhatHappened(finding, table);
  finding.limit = limit.text;
  finding.direction_assumed &= limit.type == Limit::Type::kRegression;
  finding.threshold = limit.Threshold(violation.evidence.baseline);
  finding.rank = RankOf(outcome);
  NoteMissingSymbol(table, violation.item, finding);
  if (violation.type == Violation::Type::kUnacceptedGain) {
    finding.message = Cat(happened, ", a gain that the tight ratchet wants kept.");
    finding.remedy = "keep the gain with `noworse accept --improved`";
    return;
  }
  const bool crossed = limit.IsCrossed(violation.evidence);
  finding.message =
      Cat(happened, crossed ? ", past the limit of " : ", not yet clear of the limit of ",
          limit.text, ".");
  if (outcome.found <= Status::kWarn) finding.remedy = RemedyFor(finding, limit);
  if (outcome.found == Status::kInconclusive && violation.evidence.p_value)
    finding.remedy = outcome.reason == Outcome::Reason::kLikelyExcuse
                         ? "record the same work on both sides, or gate a timing or exact counts"
                         : WhatWouldSettle(table, violation.evidence, finding);
}

bool IsOnlyFewerInstructions(const Selection& selection, Item item, const Finding& finding) {
  if (finding.metric != kInstructions || finding.change != Change::kImproved ||
      !selection.table->metric().policy().is_workload)
    return false;
  const MetricTable* time = selection.comparison->FindTable(kTime);
  return time == nullptr || !(time->At(item).gain() < 0);
}

// Why a change of several times its noise is still not taken as real. Empty for a smaller change.
std::string WhyUnproven(const MetricTable& table, const Evidence& evidence,
                        const Finding& finding) {
  constexpr double kMostDeviationsOfNoise = 3;
  if (!finding.noise || !finding.noise->spread || evidence.HasDoubt<doubts::FewSamples>())
    return "";
  const double size = table.is_share() ? evidence.gain() : finding.change_percent.value_or(0);
  if (std::abs(size) <= kMostDeviationsOfNoise * *finding.noise->spread) return "";
  if (evidence.doubt) return NoteOn(evidence, table.metric());
  return table.is_share() ? "it is larger than the noise, but a share also moves when others do"
                          : "it is larger than the noise, but not by enough to be sure";
}

// Makes a change that is not significant merely "changed". Returns whether that was for noise.
bool Qualify(const Selection& selection, const SeriesChange& change, double alpha,
             Finding& finding) {
  using enum ChangeOutcome::Weight;
  const auto [weight, evidence, in_doubt] =
      DecideChange(selection, change, alpha, finding.interval);
  if (evidence) finding.noise = NoiseOf(*evidence, *selection.table, alpha, weight == kReal);
  if (weight == kReal) {
    if (!IsOnlyFewerInstructions(selection, change.item, finding)) return false;
    finding.note = "fewer instructions can take longer, and no time shows that it is faster";
  }
  if (weight == kExcused) finding.note = NoteOn(*evidence->excuse, *evidence);
  if (weight == kNoise && evidence)
    finding.note = WhyUnproven(*selection.table, *evidence, finding);
  finding.change = Change::kChanged;
  finding.in_doubt = in_doubt;
  finding.set_aside = !finding.note.empty();
  return !finding.set_aside;
}

}  // namespace

Finding FindingOf(const Outcome& outcome, double alpha) {
  const Check& check = *outcome.check;
  const Violation& violation = *outcome.violation;
  const Comparison& comparison = *check.comparison;
  Finding finding = Sketch(check, check.rule->id, violation.item, violation.evidence);
  finding.status = outcome.status;
  finding.note = NoteOn(outcome);
  finding.noise = NoiseOf(violation.evidence, *check.table, alpha,
                          outcome.reason == Outcome::Reason::kSignificant);
  if (outcome.status < Status::kWaived) finding.advice = check.rule->message;
  for (const Item item : violation.path)
    finding.path.emplace_back(item == kNoId ? "…" : comparison[item].name);
  if (outcome.caused_by() != kNoId) finding.caused_by = comparison[outcome.caused_by()].name;
  if (violation.limit != nullptr) {
    DescribePastLimit(outcome, finding);
  } else {
    const bool added = violation.type == Violation::Type::kAdded;
    finding.limit = added ? "none added" : "none removed";
    finding.message = Cat(WhatHappened(finding, *check.table), ".");
    finding.remedy = added ? "accept it, or take it out" : "restore it, or accept its removal";
  }
  finding.unsettled = outcome.status == Status::kWaived && outcome.found == Status::kInconclusive;
  if (outcome.status == Status::kWaived) finding.remedy = "";
  if (outcome.status == Status::kWaived && !finding.unsettled) finding.note = "";
  AddNote(finding, NoteOnSimulation(outcome));
  AddNote(finding, NoteOn(outcome.waiver));
  return finding;
}

Finding FindingOf(const ChangeList::Entry& entry, double alpha, bool with_scatter) {
  const Selection& selection = *entry.selection;
  Finding finding = Sketch(selection, entry.rule, entry.item, entry.values);
  finding.rank = entry.size;
  if (with_scatter) AddScatter(selection, entry.item, finding);
  if (!selection.comparison->has_baseline()) finding.change = Change::kUnchanged;
  const bool moved = finding.change == Change::kRegressed || finding.change == Change::kImproved;
  const bool in_noise = moved && Qualify(selection, entry, alpha, finding);
  NoteMissingSymbol(*selection.table, entry.item, finding);
  finding.message =
      Cat(WhatHappened(finding, *selection.table), in_noise ? ", within the noise." : ".");
  if (entry.change == Change::kRenamed) {
    finding.change = Change::kRenamed;
    finding.message = Cat(Describe({finding.name, finding.group, finding.variant}), " was ",
                          finding.renamed_from, ", and keeps its baseline.");
  }
  return finding;
}

}  // namespace noworse
