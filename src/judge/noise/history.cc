#include "judge/noise/history.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "judge/noise/ceiling.h"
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

// The baseline's runs that have a series, oldest first.
struct PastRuns {
  RelativeScale scale;
  std::vector<const AlignedRun*> runs;
  std::vector<std::span<const double>> samples;
};

// What they say of it, in one direction.
struct Past {
  RelativeScale scale;
  std::optional<double> spread;
  size_t recent = 0;        // How many of the newest runs say what it usually is. 0 if none has it.
  size_t first_recent = 0;  // Among the baseline's runs.
  double median = 0;        // The median of the recent runs' values.
  double newest = 0;        // The median of the newest record's runs.
  // Of the recent runs' best samples, on the scale: the worst, and what the current best is held
  // to.
  double worst = 0;
  double usual = 0;
};

class HistoryModel final : public NoiseModel {
 public:
  using NoiseModel::NoiseModel;

  Values Estimate(Item item) const override {
    Values values = table_.At(item);
    if (comparison_.baseline_run_count() < 2 || IsAbsent(values.baseline)) return values;
    const Past past = PastOf(item, IsLowerBetter());
    if (past.recent > 0) values.baseline = past.median;
    return values;
  }

  Runs Window(Item item) const override {
    if (comparison_.baseline_run_count() < 2) return comparison_.baseline_runs();
    return comparison_.baseline_runs().subspan(PastOf(item, IsLowerBetter()).first_recent);
  }

  size_t most_tests() const override { return stats::kMostTimingTests; }

  std::optional<Evidence> Test(Item item, const Limit& limit,
                               const CallPaths* /*paths*/) const override {
    Evidence evidence = {table_.At(item)};
    const bool has_history = comparison_.baseline_run_count() > 1 && !IsAbsent(evidence.baseline);
    if (!has_history && !limit.IsCrossed(evidence)) return std::nullopt;
    const Past past = PastOf(item, limit.rising);
    Values newest = evidence;
    if (past.recent > 0) {
      evidence.baseline = past.median;
      newest.baseline = past.newest;
    }
    // The base commit's own record always counts, so a change passes only if it passes both.
    if (!limit.IsCrossed(evidence) && !limit.IsCrossed(newest)) return std::nullopt;
    const bool past_both = limit.IsCrossed(evidence) && limit.IsCrossed(newest);
    const Values other = limit.IsCrossed(evidence) ? newest : Values(evidence);
    if (!limit.IsCrossed(evidence)) evidence.baseline = newest.baseline;
    if (!limit.RestsOn(evidence.baseline)) {
      AddDoubt(evidence, !limit.IsCrossed({kAbsent, BestCurrent(item, limit.rising)}),
               doubts::BestWithinLimit{BestCurrent(item, limit.rising)});
    } else if (past.recent == 0) {
      evidence.doubt = doubts::NoRunOnThisCpu();
    } else {
      Screen(item, limit, past, limit.Threshold(other.baseline), evidence);
    }
    evidence.is_past_ceiling = past_both && IsPastCeiling(table_, item, limit.rising, evidence);
    AddDoubt(evidence, !past_both, doubts::RecentRunAsBad{other.baseline});
    return evidence;
  }

 private:
  bool IsLowerBetter() const { return table_.metric().better != Better::kHigher; }

  static void AddDoubt(Evidence& evidence, bool applies, const Doubt& doubt) {
    if (applies && !evidence.doubt) evidence.doubt = doubt;
  }

  bool IsOfThisCpu(const AlignedRun& run) const {
    const std::string& model = comparison_.current().cpu_model;
    return model.empty() || run.run->cpu_model.empty() || run.run->cpu_model == model;
  }

  // The runs of this CPU model; those of others, only if there are none.
  const std::vector<const AlignedRun*>& ComparableRuns() const {
    return comparable_.Get([&] {
      std::vector<const AlignedRun*> own;
      std::vector<const AlignedRun*> others;
      for (const AlignedRun& run : comparison_.baseline_runs())
        (IsOfThisCpu(run) ? own : others).push_back(&run);
      return own.empty() ? others : own;
    });
  }

  PastRuns RunsOf(Item item, bool rising) const {
    PastRuns past = {{rising}};
    past.runs.reserve(ComparableRuns().size());
    past.samples.reserve(ComparableRuns().size());
    double least = HUGE_VAL;
    double largest = 1e-300;
    for (const AlignedRun* run : ComparableRuns()) {
      const std::span<const double> samples = table_.SamplesIn(*run, item);
      if (samples.empty() ||
          !std::isfinite(samples.size() == 1 ? samples[0] : table_.ValueIn(*run, item)))
        continue;
      past.runs.push_back(run);
      past.samples.push_back(samples);
      least = std::min(least, samples.front());
      largest = std::max({largest, -samples.front(), samples.back()});
    }
    if (least <= 0) past.scale.unit = largest;
    return past;
  }

  // The mean over the past runs that have repetitions.
  static std::optional<double> VarianceOf(const PastRuns& past) {
    double sum = 0;
    double count = 0;
    std::vector<double> scaled;
    for (const std::span<const double> samples : past.samples) {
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
        if (const std::optional<double> own = VarianceOf(RunsOf(item, IsLowerBetter())))
          shares.push_back(stats::ShareOfSuiteVariance(*own));
      }
      std::ranges::sort(shares);  // The sum must not depend on the order of rows.
      double mean = 0;
      for (const double share : shares) mean += share / static_cast<double>(shares.size());
      return mean;
    });
  }

  // With a history, every series is asked for several times, so all are worked out at once.
  Past PastOf(Item item, bool rising) const {
    if (comparison_.baseline_run_count() < 2 || rising != IsLowerBetter() || !table_.metric().noisy)
      return Summarize(item, rising);
    return pasts_.Get([&] {
      constexpr size_t kItemsPerTask = 256;
      std::vector<Past> all(comparison_.size());
      ParallelFor(all.size() / kItemsPerTask + 1, comparison_.jobs(), [&](size_t task) {
        for (size_t each = task * kItemsPerTask;
             each < std::min(all.size(), (task + 1) * kItemsPerTask); ++each)
          all[each] = Summarize(static_cast<Item>(each), rising);
      });
      return all;
    })[item];
  }

  Past Summarize(Item item, bool rising) const {
    const PastRuns runs = RunsOf(item, rising);
    Past past = {runs.scale};
    if (runs.runs.empty()) return past;
    std::vector<double> best(runs.runs.size());
    const AlignedRun* accepted = comparison_.since_accepted().data();
    size_t newest = 0;
    for (size_t i = 0; i < best.size(); ++i) {
      best[i] = past.scale(BestSample(runs.samples[i], rising));
      past.recent += runs.runs[i] >= accepted ? 1 : 0;
      newest += runs.runs[i]->record == runs.runs.back()->record ? 1 : 0;
    }
    std::optional<stats::Repetitions> repetitions;
    if (const std::optional<double> own = VarianceOf(runs))
      repetitions = {*own, table_.IsNoisyInBaseline(item) ? SuiteVariance() : *own};
    past.spread = stats::TimingSpread(best, repetitions);
    past.recent = std::max(std::min(past.recent, stats::kRecentRuns), newest);
    past.recent =
        stats::RunsSinceStep(std::span(best).last(past.recent), newest, past.spread.value_or(0));
    past.first_recent = runs.runs[best.size() - past.recent]->index;

    // The best of several runs is compared with what the best of as many past runs would be.
    const std::span<double> recent = std::span(best).last(past.recent);
    const auto current_runs = static_cast<double>(CurrentRuns(item, rising).size());
    past.worst = std::ranges::max(recent);
    past.usual = stats::Quantile(recent, std::max(0.25, 1 / (current_runs + 1)));
    for (size_t i = 0; i < recent.size(); ++i)
      recent[i] = table_.ValueIn(*runs.runs[best.size() - recent.size() + i], item);
    past.newest = stats::Median(recent.last(newest));
    past.median = stats::Median(recent);
    return past;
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
    const double worst = past.scale.ValueAt(past.worst);
    evidence.noise = Noise{.baseline_runs = past.recent, .current_runs = runs};
    AddDoubt(evidence, comparison_.is_from_other_cpu(), doubts::OtherCpu());
    const bool reached = !limit.IsCrossed({worst, best});
    const bool best_passes = reached && !limit.IsCrossed({evidence.baseline, best});
    AddDoubt(evidence, best_passes, doubts::BestWithinLimit{best});
    AddDoubt(evidence, reached, doubts::RecentRunAsBad{worst});
    if (!past.spread) {
      evidence.basis = Basis::kNoiseUnknown;
      return;
    }
    const double usual = past.usual;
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
  Lazy<std::vector<const AlignedRun*>> comparable_;
  Lazy<std::vector<Past>> pasts_;
};

}  // namespace

std::unique_ptr<const NoiseModel> MakeHistoryModel(const MetricTable& table) {
  return std::make_unique<HistoryModel>(table);
}

}  // namespace noworse
