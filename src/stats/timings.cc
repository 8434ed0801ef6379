#include "stats/timings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/quantile.h"
#include "stats/steps.h"

namespace noworse::stats {
namespace {

// Noise only adds time, so the lower quartile stands for the undisturbed runs.
constexpr double kQuiet = 0.25;
// The runs that fill up a short history differ this many times as much as repetitions do.
constexpr double kBetweenPerWithin = 3;
// The part of a series' spread that remains in a run in which its peers were calm.
constexpr double kCalmSpread = 0.3;
constexpr double kLeastNoise = 0.005;
// Bursts give timings heavy tails, unless a long history within kSteadySpread shows otherwise.
constexpr double kTailFreedom = 4;
constexpr double kSteadySpread = 0.03;
// Runs made one after another share their noise: m of them count as m to this power.
constexpr double kRepeatPower = 0.8;
// With fewer series, or past runs, there is no telling what is typical of them.
constexpr size_t kLeastPeers = 5;
constexpr double kTopFraction = 0.01;

double Square(double value) { return value * value; }

// 0 for a normal distribution, and for values that are all equal.
double ExcessKurtosis(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double second = 0;
  double fourth = 0;
  for (const double value : values) {
    second += Square(value - mean) / count;
    fourth += Square(Square(value - mean)) / count;
  }
  return second > 0 ? fourth / Square(second) - 3 : 0;
}

// The working state of the test. Its matrices are laid out as TimingSuite::best is.
class SuiteTester {
 public:
  explicit SuiteTester(const TimingSuite& suite)
      : suite_(suite), excess_(suite.best), tests_(suite.size()), disturbance_(suite.runs(), 1) {}

  std::vector<TimingTest> Run() && {
    for (size_t series = 0; series < suite_.size(); ++series) SubtractLevels(series);
    LearnSpreads();
    for (size_t run = 0; run < suite_.runs(); ++run) CompareWithPeers(run);
    for (size_t series = 0; series < suite_.size(); ++series) Score(series);
    const double learned = LearnedTailFreedom();
    const double assumed =
        std::clamp(static_cast<double>(freedom_ + suite_.within_freedom), 1.0, kTailFreedom);
    for (TimingTest& test : tests_) {
      const bool steady = suite_.past_runs >= kEnoughRuns && test.spread <= kSteadySpread;
      test.signal.degrees_of_freedom = steady ? learned : assumed;
    }
    return std::move(tests_);
  }

 private:
  std::span<double> Excess(size_t series) {
    return std::span(excess_).subspan(series * suite_.runs(), suite_.runs());
  }

  // The values that are present, in scratch space.
  std::vector<double>& Present(std::span<const double> values) {
    scratch_.clear();
    for (const double value : values) {
      if (!std::isnan(value)) scratch_.push_back(value);
    }
    return scratch_;
  }

  // Of the current runs: the best, or of many the lower quartile.
  double Best(std::span<const double> values) {
    if (values.size() == 1) return values[0];
    std::vector<double>& present = Present(values);
    std::ranges::sort(present);
    return present[(present.size() - 1) / 4];
  }

  void AddLevels(std::span<const double> runs, size_t first_run) {
    bounds_.push_back(first_run);
    if (runs.size() == 1) return;
    for (size_t step : FindSteps(Present(runs), kLeastTimingStep)) {
      size_t run = 0;
      while (std::isnan(runs[run]) || step-- > 0) ++run;
      bounds_.push_back(first_run + run);
    }
  }

  // Where each level of a series' past starts, then where the past ends.
  void FindLevels(std::span<const double> past) {
    bounds_.clear();
    if (suite_.first_of_level > 0) AddLevels(past.first(suite_.first_of_level), 0);
    AddLevels(past.subspan(suite_.first_of_level), suite_.first_of_level);
    bounds_.push_back(past.size());
  }

  // Earlier levels no longer say what is normal, but still show how much runs vary.
  void SubtractLevels(size_t series) {
    const std::span<double> excess = Excess(series);
    FindLevels(excess.first(suite_.past_runs));
    tests_[series].window = bounds_[bounds_.size() - 2];
    size_t freedom = 0;
    for (size_t i = 0; i + 1 < bounds_.size(); ++i) {
      std::vector<double>& level = Present(excess.subspan(bounds_[i], bounds_[i + 1] - bounds_[i]));
      if (level.empty()) continue;
      freedom += level.size() - 1;
      const double floor = Quantile(level, kQuiet);
      const size_t end = i + 2 == bounds_.size() ? excess.size() : bounds_[i + 1];
      for (size_t run = bounds_[i]; run < end; ++run) excess[run] -= floor;
    }
    past_freedom_.push_back(freedom);
    tests_[series].excess = Best(excess.subspan(suite_.past_runs));
  }

  // One stray run, such as a regression that was reverted, counts only as much as the next worst.
  double PastScatter(size_t series) {
    if (past_freedom_[series] == 0) return 0;
    std::vector<double>& squares = Present(Excess(series).first(suite_.past_runs));
    std::ranges::transform(squares, squares.begin(), Square);
    std::ranges::sort(squares);
    if (squares.size() >= kLeastPeers) squares.back() = squares[squares.size() - 2];
    double sum = 0;
    for (const double square : squares) sum += square;
    return sum;
  }

  double Variance(size_t series, double usual_within) {
    double scatter = PastScatter(series);
    size_t freedom = past_freedom_[series];
    if (!std::isnan(suite_.within[series])) {
      const size_t assumed_runs = kEnoughRuns - std::min(freedom, kEnoughRuns - 1);
      scatter += static_cast<double>(assumed_runs) * Square(kBetweenPerWithin) *
                 (suite_.within[series] + usual_within) / 2;
      freedom += assumed_runs;
    } else {
      const std::vector<double>& current = Present(Excess(series).subspan(suite_.past_runs));
      for (const double excess : current) scatter += Square(excess - tests_[series].excess);
      freedom += current.size() - 1;
    }
    freedom_ += std::isnan(suite_.within[series]) ? freedom : past_freedom_[series] + 1;
    tests_[series].noise_known = freedom > 0;
    return scatter / static_cast<double>(std::max<size_t>(freedom, 1));
  }

  // A few runs say little about one series, so each variance is averaged with the suite's.
  void LearnSpreads() {
    const std::vector<double>& within = Present(suite_.within);
    // Whole numbers add up exactly, so the order of rows does not change the sum.
    constexpr double kGrain = 0x1p-32;
    double grains = 0;
    for (const double variance : within) grains += std::ceil(variance / kGrain);
    const double usual_within = grains * kGrain / std::max<double>(within.size(), 1);
    std::vector<double> variances(suite_.size());
    for (size_t series = 0; series < suite_.size(); ++series)
      variances[series] = Variance(series, usual_within);
    const double usual = Median(Present(variances));
    for (size_t series = 0; series < suite_.size(); ++series) {
      tests_[series].spread = std::max(std::sqrt((variances[series] + usual) / 2), 1e-9);
    }
  }

  // Takes out the shift that the whole run shares, and notes how disturbed the run was. Both are
  // capped at the usual spread, so that on quiet data many slowdowns cannot hide one another.
  void CompareWithPeers(size_t run) {
    scratch_.clear();
    for (size_t series = 0; series < suite_.size(); ++series) {
      const double excess = Excess(series)[run];
      if (!std::isnan(excess)) scratch_.push_back(excess / tests_[series].spread);
    }
    if (scratch_.size() < kLeastPeers) return;
    const double shift = std::clamp(Quantile(scratch_, kQuiet), -1.0, 1.0);
    disturbance_[run] = std::min(1.0, std::abs(Quantile(scratch_, 1 - kQuiet) - shift));
    for (size_t series = 0; series < suite_.size(); ++series) {
      Excess(series)[run] -= shift * tests_[series].spread;
    }
  }

  double NoiseOf(size_t series, size_t run) const {
    return std::sqrt(Square(kLeastNoise) + Square(tests_[series].spread) *
                                               (Square(kCalmSpread) + Square(disturbance_[run])));
  }

  void Score(size_t series) {
    const std::span<double> excess = Excess(series);
    double precision = 0;
    double current = 0;
    for (size_t run = suite_.past_runs; run < suite_.runs(); ++run) {
      if (std::isnan(excess[run])) continue;
      precision += 1 / Square(NoiseOf(series, run));
      ++current;
    }
    const double scale = std::sqrt(current / precision);
    const double best = Best(excess.subspan(suite_.past_runs));
    for (size_t run = 0; run < suite_.past_runs; ++run) excess[run] /= NoiseOf(series, run);
    const double usual_score = std::max(0.0, Median(Present(excess.first(suite_.past_runs))));
    // Repeats cannot mend a baseline that was lucky, so they count as far as the history is long.
    const double trust =
        std::clamp(static_cast<double>(past_freedom_[series]) / kEnoughRuns, 1.0 / 3, 1.0);
    const double repeats = 1 + trust * (std::min<double>(current, kLeastPeers) - 1);
    tests_[series].signal = {.effect = best - usual_score * scale,
                             .scale = scale,
                             .repeats = std::pow(repeats, kRepeatPower)};
  }

  // Of the t distribution with the kurtosis of the past scores, taken two standard errors too high.
  double LearnedTailFreedom() {
    if (suite_.past_runs < kEnoughRuns) return kTailFreedom;
    std::vector<double> scores;
    for (size_t series = 0; series < suite_.size(); ++series) {
      const std::vector<double>& past = Present(Excess(series).first(suite_.past_runs));
      scores.insert(scores.end(), past.begin(), past.end());
    }
    std::ranges::sort(scores);  // The sums must not depend on the order of rows.
    const double error = std::sqrt(24 / static_cast<double>(scores.size()));
    return kTailFreedom + 6 / (std::max(0.0, ExcessKurtosis(scores)) + 2 * error);
  }

  const TimingSuite& suite_;
  std::vector<double> excess_;
  std::vector<TimingTest> tests_;
  std::vector<double> disturbance_;  // By run, in spreads.
  std::vector<size_t> past_freedom_;
  size_t freedom_ = 0;
  std::vector<size_t> bounds_;
  std::vector<double> scratch_;
};

double ScoreOf(const TimingTest& test) { return test.signal.effect / test.signal.scale; }

}  // namespace

TimingTests::TimingTests(const TimingSuite& suite) {
  if (suite.size() == 0) return;
  tests_ = SuiteTester(suite).Run();
  std::vector<double> scores(tests_.size());
  std::ranges::transform(tests_, scores.begin(), ScoreOf);
  top_score_ = std::max(1.0, Quantile(scores, 1 - kTopFraction));
}

double TimingTests::PValue(size_t series) const {
  const double p_value = tests_[series].signal.PValue();
  if (p_value > kFalseAlarmRate / kSuiteSize) return p_value;
  // A suite of thousands shows its own tail: carry on from its top at the same heaviness.
  return std::min(p_value,
                  kTopFraction * std::pow(top_score_ / ScoreOf(tests_[series]), kTailFreedom));
}

}  // namespace noworse::stats
