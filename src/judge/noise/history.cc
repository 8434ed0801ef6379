#include "judge/noise/history.h"

#include <algorithm>
#include <cmath>

#include "judge/noise/scale.h"
#include "stats/quantile.h"
#include "stats/timings.h"

namespace noworse {
namespace {

// Noise only adds time, so a run counts by its best sample. Of many it is the tenth percentile, so
// that one lucky sample does not speak for the run.
double BestSample(std::span<const double> sorted, bool rising) {
  const size_t skipped = sorted.size() / 10;
  return sorted[rising ? skipped : sorted.size() - 1 - skipped];
}

// What the baseline's runs say of one series, in one direction.
struct Past {
  RelativeScale scale;
  std::vector<const AlignedRun*> runs;  // Those that have it, oldest first.
  std::vector<double> best;             // By run, on the scale.
  std::optional<double> spread;
  size_t recent = 0;  // How many of the newest runs say what it usually is.
  size_t newest = 0;  // How many are of the newest record.

  std::vector<double> RecentBest() const { return {best.end() - recent, best.end()}; }
};

class HistoryModel final : public NoiseModel {
 public:
  using NoiseModel::NoiseModel;

  Values Estimate(Item item) const override {
    Values values = table_.At(item);
    if (comparison_.baseline_run_count() < 2 || IsAbsent(values.baseline)) return values;
    const Past past = PastOf(item, IsLowerBetter());
    if (!past.runs.empty()) values.baseline = MedianOfLast(past.recent, past, item);
    return values;
  }

  Runs Window(Item item) const override {
    const Past past = PastOf(item, IsLowerBetter());
    return comparison_.baseline_runs().subspan(
        past.runs.empty() ? 0 : past.runs[past.runs.size() - past.recent]->index);
  }

  size_t most_tests() const override { return stats::kMostTimingTests; }

  std::optional<Evidence> Test(Item item, const Limit& limit,
                               const CallPaths* /*paths*/) const override {
    Evidence evidence = {table_.At(item)};
    const bool has_history = comparison_.baseline_run_count() > 1 && !IsAbsent(evidence.baseline);
    if (!has_history && !limit.IsCrossed(evidence)) return std::nullopt;
    const Past past = PastOf(item, limit.rising);
    Values newest = evidence;
    if (!past.runs.empty()) {
      evidence.baseline = MedianOfLast(past.recent, past, item);
      newest.baseline = MedianOfLast(past.newest, past, item);
    }
    // The base commit's own record always counts, so a change passes only if it passes both.
    if (!limit.IsCrossed(evidence) && !limit.IsCrossed(newest)) return std::nullopt;
    const bool past_both = limit.IsCrossed(evidence) && limit.IsCrossed(newest);
    const Values other = limit.IsCrossed(evidence) ? newest : Values(evidence);
    if (!limit.IsCrossed(evidence)) evidence.baseline = newest.baseline;
    if (!limit.RestsOn(evidence.baseline)) {
      AddDoubt(evidence, !limit.IsCrossed({kAbsent, BestCurrent(item, limit.rising)}),
               Doubt::kBestWithinLimit, BestCurrent(item, limit.rising));
    } else if (past.runs.empty()) {
      evidence.doubt = Doubt::kNoRunOnThisCpu;
    } else {
      Screen(item, limit, past, limit.Threshold(other.baseline), evidence);
    }
    AddDoubt(evidence, !past_both, Doubt::kRecentRunAsBad, other.baseline);
    return evidence;
  }

 private:
  bool IsLowerBetter() const { return table_.metric().better != Better::kHigher; }

  static void AddDoubt(Evidence& evidence, bool applies, Doubt doubt, double figure) {
    if (!applies || evidence.doubt != Doubt::kNone) return;
    evidence.doubt = doubt;
    evidence.figure = figure;
  }

  bool IsOfThisCpu(const AlignedRun& run) const {
    const std::string& model = comparison_.current().cpu_model;
    return model.empty() || run.run->cpu_model.empty() || run.run->cpu_model == model;
  }
  bool IsAllOfOtherCpus() const {
    return std::ranges::none_of(comparison_.baseline_runs(),
                                [&](const AlignedRun& run) { return IsOfThisCpu(run); });
  }

  // The runs of this CPU model that have the series; those of others, only if there are none.
  Past RunsOf(Item item, bool rising) const {
    Past past = {{rising}};
    const bool any_cpu = IsAllOfOtherCpus();
    double least = HUGE_VAL;
    double largest = 1e-300;
    for (const AlignedRun& run : comparison_.baseline_runs()) {
      if ((!any_cpu && !IsOfThisCpu(run)) || !std::isfinite(table_.ValueIn(run, item))) continue;
      const std::span<const double> samples = table_.SamplesIn(run, item);
      past.runs.push_back(&run);
      least = std::min(least, samples.front());
      largest = std::max({largest, -samples.front(), samples.back()});
    }
    if (least <= 0) past.scale.unit = largest;
    return past;
  }

  // The mean over the past runs that have repetitions.
  std::optional<double> VarianceOf(Item item, const Past& past) const {
    double sum = 0;
    double count = 0;
    std::vector<double> scaled;
    for (const AlignedRun* run : past.runs) {
      const std::span<const double> samples = table_.SamplesIn(*run, item);
      if (samples.size() < 2) continue;
      scaled.resize(samples.size());
      std::ranges::transform(samples, scaled.begin(), past.scale);
      if (!past.scale.rising) std::ranges::reverse(scaled);
      sum += stats::RepetitionVariance(scaled);
      ++count;
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
  }

  double SuiteVariance() const {
    return suite_variance_.Get([&] {
      std::vector<double> shares;
      for (Item item = 0; item < comparison_.size(); ++item) {
        if (!table_.IsNoisyInBaseline(item)) continue;
        if (const std::optional<double> own = VarianceOf(item, RunsOf(item, IsLowerBetter())))
          shares.push_back(stats::ShareOfSuiteVariance(*own));
      }
      std::ranges::sort(shares);  // The sum must not depend on the order of rows.
      double mean = 0;
      for (const double share : shares) mean += share / static_cast<double>(shares.size());
      return mean;
    });
  }

  Past PastOf(Item item, bool rising) const {
    Past past = RunsOf(item, rising);
    if (past.runs.empty()) return past;
    for (const AlignedRun* run : past.runs) {
      past.best.push_back(past.scale(BestSample(table_.SamplesIn(*run, item), rising)));
      past.recent += run >= comparison_.since_accepted().data() ? 1 : 0;
      past.newest += run->record == past.runs.back()->record ? 1 : 0;
    }
    std::optional<stats::Repetitions> repetitions;
    if (const std::optional<double> own = VarianceOf(item, past))
      repetitions = {*own, table_.IsNoisyInBaseline(item) ? SuiteVariance() : *own};
    past.spread = stats::TimingSpread(past.best, repetitions);
    past.recent = std::max(std::min(past.recent, stats::kRecentRuns), past.newest);
    past.recent = stats::RunsSinceStep(past.RecentBest(), past.newest, past.spread.value_or(0));
    return past;
  }

  double MedianOfLast(size_t count, const Past& past, Item item) const {
    std::vector<double> values;
    for (const AlignedRun* run : std::span(past.runs).last(count))
      values.push_back(table_.ValueIn(*run, item));
    return stats::Median(values);
  }

  // The best sample of each current run, the best run first.
  std::vector<double> CurrentRuns(Item item, bool rising) const {
    std::vector<double> best;
    for (const AlignedRun& run : comparison_.current_runs()) {
      if (std::isfinite(table_.ValueIn(run, item)))
        best.push_back(BestSample(table_.SamplesIn(run, item), rising));
    }
    std::ranges::sort(best, [&](double a, double b) { return rising ? a < b : a > b; });
    return best;
  }
  // Of many runs it is the lower quartile.
  double BestCurrent(Item item, bool rising) const {
    const std::vector<double> best = CurrentRuns(item, rising);
    return best[(best.size() - 1) / 4];
  }

  // To fail, the best current sample must be past the limit for every recent run, and stand clear
  // of the noise around what is usual. The median must be past `threshold` too.
  void Screen(Item item, const Limit& limit, const Past& past, double threshold,
              Evidence& evidence) const {
    const size_t runs = CurrentRuns(item, limit.rising).size();
    const double best = BestCurrent(item, limit.rising);
    std::vector<double> recent = past.RecentBest();
    const double worst = past.scale.ValueAt(std::ranges::max(recent));
    evidence.noise = Noise{.baseline_runs = past.recent, .current_runs = runs};
    AddDoubt(evidence, IsAllOfOtherCpus(), Doubt::kOtherCpu, 0);
    const bool reached = !limit.IsCrossed({worst, best});
    const bool best_passes = reached && !limit.IsCrossed({evidence.baseline, best});
    AddDoubt(evidence, best_passes, Doubt::kBestWithinLimit, best);
    AddDoubt(evidence, reached, Doubt::kRecentRunAsBad, worst);
    if (!past.spread) {
      evidence.basis = Basis::kNoiseUnknown;
      return;
    }
    // The best of several runs is compared with what the best of as many past runs would be.
    const double usual =
        stats::Quantile(recent, std::max(0.25, 1 / (static_cast<double>(runs) + 1)));
    evidence.noise->spread = 100 * *past.spread;
    evidence.p_value = stats::TimingPValue((past.scale(best) - usual) / *past.spread, runs);
    if (best_passes) return;  // Then it is not the size of the change that leaves the doubt.
    const double least = past.scale(limit.Threshold(worst));
    const double above_best = past.scale(evidence.current) - past.scale(best);
    evidence.sure_from = [=, scale = past.scale, spread = *past.spread](double alpha) {
      const double needed = std::max(least, usual + spread * stats::TimingSpreadsAt(alpha, runs));
      return scale.ValueAt(std::max(needed + above_best, scale(threshold)));
    };
  }

  Lazy<double> suite_variance_;
};

}  // namespace

std::unique_ptr<const NoiseModel> MakeHistoryModel(const MetricTable& table) {
  return std::make_unique<HistoryModel>(table);
}

}  // namespace noworse
