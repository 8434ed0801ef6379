#include "judge/noise/history.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/parallel.h"
#include "stats/quantile.h"
#include "stats/timings.h"

namespace noworse {
namespace {

using RunList = std::vector<const AlignedRun*>;
using RunSpan = std::span<const AlignedRun* const>;

// A scale on which a difference is a relative change and worse is higher: the logarithm, or for a
// series with a value that has none, a fraction of its largest.
class RelativeScale {
 public:
  RelativeScale(double least, double most, bool rising)
      : linear_unit_(least > 0 ? 0 : std::max({-least, most, 1e-300})), sign_(rising ? 1 : -1) {}

  double operator()(double value) const {
    return sign_ * (linear_unit_ > 0 ? value / linear_unit_ : std::log(value));
  }
  // The variance of sorted samples, times their degrees of freedom. One that was interrupted can
  // take a hundred times as long as the rest, so each is held within Tukey's outer fences.
  double Scatter(std::span<const double> samples) const {
    const double low = samples[(samples.size() - 1) / 4];
    const double high = samples[samples.size() - 1 - (samples.size() - 1) / 4];
    // The quartiles of a few samples, or of a coarse clock, can be close by chance.
    const double reach =
        std::max(3 * (high - low), std::abs(high) * (samples.size() < 8 ? 1 : 0.1));
    const auto held = [&](double sample) { return std::clamp(sample, low - reach, high + reach); };
    double mean = 0;
    for (const double sample : samples) mean += held(sample);
    mean /= static_cast<double>(samples.size());
    const double unit = linear_unit_ > 0 ? linear_unit_ : mean;
    double scatter = 0;
    for (const double sample : samples) scatter += (held(sample) - mean) * (held(sample) - mean);
    return scatter / (unit * unit);
  }

 private:
  double linear_unit_;
  double sign_;
};

// Of many sorted samples the tenth percentile, so that one lucky sample does not speak for a run.
double BestSample(std::span<const double> samples, bool lowest) {
  const size_t skipped = samples.size() / 10;
  return samples[lowest ? skipped : samples.size() - 1 - skipped];
}

// The tests of all the series, for one choice of past and current runs and one direction.
class SuiteTest {
 public:
  SuiteTest(const MetricTable& table, RunSpan past, RunSpan current, bool rising)
      : table_(table),
        past_(past),
        current_(current),
        rising_(rising),
        slots_(table.comparison().size(), kNoId),
        tests_(Collect()) {}

  // Null for a series that is missing on a side.
  const stats::TimingTest* Of(Item item) const {
    return slots_[item] == kNoId ? nullptr : &tests_[slots_[item]];
  }
  double PValue(Item item) const { return tests_.PValue(slots_[item]); }
  RunSpan Window(Item item) const { return past_.subspan(Of(item)->window); }
  RunSpan current() const { return current_; }

 private:
  stats::TimingSuite Collect() {
    stats::TimingSuite suite = {.past_runs = past_.size(), .current_runs = current_.size()};
    const auto accepted =
        std::ranges::lower_bound(past_, table_.comparison().since_accepted().data());
    suite.first_of_level = accepted == past_.end() ? 0 : accepted - past_.begin();
    std::vector<std::span<const double>> runs;
    for (Item item = 0; item < slots_.size(); ++item) {
      if (!table_.IsNoisy(item)) continue;
      runs.clear();
      for (const RunSpan side : {past_, current_}) {
        for (const AlignedRun* run : side) {
          const bool has_value = std::isfinite(table_.ValueIn(*run, item));
          runs.push_back(has_value ? table_.SamplesIn(*run, item) : std::span<const double>());
        }
      }
      const auto current = runs.end() - static_cast<ptrdiff_t>(current_.size());
      const auto is_empty = [](std::span<const double> samples) { return samples.empty(); };
      if (std::all_of(runs.begin() + suite.first_of_level, current, is_empty) ||
          std::all_of(current, runs.end(), is_empty))
        continue;
      slots_[item] = static_cast<uint32_t>(suite.size());
      AddSeries(runs, suite);
    }
    return suite;
  }

  void AddSeries(std::span<const std::span<const double>> runs, stats::TimingSuite& suite) const {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const std::span<const double> samples : runs) {
      if (samples.empty()) continue;
      least = std::min(least, samples.front());
      most = std::max(most, samples.back());
    }
    const RelativeScale scale(least, most, rising_);
    double scatter = 0;
    size_t freedom = 0;
    for (const std::span<const double> samples : runs) {
      suite.best.push_back(samples.empty() ? NAN : scale(BestSample(samples, rising_)));
      if (samples.size() < 2) continue;
      scatter += scale.Scatter(samples);
      freedom += samples.size() - 1;
    }
    suite.within.push_back(freedom == 0 ? NAN : scatter / static_cast<double>(freedom));
    suite.within_freedom += freedom;
  }

  const MetricTable& table_;
  RunSpan past_;
  RunSpan current_;
  bool rising_;
  std::vector<uint32_t> slots_;  // By item: its series in the tests.
  stats::TimingTests tests_;
};

class HistoryModel final : public NoiseModel {
 public:
  using NoiseModel::NoiseModel;

  Values Estimate(Item item) const override {
    Values values = table_.At(item);
    if (comparison_.baseline_run_count() < 2 || IsAbsent(values.baseline)) return values;
    const SuiteTest& suite = Suite(table_.metric().better != Better::kHigher);
    if (suite.Of(item) != nullptr)
      values.baseline = QuantileOf(suite.Window(item), item, 0.5, false);
    return values;
  }

  Runs Window(Item item) const override {
    const SuiteTest& suite = Suite(table_.metric().better != Better::kHigher);
    return comparison_.baseline_runs().subspan(
        suite.Of(item) != nullptr ? suite.Window(item).front()->index : 0);
  }

  std::optional<Evidence> Test(Item item, const Limit& limit,
                               const CallPaths* /*paths*/) const override {
    Evidence evidence = {Estimate(item)};
    const bool crossed = limit.IsCrossed(evidence);
    if (!limit.RestsOn(evidence.baseline))
      return crossed ? std::optional(AgainstBound(item, limit, evidence)) : std::nullopt;
    if (IsAbsent(evidence.baseline) || (!crossed && comparison_.all_runs().size() == 2))
      return std::nullopt;
    const SuiteTest& suite = Suite(limit.rising);
    if (suite.Of(item) == nullptr) {
      evidence.doubt = Doubt::kNoRunOnThisCpu;
      return crossed ? std::optional(evidence) : std::nullopt;
    }
    const Values quiet = QuietValues(suite, item, limit, false);
    if (!crossed) {
      if (!IsHiddenByNoise(suite, item, limit, quiet)) return std::nullopt;
      evidence = {quiet};
      evidence.basis = Basis::kLeastDisturbedRuns;
    }
    AddTest(suite, item, evidence);
    if (!limit.IsCrossed(quiet) && !limit.IsCrossed(QuietValues(suite, item, limit, true)))
      evidence.doubt = Doubt::kQuietRunsWithinLimit;
    if (runs().other_cpu) evidence.doubt = Doubt::kOtherCpu;
    if (NewestRecordStepped(item, limit)) {
      constexpr double kSpreadsInLine = 4;
      const Values newest = table_.At(item);
      const double in_line = kSpreadsInLine * suite.Of(item)->spread * std::abs(newest.baseline);
      HoldToNewestRecord(item, limit, std::abs(newest.gain()) > in_line, evidence);
    }
    return evidence;
  }

 private:
  struct ChosenRuns {
    RunList past;  // Those of the same CPU model, or else all.
    RunList current;
    bool other_cpu = false;
  };

  const ChosenRuns& runs() const {
    return runs_.Get([&] {
      ChosenRuns chosen;
      const std::string& model = comparison_.current().cpu_model;
      for (const AlignedRun& run : comparison_.current_runs()) chosen.current.push_back(&run);
      for (const AlignedRun& run : comparison_.baseline_runs()) {
        const std::string& other = run.run->cpu_model;
        if (model.empty() || other.empty() || other == model) chosen.past.push_back(&run);
      }
      chosen.other_cpu = chosen.past.empty() && comparison_.has_baseline();
      for (const AlignedRun& run : chosen.other_cpu ? comparison_.baseline_runs() : Runs())
        chosen.past.push_back(&run);
      return chosen;
    });
  }

  const SuiteTest& Suite(bool rising) const {
    const auto get = [&](size_t index) -> const SuiteTest& {
      return suites_[index].Get(
          [&] { return SuiteTest(table_, runs().past, runs().current, index == 1); });
    };
    // A large suite has changes in both directions to list, so both tests will be needed.
    constexpr size_t kLargeSuite = 1000;
    if (comparison_.size() >= kLargeSuite)
      std::call_once(made_both_, [&] { ParallelFor(suites_.size(), comparison_.jobs(), get); });
    return get(rising ? 1 : 0);
  }

  // Over the runs' medians, or their best samples: the lowest below the median, else the highest.
  double QuantileOf(RunSpan some, Item item, double fraction, bool of_best) const {
    std::vector<double> values;
    for (const AlignedRun* run : some) {
      const double value = table_.ValueIn(*run, item);
      if (!std::isfinite(value)) continue;
      values.push_back(of_best ? BestSample(table_.SamplesIn(*run, item), fraction < 0.5) : value);
    }
    return values.empty() ? kAbsent : stats::Quantile(values, fraction);
  }

  // Each side's value in its least disturbed runs.
  Values QuietValues(const SuiteTest& suite, Item item, const Limit& limit, bool of_best) const {
    const double current = suite.current().size() < 5 ? 0 : 0.25;
    return {QuantileOf(suite.Window(item), item, limit.rising ? 0.25 : 0.75, of_best),
            QuantileOf(suite.current(), item, limit.rising ? current : 1 - current, of_best)};
  }

  // A history with many disturbed runs has a median so high that a real slowdown fits under it.
  bool IsHiddenByNoise(const SuiteTest& suite, Item item, const Limit& limit,
                       const Values& quiet) const {
    const double margin =
        stats::kLeastTimingStep * std::abs(quiet.current) * (limit.rising ? 1 : -1);
    return limit.IsCrossed({quiet.baseline, quiet.current - margin}) &&
           limit.IsCrossed(QuietValues(suite, item, limit, true));
  }

  static void AddTest(const SuiteTest& suite, Item item, Evidence& evidence) {
    const stats::TimingTest& test = *suite.Of(item);
    evidence.noise =
        Noise{.baseline_runs = suite.Window(item).size(), .current_runs = suite.current().size()};
    if (!test.noise_known) {
      evidence.basis = Basis::kNoiseUnknown;
      return;
    }
    evidence.noise->spread = 100 * test.spread;
    evidence.signal = test.signal;
    evidence.p_value = suite.PValue(item);
  }

  Evidence AgainstBound(Item item, const Limit& limit, Evidence evidence) const {
    evidence.figure = QuantileOf(runs().current, item, limit.rising ? 0 : 1, true);
    if (!limit.IsCrossed({kAbsent, evidence.figure})) evidence.doubt = Doubt::kBestWithinBound;
    return evidence;
  }

  // Whether the newest record would have failed in its turn.
  bool NewestRecordStepped(Item item, const Limit& limit) const {
    const RunList& past = runs().past;
    const auto newest = std::ranges::lower_bound(past, comparison_.newest_record().data());
    if (newest == past.begin() || newest == past.end()) return false;
    const SuiteTest& suite = newest_suites_[limit.rising ? 1 : 0].Get([&] {
      return SuiteTest(table_, {past.begin(), newest}, {newest, past.end()}, limit.rising);
    });
    if (suite.Of(item) == nullptr || !limit.IsCrossed(QuietValues(suite, item, limit, false)))
      return false;
    const size_t tested = std::min(comparison_.size(), stats::kSuiteSize);
    return !suite.Of(item)->noise_known ||
           suite.PValue(item) <= stats::kFalseAlarmRate / static_cast<double>(tested);
  }

  Lazy<ChosenRuns> runs_;
  std::array<Lazy<SuiteTest>, 2> suites_;         // Falling, rising.
  std::array<Lazy<SuiteTest>, 2> newest_suites_;  // With the newest record as the current side.
  mutable std::once_flag made_both_;
};

}  // namespace

std::unique_ptr<const NoiseModel> MakeHistoryModel(const MetricTable& table) {
  return std::make_unique<HistoryModel>(table);
}

}  // namespace noworse
