#include "experiment/benchmark_pairs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.h"
#include "experiment/count_pairs.h"
#include "experiment/placement.h"
#include "sources/sources.h"

namespace noworse {
namespace {

constexpr double kUsualOwnSeconds = 1;  // The default budget has a share for such a benchmark.
constexpr Seconds kShortWait = std::chrono::seconds(30);

// Where noworse sets the iterations, it cannot ask for seconds.
bool RunsLong(const PairedBenchmark& benchmark) {
  const Traits& traits = benchmark.any().traits;
  return traits.loop != Traits::Loop::kFixed && traits.own_seconds > kUsualOwnSeconds;
}

// A check runs it thrice at its own length: on each side, and for its allocations. A harness that
// counts CPU time runs a waiting benchmark for many times as long as another.
size_t SharesOfBudget(const PairedBenchmark& benchmark) {
  const Traits& traits = benchmark.any().traits;
  const double for_samples =
      static_cast<double>(traits.own_samples) * benchmark.any().Typical(TheClock(), kTime) / 1e9;
  const double own = std::fmax(for_samples, RunsLong(benchmark) ? traits.own_seconds : 0);
  return static_cast<size_t>(std::max(std::ceil(4 * own / kBudgetOfBenchmark.count()),
                                      benchmark.habits().mostly_waits ? 6.0 : 1.0));
}

class BenchmarkPairs final : public Sampler {
 public:
  BenchmarkPairs(const Source& source, PairedBaseline baseline, BenchmarkPlan plan,
                 Progress& progress)
      : source_(source),
        baseline_(std::move(baseline)),
        plan_(std::move(plan)),
        runner_(suites_, source.name, plan_.jobs, progress) {}

  absl::Status Open(const MeasureOptions& options) {
    for (const Count& count : plan_.instruments.counts)
      RETURN_IF_ERROR(count.instrument->CheckInstalled());
    ASSIGN_OR_RETURN(suites_[kCurrent], Suite::Open(source_, plan_.programs[kCurrent], options));
    const Suite& current = *suites_[kCurrent];
    if (current.benchmarks().empty()) {
      return Error(
          "%s has no benchmark that was asked for; --match takes a glob of the whole name, such as "
          "'*parse*'",
          Quoted(current.line()));
    }
    if (has_baseline()) {
      absl::StatusOr<Suite> baseline =
          Suite::Open(source_, plan_.programs[kBaseline], options, &current);
      if (baseline.ok() && &baseline->type() != &current.type())
        baseline = Error("%s is missing, or another kind of program", Quoted(baseline->line()));
      if (absl::IsCancelled(baseline.status())) return baseline.status();
      baseline_.failure = Message(baseline.status());
      if (baseline.ok()) suites_[kBaseline] = *std::move(baseline);
    }
    PairByName(source_.together && !options.in_turns);
    is_shortened_ = options.budget && *options.budget < kBudgetOfBenchmark * size() &&
                    std::ranges::any_of(benchmarks_, RunsLong);
    if (is_shortened_) runner_.ShortenOwnLength(kUsualOwnSeconds);
    if (plan_.instruments.times) timings_.emplace(benchmarks_, plan_.limits, runner_);
    for (const Count& count : plan_.instruments.counts)
      counts_.emplace_back(count, benchmarks_, runner_);
    return absl::OkStatus();
  }

  size_t size() const override {
    size_t size = 0;
    for (const PairedBenchmark& each : benchmarks_) size += SharesOfBudget(each);
    return size;
  }

  absl::Status Start(Deadline deadline) override {
    RETURN_IF_ERROR(CheckLoadsOfBase(deadline));
    if (timings_) RETURN_IF_ERROR(timings_->ProbeAll(deadline));
    for (CountPairs& count : counts_) RETURN_IF_ERROR(count.Start(deadline, TimeStillNeeded()));
    is_late_ = Clock::now() > deadline;
    NoteBaselineFailures();
    if (std::ranges::none_of(suites_[kCurrent]->benchmarks(), &Observed::is_reached))
      return Error("%s was not measured within the budget; it hangs, or needs a longer --budget",
                   benchmarks_[0].any().name);
    return suites_[kCurrent]->CheckAnyResult();
  }

  absl::StatusOr<bool> MeasureMore(const Agenda& agenda, Deadline deadline) override {
    for (CountPairs& count : counts_) count.SkipNeedlessChecks(agenda);
    is_late_ |= Clock::now() > deadline;
    if (is_late_) return CloseChecks();
    bool did_some = false;
    for (CountPairs& count : counts_) {
      ASSIGN_OR_RETURN(const bool counted, count.CountMore(agenda, deadline));
      // In a large suite the timings' checks come first, since they may end it early.
      const bool is_time = agenda.has_verdict || TimeStillNeeded() < kShortWait;
      ASSIGN_OR_RETURN(const bool checked, is_time ? count.Check(deadline) : false);
      did_some |= counted || checked;
    }
    ASSIGN_OR_RETURN(const bool timed, timings_ ? timings_->TimeMore(agenda, deadline) : false);
    is_late_ = Clock::now() > deadline;
    return did_some || timed;
  }

  absl::StatusOr<bool> SimulateSlower(const Agenda& agenda, Deadline deadline) override {
    const Instrument* instrument = Simulations::InstrumentFor(benchmarks_[0].any().traits);
    if (!may_simulate() || instrument == nullptr) return false;
    const Members slower = Where(benchmarks_, [&](const PairedBenchmark& each) {
      return each.is_whole() && !each.has_only_probe() && agenda.slower.contains(each.any().name) &&
             simulations_.Begin(each, deadline);
    });
    Seconds patience{};
    for (const PairedBenchmark* each : slower)
      patience = std::max(patience, Simulations::PatienceFor(*each));
    const size_t rounds = (slower.size() + runner_.workers() - 1) / runner_.workers();
    const Deadline end = std::min(deadline, After(rounds * patience));
    RETURN_IF_ERROR(runner_.Sweep("finding the causes of", slower, *instrument, {end},
                                  [&](PairedBenchmark& each, const Pair& pair) {
                                    return simulations_.Take(each, pair, deadline);
                                  }));
    return !slower.empty();
  }

  bool may_simulate() const override {
    return plan_.instruments.times && plan_.instruments.simulates_failures;
  }

  absl::Status Update(Sides& sides) const override {
    PairedBaseline baseline = baseline_;
    baseline.same_work = simulations_.WithSameWork();
    baseline.simulated = simulations_.Differences();
    for (const PairedBenchmark& each : benchmarks_) {
      if (each.pairs() < kLeastToBlame && IsUnfinished(each))
        baseline.barely_measured.insert(each.any().name);
    }
    if (has_baseline()) {
      ASSIGN_OR_RETURN(baseline.record.runs, RunsOf(kBaseline, Failures::kLeftOut));
      baseline.in_other_shards = suites_[kBaseline]->share().elsewhere.size();
    }
    sides.baseline = std::move(baseline);
    sides.share = suites_[kCurrent]->share();
    for (const PairedBenchmark& each : benchmarks_) {
      if (!each.any().is_reached()) sides.share.elsewhere.insert(each.any().name);
    }
    ASSIGN_OR_RETURN(sides.current, RunsOf(kCurrent, Failures::kAsFlaws));
    return absl::OkStatus();
  }

  size_t pair_count() const override {
    size_t pairs = 0;
    for (const PairedBenchmark& each : benchmarks_)
      pairs += each.is_whole() ? each.pairs_taken() : 0;
    return pairs;
  }

  Seconds TimeStillNeeded() const override {
    return timings_ ? timings_->TimeStillNeeded() : Seconds();
  }

  void Remark(Seconds spent, Remarks& remarks) const override {
    if (timings_) timings_->Remark(source_.name, remarks);
    if (is_shortened_) {
      remarks.notes.push_back(Cat(source_.name,
                                  ": to fit the budget, the long runs lasted for 1 s, which is "
                                  "less than the harness's own length"));
    }
    simulations_.Remark(source_.name, remarks);
    remarks.Add({.warnings = WarningsOnGaps(suites_[kCurrent]->benchmarks(), source_.name)});
    if (is_late_) RemarkOnBudget(spent, remarks);
  }

 private:
  bool has_baseline() const { return baseline_.failure.empty(); }

  void PairByName(bool may_share) {
    std::vector<std::array<Observed*, 2>> all;
    std::map<std::string_view, size_t> places;
    for (const size_t side : {kCurrent, kBaseline}) {
      for (Observed& each :
           suites_[side] ? std::span(suites_[side]->benchmarks()) : std::span<Observed>()) {
        const size_t place = places.try_emplace(each.name, all.size()).first->second;
        all.resize(places.size());
        all[place][side] = &each;
      }
    }
    for (const std::array<Observed*, 2>& sides : all) benchmarks_.emplace_back(sides, may_share);
  }

  bool CloseChecks() {
    bool closed_some = false;
    for (PairedBenchmark& each : benchmarks_) closed_some |= each.CloseCheck();
    return closed_some;
  }

  absl::StatusOr<std::vector<RunPtr>> RunsOf(size_t side, Failures failures) const {
    size_t most = 1;
    size_t fewest = SIZE_MAX;
    for (const PairedBenchmark& each : benchmarks_) {
      most = std::max(most, each.pairs());
      for (const auto& [instrument, counts] : each.any().counts)
        most = std::max(most, counts.size());
      if (each.is_whole() && each.pairs() > 0) fewest = std::min(fewest, each.pairs());
    }
    ASSIGN_OR_RETURN(
        std::vector<RunPtr> runs,
        AsRuns(suites_[side]->benchmarks(), plan_.limits.in_step ? std::min(most, fewest) : most,
               failures, suites_[side]->line()));
    std::vector<RunPtr> first = {runs[0]};
    RETURN_IF_ERROR(KeepMetrics(source_, first));
    // A later run may have only metrics that are not kept.
    for (RunPtr& run : runs)
      run = KeepMetrics(source_, first = {run}).ok() ? first[0] : std::make_shared<const Run>();
    return runs;
  }

  absl::Status CheckLoadsOfBase(Deadline deadline) const {
    const std::optional<Suite>& base = suites_[kBaseline];
    if (!plan_.strays || plan_.strays->is_idle() || !base || base->benchmarks().empty())
      return absl::OkStatus();
    return plan_.strays->Check(
        [&] { base->Observe(TheClock(), {&base->benchmarks()[0].name, 1}, {deadline}); });
  }

  // A benchmark that fails in the baseline cannot be judged. If all do, there is no baseline.
  void NoteBaselineFailures() {
    if (!suites_[kBaseline]) return;
    baseline_.failure = Message(suites_[kBaseline]->CheckAnyResult());
    if (!has_baseline()) return;
    for (PairedBenchmark& each : benchmarks_) {
      if (each.side(kBaseline) != nullptr && !each.Has(kBaseline))
        each.Fail(kBaseline, each.side(kBaseline)->failure);
    }
  }

  bool IsUnfinished(const PairedBenchmark& benchmark) const {
    const auto has_missed = [&](const CountPairs& count) { return count.HasMissed(benchmark); };
    return benchmark.is_sound() &&
           (!benchmark.any().is_reached() || std::ranges::any_of(counts_, has_missed) ||
            (timings_ && timings_->IsUnfinished(benchmark)));
  }

  void RemarkOnBudget(Seconds spent, Remarks& remarks) const {
    std::vector<std::string> left;
    size_t reached = 0;
    for (const PairedBenchmark& each : benchmarks_) {
      reached += each.any().is_reached() ? 1 : 0;
      if (IsUnfinished(each)) left.push_back(each.any().name);
    }
    if (left.empty()) return;
    // A first look is followed by several pairs.
    const size_t all = benchmarks_.size();
    const Seconds enough =
        (reached < all ? 5 * spent * all / reached : 1.5 * spent) + 2 * TimeStillNeeded();
    remarks.errors.push_back(
        absl::StrFormat("source %s was not measured within the budget: %d of %s had a first look, "
                        "and %d were finished. "
                        "One that was not is %s. Unless it hangs, --budget %.0fm should do; "
                        "--shard spreads the work over several jobs",
                        Quoted(source_.name), reached, Counted(all, "benchmark"), all - left.size(),
                        left[0], std::ceil(enough.count() / 60)));
  }

  const Source& source_;
  PairedBaseline baseline_;
  BenchmarkPlan plan_;
  Suites suites_;
  std::vector<PairedBenchmark> benchmarks_;
  TrialRunner runner_;
  std::optional<TimingPairs> timings_;
  std::vector<CountPairs> counts_;
  Simulations simulations_;
  bool is_late_ = false;
  bool is_shortened_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Sampler>> MakeBenchmarkPairs(const Source& source,
                                                            PairedBaseline baseline,
                                                            BenchmarkPlan plan,
                                                            const MeasureOptions& options,
                                                            Progress& progress) {
  auto pairs =
      std::make_unique<BenchmarkPairs>(source, std::move(baseline), std::move(plan), progress);
  progress.Set(Cat("listing the benchmarks of ", source.name));
  RETURN_IF_ERROR(pairs->Open(options));
  return pairs;
}

}  // namespace noworse
