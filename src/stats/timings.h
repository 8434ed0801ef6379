#pragma once

#include <cstddef>
#include <optional>
#include <span>

// The screen for stored timings, which docs/statistics.md explains. Values are on a scale on which
// a difference is a relative change and higher is worse, such as the logarithm of a time. The noise
// is learned from the past alone, so that no slowdown can widen the noise that would hide it.
namespace noworse::stats {

// How many of the newest runs say what a timing usually is.
inline constexpr size_t kRecentRuns = 10;

// The benchmarks of one run are disturbed together, so a larger suite counts as this many tests.
inline constexpr size_t kMostTimingTests = 100;

// The variance of one run's samples, which are sorted and at least two. The slowest tenth count as
// the next, since a sample that was interrupted can take a hundred times as long as the rest.
double RepetitionVariance(std::span<const double> samples);

// What one benchmark adds to its suite's mean variance of repetitions. It is capped, so that one
// wild benchmark does not blind the others.
double ShareOfSuiteVariance(double variance);

struct Repetitions {
  double own = 0;    // The benchmark's mean RepetitionVariance().
  double suite = 0;  // The mean of ShareOfSuiteVariance() over the suite.
};

// One deviation of a run's best sample, from the best samples of the past runs, oldest first. Unset
// for a single run with no repetitions.
std::optional<double> TimingSpread(std::span<const double> past,
                                   const std::optional<Repetitions>& repetitions);

// How many of the `recent` runs, oldest first, follow their last clear step. A rise is a step as
// soon as the newest record, which has `newest` of the runs, shows it, so that one regression fails
// only once. A fall must last and be as clear as any failure, since a lucky stretch is no baseline.
size_t RunsSinceStep(std::span<const double> recent, size_t newest, double spread);

// The p-value of an excess of so many spreads, in the best of `runs` runs.
double TimingPValue(double spreads, size_t runs);
// The excess, in spreads, whose p-value is `alpha`.
double TimingSpreadsAt(double alpha, size_t runs);

}  // namespace noworse::stats
