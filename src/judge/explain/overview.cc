#include "judge/explain/overview.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "judge/compare/function_name.h"
#include "judge/profile/tree_diff.h"
#include "model/units.h"

namespace noworse {
namespace {

void RemarkOnCpu(const Comparison& comparison, Report& report) {
  const std::string& current = comparison.current().cpu_model;
  const std::string& baseline = comparison.baseline().cpu_model;
  if (current.empty() || baseline.empty() || current == baseline) return;
  const bool any_alike =
      std::ranges::any_of(comparison.baseline_runs(),
                          [&](const AlignedRun& run) { return run.run->cpu_model == current; });
  AddOnce(report.alerts,
          absl::StrFormat("%s: measured on the CPU model %s, but the baseline on %s; %s",
                          comparison.sides().source, Quoted(current), Quoted(baseline),
                          any_alike ? "timings are compared with earlier runs on the same model"
                                    : "so no timing can fail"));
}

void RemarkOnDistance(const Comparison& comparison, Report& report) {
  const Sides& sides = comparison.sides();
  if (sides.stored() == nullptr) return;
  const Baseline& baseline = *sides.stored();
  if (!baseline.outdated_by.empty()) {
    return AddOnce(report.alerts, Cat(sides.source, ": the baseline lacks the regression that ",
                                      ShortId(baseline.outdated_by),
                                      " let in, so no regression can be blamed on this change"));
  }
  const int distance = baseline.distance.value_or(0);
  if (distance <= 0 || !comparison.has_baseline()) return;
  const std::string consequence =
      comparison.is_stale()
          ? absl::StrFormat("that is past max_distance (%d), so regressions are inconclusive",
                            baseline.max_distance)
          : "what changed in between shows here too";
  AddOnce(report.alerts,
          Cat(sides.source, ": the baseline is from the ancestor ", baseline.records.back().Label(),
              ", ", Counted(distance, "commit"), " before the base; ", consequence));
}

void RemarkOnSingleRun(const Comparison& comparison, Report& report) {
  if (comparison.baseline_run_count() != 1 || comparison.paired() ||
      std::ranges::none_of(comparison.tables(),
                           [](const MetricTable& table) { return table.metric().noisy; }))
    return;
  AddOnce(report.notes,
          Cat(comparison.sides().source,
              ": the baseline is a single run, so the noise between runs is unknown"));
}

void RemarkOnFiles(const Comparison& comparison, Report& report) {
  const Sides& sides = comparison.sides();
  for (const Run* run : {&comparison.current(), &comparison.baseline()}) {
    for (const std::string& warning : run->warnings) AddOnce(report.warnings, warning);
  }
  if (const Baseline* stored = sides.stored()) {
    for (const std::string& warning : stored->warnings) AddOnce(report.warnings, warning);
  }
  if (sides.current.size() > 1 && sides.paired() == nullptr) {
    AddOnce(report.notes,
            absl::StrFormat(
                "%s: the same series occur more than once, and are taken as %d repeated runs",
                sides.source, sides.current.size()));
  }
  constexpr size_t kMostSuggestions = 10;
  const auto suggested = comparison.suggested_renames();
  for (const auto& [old, row] : suggested.first(std::min(suggested.size(), kMostSuggestions))) {
    const std::string before = Quoted(comparison.baseline().rows.name(old));
    const std::string after = Quoted(comparison.current().rows.name(row));
    AddOnce(report.warnings,
            absl::StrFormat(
                "%s: was %s renamed to %s? To compare them, give the source `rename: {%s: %s}`",
                sides.source, before, after, before, after));
  }
}

// The cost that is 100% of a profile, or else its samples.
double SizeOf(const AlignedRun::Workload& workload) {
  if (workload.profile == nullptr) return 0;
  return workload.events > 0 ? workload.events : workload.profile->samples;
}

// Shares do not move when everything grows alike. The whole also follows the length of a recording,
// so its growth is no failure.
void RemarkOnWholeProfiles(const Comparison& comparison, Report& report) {
  constexpr double kLeastGrowth = 1.25;
  if (!comparison.has_profiles() || !comparison.has_baseline()) return;
  const Runs current = comparison.current_runs();
  for (const auto& [group, workload] : current.back().workloads) {
    double before = 0;
    double now = HUGE_VAL;
    for (const AlignedRun& run : comparison.since_accepted())
      before = std::max(before, SizeOf(run.WorkloadOf(group)));
    for (const AlignedRun& run : current) now = std::min(now, SizeOf(run.WorkloadOf(group)));
    const Profile* old = comparison.baseline_runs().back().WorkloadOf(group).profile;
    // Three standard deviations of a count of samples.
    const double noise =
        workload.profile->samples > 0 ? 3 / std::sqrt(workload.profile->samples) : 0;
    if (old == nullptr || old->event != workload.profile->event || !(before > 0) ||
        !(now > (kLeastGrowth + noise) * before))
      continue;
    AddOnce(
        report.warnings,
        absl::StrFormat(
            "%s: the whole profile%s grew by %.0f%%, from %s to %s, and shares do not show that; "
            "if both recordings are of the same work, it got slower",
            comparison.sides().source, group.empty() ? "" : Cat(" ", Quoted(group)),
            100 * (now / before - 1), FormatValue(before, ""), FormatValue(now, "")));
  }
}

std::vector<ProfileSummary> SummarizeProfiles(const Comparison& comparison,
                                              std::span<const Outcome> outcomes, bool with_trees) {
  if (!comparison.has_profiles()) return {};
  std::map<std::string_view, std::vector<std::vector<Item>>> blamed;
  for (const Outcome& outcome : outcomes) {
    const Violation& violation = *outcome.violation;
    if (outcome.check->comparison.get() == &comparison && outcome.found <= Status::kWarn &&
        !violation.path.empty() && violation.path[0] != kNoId)
      blamed[comparison[violation.item].group].push_back(violation.path);
  }
  constexpr size_t kMostBlamedPaths = 200;
  const Runs baseline = comparison.baseline_runs();
  std::optional<TreeDiff> trees;
  if (with_trees) trees.emplace(comparison);
  std::vector<ProfileSummary> summaries;
  const Runs current = comparison.current_runs();
  for (const auto& [group, workload] : current.back().workloads) {
    const Profile* old = baseline.empty() ? nullptr : baseline.back().WorkloadOf(group).profile;
    if (blamed[group].size() > kMostBlamedPaths) blamed[group].clear();
    summaries.push_back({std::string(group), workload.profile->event,
                         old != nullptr ? old->samples : 0, workload.profile->samples});
    if (trees) summaries.back().tree = trees->Of(group, blamed[group]);
    if (!summaries.back().tree.empty()) summaries.back().functions = trees->FunctionsOf(group);
  }
  return summaries;
}

std::optional<double> IfFinite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

void AddOverview(const Comparison& comparison, std::span<const Outcome> outcomes, bool with_trees,
                 Report& report) {
  RemarkOnCpu(comparison, report);
  RemarkOnDistance(comparison, report);
  const auto is_by_pairs = [](const Outcome& each) { return each.check->pairs != nullptr; };
  if (std::ranges::none_of(outcomes, is_by_pairs)) RemarkOnSingleRun(comparison, report);
  RemarkOnFiles(comparison, report);
  const auto is_told = [&](const Outcome& each) {
    return each.source() == comparison.sides().source && each.found <= Status::kWarn;
  };
  if (std::ranges::none_of(outcomes, is_told)) RemarkOnWholeProfiles(comparison, report);
  const Sides& sides = comparison.sides();
  SourceSummary summary = {.name = sides.source,
                           .format = comparison.current().format,
                           .series = comparison.CountSeries(),
                           .runs = sides.current.size(),
                           .baseline_runs = comparison.baseline_run_count(),
                           .profiles = SummarizeProfiles(comparison, outcomes, with_trees)};
  if (comparison.has_baseline()) {
    summary.baseline_origin = sides.origin();
    summary.baseline_commit = sides.records().back().commit;
    if (sides.stored() != nullptr) summary.baseline_distance = sides.stored()->distance;
  }
  report.sources.push_back(std::move(summary));
}

bool AddHotSpots(const Comparison& code, const Comparison& profile, Report& report) {
  const MetricTable* complexity = code.FindTable("complexity");
  const MetricTable* self = profile.FindTable(kSelf);
  const MetricTable* total = profile.FindTable(kTotal);
  if (complexity == nullptr || self == nullptr || !self->is_profile()) return false;
  const auto heat = [&](Item item) { return (total != nullptr ? total : self)->At(item).current; };
  const auto hotter = [&](Item a, Item b) {
    return std::pair(-heat(a), profile[a]) < std::pair(-heat(b), profile[b]);
  };
  constexpr double kLeastHeat = 0.01;
  FunctionIndex symbols;
  for (Item item = 0; item < profile.current().rows.size(); ++item) {
    if (heat(item) >= kLeastHeat) symbols.Add(profile[item].name, item);
  }
  std::vector<HotSpot> spots;
  for (Item item = 0; item < code.current().rows.size(); ++item) {
    const Values values = complexity->At(item);
    const std::span<const Item> joined = symbols.Find(code[item].name);
    if (joined.empty() || !std::isfinite(values.current)) continue;
    const Item symbol = std::ranges::min(joined, hotter);
    spots.push_back({.name = std::string(code[item].name),
                     .source = code.sides().source,
                     .complexity = values.current,
                     .baseline_complexity = IfFinite(values.baseline),
                     .self = self->At(symbol).current,
                     .total = total != nullptr ? IfFinite(heat(symbol)) : std::nullopt});
  }
  std::ranges::sort(spots, {}, [](const HotSpot& spot) {
    return std::tuple<double, std::string_view, double>(-spot.total.value_or(spot.self), spot.name,
                                                        spot.complexity);
  });
  constexpr size_t kMostHotSpots = 500;
  spots.resize(std::min(spots.size(), kMostHotSpots));
  report.hot_spots.insert(report.hot_spots.end(), spots.begin(), spots.end());
  return !spots.empty();
}

}  // namespace noworse
