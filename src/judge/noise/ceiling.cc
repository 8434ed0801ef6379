#include "judge/noise/ceiling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/units.h"

namespace noworse {
namespace {

using SampleLists = std::vector<std::span<const double>>;

// The samples of each run that has the series, in rising order. Runs on the current CPU model are
// preferred.
SampleLists SamplesOf(const MetricTable& table, Runs runs, Item item) {
  const std::string& model = table.comparison().current().cpu_model;
  SampleLists own;
  SampleLists others;
  for (const AlignedRun& run : runs) {
    if (!std::isfinite(table.ValueIn(run, item))) continue;
    const bool is_own = model.empty() || run.run->cpu_model.empty() || run.run->cpu_model == model;
    (is_own ? own : others).push_back(table.SamplesIn(run, item));
  }
  return own.empty() ? others : own;
}

double MeanOf(std::span<const double> samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

// One stall of the machine leaves this as it is.
double MeanWithoutWorst(std::span<const double> sorted) {
  return MeanOf(sorted.first(sorted.size() - 1 - sorted.size() / 200));
}

}  // namespace

bool IsPastCeiling(const MetricTable& table, Item item, bool rising, const Values& values) {
  const double ratio = rising ? values.current / values.baseline : values.baseline / values.current;
  if (!(values.baseline > 0 && values.current >= 0) || Exceeds(2, ratio) || table.is_profile())
    return false;
  const Comparison& comparison = table.comparison();
  SampleLists past = SamplesOf(table, comparison.since_accepted(), item);
  SampleLists now = SamplesOf(table, comparison.current_runs(), item);
  if (past.empty() || now.empty() || (past.size() > 1 && !comparison.paired() && Exceeds(3, ratio)))
    return false;
  if (!rising) std::swap(past, now);
  const auto lowest = [](std::span<const double> samples) { return samples.front(); };
  const auto highest = [](std::span<const double> samples) { return samples.back(); };
  return lowest(std::ranges::min(now, {}, lowest)) > highest(std::ranges::max(past, {}, highest));
}

namespace {

constexpr size_t kFewestSamples = 20;

bool HasManyTimings(const MetricTable& table, Item item) {
  const Column* column = table.current_column();
  return table.metric().unit == kNanoseconds && !table.is_profile() && column != nullptr &&
         column->SamplesAt(item).size() >= kFewestSamples && table.InBaseline(item);
}

bool AreLong(const SampleLists& lists) {
  return !lists.empty() && std::ranges::all_of(lists, [](std::span<const double> samples) {
    return samples.size() >= kFewestSamples;
  });
}

}  // namespace

// Each current run must show it, against the worst of the baseline's.
std::optional<Evidence> TestMean(const MetricTable& table, Item item, const Limit& limit) {
  // Long lists of samples are thinned, which moves a mean a little.
  constexpr double kThrice = 2.9;
  const Comparison& comparison = table.comparison();
  if (limit.type != Limit::Type::kRegression || !limit.rising || !HasManyTimings(table, item))
    return std::nullopt;
  const SampleLists past = SamplesOf(table, comparison.since_accepted(), item);
  const SampleLists now = SamplesOf(table, comparison.current_runs(), item);
  if (!AreLong(past) || !AreLong(now)) return std::nullopt;
  const auto compare = [&](const auto& mean) {
    return Values{mean(std::ranges::max(past, {}, mean)), mean(std::ranges::min(now, {}, mean))};
  };
  const Values means = compare(MeanOf);
  const Values steady = compare(MeanWithoutWorst);
  const bool has_tripled = means.current >= kThrice * means.baseline;
  const bool is_recurring = steady.current >= 2 * steady.baseline;
  if (!limit.IsCrossed(means) || (!has_tripled && !is_recurring)) return std::nullopt;
  Evidence evidence = {means};
  evidence.basis = Basis::kMeans;
  if (!has_tripled || !is_recurring) evidence.doubt = doubts::RareSlowCalls();
  if (!evidence.doubt && comparison.is_from_other_cpu()) evidence.doubt = doubts::OtherCpu();
  evidence.is_past_ceiling = has_tripled && is_recurring;
  return evidence;
}

}  // namespace noworse
