#include "judge/explain/scatter.h"

#include <algorithm>
#include <cmath>

#include "stats/significance.h"
#include "stats/timings.h"

namespace noworse {
namespace {

// Of the logarithms.
struct Scatter {
  double variance = 0;
  double count = 0;

  double of_mean() const { return variance / count; }
};

std::optional<Scatter> ScatterOver(const MetricTable& table, Runs runs, Item item) {
  std::vector<double> logs;
  for (const AlignedRun& run : runs) {
    if (runs.size() == 1) std::ranges::copy(table.SamplesIn(run, item), std::back_inserter(logs));
    if (runs.size() > 1 && !IsAbsent(table.ValueIn(run, item)))
      logs.push_back(table.ValueIn(run, item));
  }
  if (logs.size() < 2 || !std::ranges::all_of(logs, [](double each) { return each > 0; }))
    return std::nullopt;
  for (double& each : logs) each = std::log(each);
  std::ranges::sort(logs);
  return Scatter{stats::RepetitionVariance(logs), static_cast<double>(logs.size())};
}

// Welch's interval, widened since the values are medians.
double RadiusOf(const Scatter& a, const Scatter& b) {
  constexpr double kMedianOverMean = 1.2533;
  const double variance = a.of_mean() + b.of_mean();
  if (variance == 0) return 0;
  const double freedom =
      variance * variance /
      (a.of_mean() * a.of_mean() / (a.count - 1) + b.of_mean() * b.of_mean() / (b.count - 1));
  return stats::Signal{0, kMedianOverMean * std::sqrt(variance), freedom}.EffectAt(
      stats::kFalseAlarmRate / 2);
}

}  // namespace

void AddScatter(const Selection& selection, Item item, Finding& finding) {
  const MetricTable& table = *selection.table;
  if (table.is_profile() || !table.IsNoisy(item)) return;
  const std::optional<Scatter> baseline = ScatterOver(table, selection.noise->Window(item), item);
  const std::optional<Scatter> current =
      ScatterOver(table, selection.comparison->current_runs(), item);
  if (baseline) finding.baseline_spread = 100 * std::sqrt(baseline->variance);
  if (current) finding.spread = 100 * std::sqrt(current->variance);
  if (!baseline || !current || !finding.change_percent || finding.interval) return;
  const double factor = std::exp(RadiusOf(*baseline, *current));
  const double ratio = 100 + *finding.change_percent;
  if (std::isfinite(factor)) finding.interval = {ratio / factor - 100, ratio * factor - 100};
}

}  // namespace noworse
