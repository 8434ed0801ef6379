#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "stats/significance.h"

// The test for timings, which docs/verdicts.md explains. Values are on a scale on which a
// difference is a relative change and higher is worse, such as the logarithm of a time.
namespace noworse::stats {

// The smallest change of a timing that counts as a new level of its history.
inline constexpr double kLeastTimingStep = 0.01;

// One metric of a suite of benchmarks, over several runs.
struct TimingSuite {
  size_t past_runs = 0;
  size_t current_runs = 0;
  size_t first_of_level = 0;  // The past run at which the user accepted a new level.
  // Series by series, the best sample of each run, past ones first; NaN where the run has none.
  // Every series has a value in a past run of the level, and in a current run.
  std::vector<double> best;
  // By series: the variance between the samples of a run, or NaN if no run has two.
  std::vector<double> within;
  size_t within_freedom = 0;  // Of those variances together.

  size_t runs() const { return past_runs + current_runs; }
  size_t size() const { return within.size(); }
  std::span<const double> Of(size_t series) const {
    return std::span(best).subspan(series * runs(), runs());
  }
};

struct TimingTest {
  size_t window = 0;  // The past run at which the present level starts.
  double excess = 0;  // Of the best current run over the level's quiet runs.
  double spread = 0;  // Between runs.
  bool noise_known = false;
  Signal signal;
};

class TimingTests {
 public:
  explicit TimingTests(const TimingSuite& suite);

  const TimingTest& operator[](size_t series) const { return tests_[series]; }
  // That noise alone gives this series' signal, given what the rest of a large suite did.
  double PValue(size_t series) const;

 private:
  std::vector<TimingTest> tests_;
  double top_score_ = 0;  // The score that one series in a hundred reaches.
};

}  // namespace noworse::stats
