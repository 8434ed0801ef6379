#include "stats/timings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "stats/quantile.h"
#include "stats/significance.h"

namespace noworse::stats {
namespace {

// The tail of real timings falls as the third power: P(over z spreads) = kTail / z³.
constexpr double kTail = 2;
// Runs that follow one another share some of their noise, so more than this many add nothing.
constexpr size_t kMostRepeats = 3;

// A history starts with one made-up slow run, of this size or of so many times the repetitions'.
constexpr double kAssumedSpike = 0.1;
constexpr double kSpikePerRepetitions = 2;
constexpr double kLeastSpike = 0.005;
// Where repetitions scatter by this much, runs do too, however calm the history looks.
constexpr double kBusyMachine = 1.0 / 15;
// A few repetitions say less of a benchmark than its suite's say of the machine.
constexpr double kWeightOfSuite = 0.75;
constexpr double kWildRepetitions = 0.25;

double Square(double value) { return value * value; }

// This runs twice for each past run of each series, so the usual few values are sorted in place.
double MedianOf(std::span<const double> values) {
  if (values.size() > kRecentRuns) {
    std::vector<double> copy(values.begin(), values.end());
    return Median(copy);
  }
  std::array<double, kRecentRuns> sorted{};
  for (size_t count = 0; count < values.size(); ++count) {
    double carried = values[count];
    for (size_t i = 0; i < count; ++i) {
      const double larger = std::max(sorted[i], carried);
      sorted[i] = std::min(sorted[i], carried);
      carried = larger;
    }
    sorted[count] = carried;
  }
  return std::lerp(sorted[(values.size() - 1) / 2], sorted[values.size() / 2], 0.5);
}

// A spike is a run that was slower than those before it and those after it. A step is none.
double SquaredSpikes(std::span<const double> past) {
  constexpr size_t kNeighbours = kRecentRuns / 2;
  double sum = 0;
  for (size_t run = 0; run + 1 < past.size(); ++run) {
    double usual = MedianOf(past.subspan(run + 1, std::min(kNeighbours, past.size() - run - 1)));
    if (run > 0)
      usual = std::max(usual, MedianOf(past.first(run).last(std::min(kNeighbours, run))));
    sum += Square(std::max(0.0, past[run] - usual - kLeastSpike));
  }
  return sum;
}

double RepeatsOf(size_t runs) { return static_cast<double>(std::min(runs, kMostRepeats)); }

}  // namespace

double RepetitionVariance(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  const double slowest = samples[samples.size() - 1 - (samples.size() + 4) / 10];
  double mean = 0;
  for (const double sample : samples) mean += std::min(sample, slowest) / count;
  double squares = 0;
  for (const double sample : samples) squares += Square(std::min(sample, slowest) - mean);
  return squares / (count - 1);
}

double ShareOfSuiteVariance(double variance) {
  return std::min(variance, Square(kWildRepetitions));
}

std::optional<double> TimingSpread(std::span<const double> past,
                                   const std::optional<Repetitions>& repetitions) {
  if (past.size() < 2 && !repetitions) return std::nullopt;
  const double within =
      repetitions ? std::sqrt(std::lerp(repetitions->own, repetitions->suite, kWeightOfSuite)) : 0;
  const double assumed = repetitions ? kSpikePerRepetitions * within : kAssumedSpike;
  const double spikes = (SquaredSpikes(past) + Square(assumed)) / static_cast<double>(past.size());
  return std::max(1e-9, std::sqrt(spikes + Square(within * std::min(1.0, within / kBusyMachine))));
}

size_t RunsSinceStep(std::span<const double> recent, size_t newest, double spread) {
  const auto is_clear = [&](double gap, size_t tests) {
    return TimingPValue(gap / spread, 1) * static_cast<double>(tests) <= kFalseAlarmRate;
  };
  const auto before = [&](size_t count) { return recent.first(recent.size() - count); };
  if (recent.size() > newest &&
      is_clear(std::ranges::min(recent.last(newest)) - MedianOf(before(newest)), 1))
    return newest;
  for (size_t count = std::max(kMostRepeats, newest); count < recent.size(); ++count) {
    const double fall = std::ranges::min(before(count)) - std::ranges::max(recent.last(count));
    if (is_clear(fall, kMostTimingTests)) return count;
  }
  return recent.size();
}

double TimingPValue(double spreads, size_t runs) {
  return spreads > 0 ? std::min(1.0, kTail / std::pow(spreads * RepeatsOf(runs), 3)) : 1;
}

double TimingSpreadsAt(double alpha, size_t runs) {
  return std::cbrt(kTail / alpha) / RepeatsOf(runs);
}

}  // namespace noworse::stats
