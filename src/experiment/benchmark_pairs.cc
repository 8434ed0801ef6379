#include "experiment/benchmark_pairs.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <ranges>
#include <set>
#include <utility>

#include "base/text.h"
#include "experiment/placement.h"
#include "experiment/trials.h"
#include "sources/sources.h"

namespace noworse {
namespace {

constexpr size_t kPairsForASuspect = 4;
constexpr size_t kPairsBeforeCheck = 3;
// Once the gate has failed, other benchmarks only fill in the report.
constexpr size_t kMostPairsAfterVerdict = 16;
constexpr Seconds kLongestChecksAfterVerdict = std::chrono::minutes(2);
// Counts that differ are taken this often, to see whether they vary, and more only while unsettled.
constexpr size_t kCountsOfADifference = 4;
constexpr size_t kMostCounts = 16;
constexpr size_t kMostJitter = 4096;

using Members = std::vector<PairedBenchmark*>;

size_t CountsOf(const PairedBenchmark& benchmark, const Instrument& instrument) {
  const auto found = benchmark.any().counts.find(instrument.name());
  return found == benchmark.any().counts.end() ? 0 : found->second.size();
}

// Whether the current side has more of something that the instrument counts exactly.
bool CountsMore(const PairedBenchmark& benchmark, const Instrument& instrument, bool or_less) {
  return benchmark.is_whole() &&
         std::ranges::any_of(instrument.metrics(), [&](std::string_view metric) {
           const double gain = benchmark.side(kCurrent)->Typical(instrument, metric) -
                               benchmark.side(kBaseline)->Typical(instrument, metric);
           return metric != kPeakMemory && (gain > 0 || (or_less && gain < 0));
         });
}

class BenchmarkPairs final : public Sampler {
 public:
  BenchmarkPairs(const Source& source, PairedBaseline baseline, BenchmarkPlan plan,
                 Progress& progress)
      : source_(source),
        baseline_(std::move(baseline)),
        plan_(std::move(plan)),
        progress_(progress) {}

  absl::Status Open(const MeasureOptions& options) {
    for (const Count& count : plan_.instruments.counts)
      RETURN_IF_ERROR(count.instrument->CheckInstalled());
    ASSIGN_OR_RETURN(suites_[kCurrent],
                     Suite::Open(source_, plan_.programs[kCurrent], plan_.instruments, options));
    const Suite& current = *suites_[kCurrent];
    if (current.benchmarks().empty())
      return Error("%s has no benchmark that was asked for", Quoted(current.line()));
    if (has_baseline()) {
      absl::StatusOr<Suite> baseline =
          Suite::Open(source_, plan_.programs[kBaseline], plan_.instruments, options, &current);
      if (baseline.ok() && &baseline->type() != &current.type())
        baseline = Error("%s is missing, or another kind of program", Quoted(baseline->line()));
      if (absl::IsCancelled(baseline.status())) return baseline.status();
      baseline_.failure = Message(baseline.status());
      if (baseline.ok()) suites_[kBaseline] = *std::move(baseline);
    }
    PairByName(source_.together && !options.in_turns);
    return absl::OkStatus();
  }

  size_t size() const override { return benchmarks_.size(); }

  absl::Status Start(Deadline deadline) override {
    RETURN_IF_ERROR(CheckLoadsOfBase(deadline));
    if (plan_.instruments.times) RETURN_IF_ERROR(ProbeAll(deadline));
    for (const Count& count : plan_.instruments.counts) RETURN_IF_ERROR(CountAll(count, deadline));
    NoteBaselineFailures();
    if (std::ranges::none_of(suites_[kCurrent]->benchmarks(), &Observed::is_reached))
      return Error("%s was not measured within the budget; it hangs, or needs a longer --budget",
                   benchmarks_[0].any().name);
    return suites_[kCurrent]->CheckAnyResult();
  }

  absl::StatusOr<bool> MeasureMore(const Agenda& agenda, Deadline deadline) override {
    is_late_ |= Clock::now() > deadline;
    if (is_late_) return false;
    bool did_some = false;
    for (const Count& count : plan_.instruments.counts) {
      const Members open =
          Where([&](const PairedBenchmark& each) { return NeedsCount(each, count, agenda); });
      RETURN_IF_ERROR(TakeCounts(count, open, deadline));
      did_some |= !open.empty();
    }
    if (!plan_.instruments.times) return did_some;
    // Checks are taken a part at a time, so that suspects need not wait for them all.
    skips_checks_ = agenda.has_verdict && TimeStillNeeded() > kLongestChecksAfterVerdict;
    Members checks = Where([&](const PairedBenchmark& each) {
      return each.needs_check() && (!skips_checks_ || agenda.slower.contains(each.any().name)) &&
             !each.needs_pair_before_check() &&
             (each.pairs() >= kPairsBeforeCheck || PairsWanted(each, agenda) == 0);
    });
    std::ranges::stable_partition(checks, [&](const PairedBenchmark* each) {
      return agenda.slower.contains(each->any().name);
    });
    if (!checks.empty() && checks[0]->any().traits.batch.empty())
      checks.resize(std::min(checks.size(), std::max(2 * workers(), benchmarks_.size() / 16)));
    std::vector<Trial> trials = PlanPairs(agenda, checks, deadline);
    RunTrials(trials, suites_, workers());
    for (const Trial& trial : trials) RETURN_IF_ERROR(RecordPairs(trial));
    return did_some || !trials.empty();
  }

  absl::StatusOr<bool> SimulateSlower(const Agenda& agenda, Deadline deadline) override {
    const Instrument* instrument = Simulations::InstrumentFor(benchmarks_[0].any().traits);
    if (!may_simulate() || instrument == nullptr) return false;
    const Members slower = Where([&](const PairedBenchmark& each) {
      return each.is_whole() && !each.has_only_probe() && agenda.slower.contains(each.any().name) &&
             simulations_.Begin(each, deadline);
    });
    RETURN_IF_ERROR(Sweep("finding the causes of", slower, *instrument, {deadline},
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
    if (has_baseline()) {
      ASSIGN_OR_RETURN(baseline.record.runs, RunsOf(kBaseline, Failures::kLeftOut));
    }
    sides.baseline = std::move(baseline);
    sides.elsewhere = suites_[kCurrent]->in_other_shards();
    for (const PairedBenchmark& each : benchmarks_) {
      if (!each.any().is_reached()) sides.elsewhere.insert(each.any().name);
    }
    ASSIGN_OR_RETURN(sides.current, RunsOf(kCurrent, Failures::kAsFlaws));
    return absl::OkStatus();
  }

  size_t pair_count() const override {
    size_t pairs = 0;
    for (const PairedBenchmark& each : benchmarks_) pairs += each.is_whole() ? each.pairs() : 0;
    return pairs;
  }

  // A harness runs a benchmark for about a second, and the sides of a check share a core.
  Seconds TimeStillNeeded() const override {
    const Seconds each = checks_ > 0 ? time_of_checks_ / checks_ : Seconds(2);
    const auto due = plan_.instruments.times
                         ? std::ranges::count_if(benchmarks_, &PairedBenchmark::needs_check)
                         : 0;
    return each * due / workers();
  }

  void Remark(Seconds spent, Remarks& remarks) const override {
    std::map<std::string, std::vector<std::string>> notes;
    for (const PairedBenchmark& each : benchmarks_) {
      if (!each.is_whole() || each.pairs() == 0) continue;
      notes[each.sharing() == Sharing::kTogether
                ? "both sides ran at once on one core, so `time` is CPU time"
                : Cat("the sides ran in turns, which is less precise, since ",
                      ReasonFor(each.sharing()))]
          .push_back(each.any().name);
      if (each.keeps_own_length())
        notes
            ["brief samples differed from a run of the harness's own length, so all have that "
             "length"]
                .push_back(each.any().name);
    }
    for (const auto& [note, names] : notes)
      remarks.notes.push_back(Cat(Naming(names, source_.name), ": ", note));
    simulations_.Remark(source_.name, remarks);
    remarks.Add({.warnings = WarningsOnGaps(suites_[kCurrent]->benchmarks(), source_.name)});
    if (skips_checks_) {
      remarks.warnings.push_back(Cat(
          source_.name, ": since the gate fails anyway, ",
          Counted(std::ranges::count_if(benchmarks_, &PairedBenchmark::needs_check), "benchmark"),
          " had only brief pairs, which can miss a rare cost"));
    }
    if (is_late_) RemarkOnBudget(spent, remarks);
  }

 private:
  bool has_baseline() const { return baseline_.failure.empty(); }
  size_t workers() const {
    return suites_[kCurrent]->may_overlap() ? std::min<size_t>(plan_.jobs, UsableCores().size())
                                            : 1;
  }

  Members Where(const std::function<bool(const PairedBenchmark&)>& holds) {
    Members members;
    for (PairedBenchmark& each : benchmarks_) {
      if (each.is_sound() && holds(each)) members.push_back(&each);
    }
    return members;
  }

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

  absl::StatusOr<std::vector<RunPtr>> RunsOf(size_t side, Failures failures) const {
    size_t most = 1;
    size_t fewest = SIZE_MAX;
    for (const PairedBenchmark& each : benchmarks_) {
      most = std::max(most, each.pairs());
      for (const auto& [instrument, counts] : each.any().counts)
        most = std::max(most, counts.size());
      if (each.is_whole() && each.pairs() > 0) fewest = std::min(fewest, each.pairs());
    }
    ASSIGN_OR_RETURN(std::vector<RunPtr> runs, AsRuns(suites_[side]->benchmarks(),
                                                      plan_.in_step ? std::min(most, fewest) : most,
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

  void AddTrials(const Members& members, const Instrument& instrument, const Conditions& conditions,
                 std::vector<Trial>& trials) {
    const bool is_timing =
        &instrument == &TheClock() && conditions.purpose == Conditions::Purpose::kSample;
    const auto key = [&](const PairedBenchmark* each) {
      const Traits& traits = each->any().traits;
      if (traits.batch.empty() || !instrument.TakesBatches(traits)) return std::string();
      return Cat(traits.batch, each->sharing() == Sharing::kTogether ? "+" : "-",
                 each->keeps_own_length() ? "+" : "-");
    };
    for (Members& batch : InBatches(members, key)) {
      const PairedBenchmark& first = *batch[0];
      Trial trial = {std::move(batch), &instrument,
                     conditions,       Trial::Seating::kInTurns,
                     random_() % 2,    {random_() % kMostJitter, random_() % kMostJitter}};
      if (is_timing) {
        trial.seating = first.sharing() == Sharing::kTogether ? Trial::Seating::kOneCore
                                                              : Trial::Seating::kWholeMachine;
        trial.conditions.at_own_length |= first.keeps_own_length();
      }
      if (conditions.purpose != Conditions::Purpose::kConduct)
        trial.conditions.habits = first.habits();
      trials.push_back(std::move(trial));
    }
  }

  // Observes the members once, several at a time. What fails that way may have met another copy of
  // its program, so it is tried again alone. What the deadline cuts short is not passed on.
  absl::Status Sweep(std::string_view activity, const Members& members,
                     const Instrument& instrument, const Conditions& conditions,
                     const std::function<absl::Status(PairedBenchmark&, const Pair&)>& take) {
    std::vector<Trial> trials;
    AddTrials(members, instrument, conditions, trials);
    const Clock::time_point start = Clock::now();
    const size_t at_once = 8 * workers();
    for (size_t done = 0; done < trials.size(); done += at_once) {
      if (done > 0) {
        const Seconds left =
            (Clock::now() - start) * (trials.size() - done) / done + TimeStillNeeded();
        progress_.Update(absl::StrFormat("%s %d of %d in %s; at least %s left", activity, done,
                                         trials.size(), source_.name, RoughTime(left.count())));
      }
      const std::span<Trial> some =
          std::span(trials).subspan(done, std::min(at_once, trials.size() - done));
      RunTrials(some, suites_, workers());
      for (Trial& trial : some) {
        if (workers() > 1 && some.size() > 1 && std::ranges::any_of(trial.pairs, HasFailed))
          RunTrials({&trial, 1}, suites_, 1);
        for (size_t i = 0; i < trial.members.size(); ++i)
          RETURN_IF_ERROR(take(*trial.members[i], trial.pairs[i]));
        NoteLength(trial);
      }
    }
    return absl::OkStatus();
  }

  static bool HasFailed(const Pair& pair) {
    return std::ranges::any_of(
        pair, [](const auto& side) { return !side.ok() && !IsCutShort(side.status()); });
  }

  // Whether both sides ran to their end. Only an interrupt is an error.
  absl::StatusOr<bool> IsWhole(const Pair& pair) {
    for (const absl::StatusOr<Observation>& side : pair) {
      if (absl::IsCancelled(side.status())) return side.status();
    }
    const bool is_cut = IsCutShort(pair[kBaseline].status()) || IsCutShort(pair[kCurrent].status());
    is_late_ |= is_cut;
    return !is_cut;
  }

  void NoteLength(const Trial& trial) {
    if (trial.instrument != &TheClock() || is_late_) return;
    for (const PairedBenchmark* each : trial.members)
      longest_[each] = std::max({longest_[each], trial.took[kBaseline], trial.took[kCurrent]});
  }

  absl::Status ProbeAll(Deadline deadline) {
    const auto take = [&](PairedBenchmark& each, const Pair& pair) -> absl::Status {
      ASSIGN_OR_RETURN(const bool is_whole, IsWhole(pair));
      if (is_whole) each.TakeProbe(pair);
      return absl::OkStatus();
    };
    for (Members due; !is_late_ && !(due = Where(&PairedBenchmark::needs_probe)).empty();)
      RETURN_IF_ERROR(Sweep("a first look at", due, TheClock(),
                            {deadline, Conditions::Purpose::kConduct}, take));
    return absl::OkStatus();
  }

  absl::Status TakeCounts(const Count& count, const Members& members, Deadline deadline) {
    return Sweep(Cat("counting ", count.instrument->name(), " of"), members, *count.instrument,
                 {deadline}, [&](PairedBenchmark& each, const Pair& pair) -> absl::Status {
                   ASSIGN_OR_RETURN(const bool is_whole, IsWhole(pair));
                   if (!is_whole && CountsOf(each, *count.instrument) == 0)
                     uncounted_.insert(&each);
                   if (is_whole) ++attempts_[{&each, count.instrument}];
                   if (is_whole) each.TakeCount(count, pair);
                   return absl::OkStatus();
                 });
  }

  absl::Status CountAll(const Count& count, Deadline deadline) {
    const Instrument& instrument = *count.instrument;
    const auto is_due = [&](const PairedBenchmark& each) {
      return IsWorthTaking(count, each.any());
    };
    RETURN_IF_ERROR(TakeCounts(count, Where(is_due), deadline));
    if (instrument.repeats_exactly()) return absl::OkStatus();
    for (size_t round = 1; round < kCountsOfADifference; ++round) {
      RETURN_IF_ERROR(TakeCounts(count, Where([&](const PairedBenchmark& each) {
                                   return is_due(each) &&
                                          !each.any().IsTimedWith(instrument.metrics()[0]) &&
                                          CountsMore(each, instrument, true);
                                 }),
                                 deadline));
    }
    const Members grown = Where([&](const PairedBenchmark& each) {
      return is_due(each) && CountsMore(each, instrument, false);
    });
    return Sweep("finding what allocates in", grown, instrument,
                 {deadline, Conditions::Purpose::kCauses},
                 [](PairedBenchmark& each, const Pair& pair) {
                   for (const size_t side : {kBaseline, kCurrent}) {
                     if (pair[side].ok() && pair[side]->run)
                       each.side(side)->explanations.push_back(pair[side]->run);
                   }
                   return absl::OkStatus();
                 });
  }

  bool NeedsCount(const PairedBenchmark& benchmark, const Count& count, const Agenda& agenda) {
    const auto open = agenda.unsettled.find(benchmark.any().name);
    const auto is_open = [&](std::string_view metric) {
      return open->second.metrics.contains(metric) && !benchmark.any().IsTimedWith(metric);
    };
    return open != agenda.unsettled.end() && !count.instrument->repeats_exactly() &&
           attempts_[{&benchmark, count.instrument}] < kMostCounts &&
           std::ranges::any_of(count.instrument->metrics(), is_open);
  }

  // How many pairs a benchmark gets in this round. One that is on one side only may have been
  // renamed, so all such are measured if any is in doubt.
  size_t PairsWanted(const PairedBenchmark& benchmark, const Agenda& agenda) const {
    const size_t pairs = benchmark.pairs();
    const size_t batch = 1 + pairs / 32;
    if (benchmark.needs_pair_before_check()) return 1;
    const auto open_series = agenda.unsettled.find(benchmark.any().name);
    const bool is_suspect = open_series != agenda.unsettled.end() && open_series->second.is_suspect;
    if (pairs >= std::min(plan_.most_pairs, !agenda.has_verdict ? kMostPairs
                                            : is_suspect        ? 8 * kMostPairsAfterVerdict
                                                                : kMostPairsAfterVerdict))
      return 0;
    if (plan_.in_step && !agenda.unsettled.empty()) return batch;
    const auto is_open = [&](const PairedBenchmark& each) {
      const auto open = agenda.unsettled.find(each.any().name);
      return open != agenda.unsettled.end() &&
             std::ranges::any_of(open->second.metrics, [&](const std::string& metric) {
               return each.any().IsTimedWith(metric);
             });
    };
    if (!benchmark.is_whole())
      return std::ranges::any_of(
                 benchmarks_,
                 [&](const PairedBenchmark& each) { return !each.is_whole() && is_open(each); })
                 ? batch
                 : 0;
    if (!is_open(benchmark)) return pairs < plan_.least_pairs ? 1 : 0;
    const bool is_brief = !benchmark.keeps_own_length() && benchmark.any().traits.batch.empty();
    return is_brief && is_suspect ? std::max(batch, kPairsForASuspect) : batch;
  }

  // The most suspect come first, in case time runs out.
  std::vector<Trial> PlanPairs(const Agenda& agenda, const Members& checks, Deadline deadline) {
    std::vector<Members> layers;
    for (PairedBenchmark* each :
         Where([&](const PairedBenchmark& one) { return std::ranges::count(checks, &one) == 0; })) {
      const size_t wanted = PairsWanted(*each, agenda);
      layers.resize(std::max(layers.size(), wanted));
      for (size_t i = 0; i < wanted; ++i) layers[i].push_back(each);
    }
    std::vector<Trial> trials;
    for (const Members& layer : std::views::reverse(layers))
      AddTrials(layer, TheClock(), {deadline}, trials);
    // A process costs much where there are batches, so a core that would stand idle takes another
    // pair.
    for (size_t i = 0;
         !layers.empty() && checks.empty() && i < workers() && trials.size() < workers(); ++i)
      AddTrials(layers[0], TheClock(), {deadline}, trials);
    AddTrials(checks, TheClock(), {.deadline = deadline, .at_own_length = true}, trials);
    return trials;
  }

  absl::Status RecordPairs(const Trial& trial) {
    const bool together = trial.seating == Trial::Seating::kOneCore;
    for (size_t i = 0; i < trial.members.size(); ++i) {
      PairedBenchmark& each = *trial.members[i];
      const bool is_check = trial.conditions.at_own_length && each.needs_check();
      ASSIGN_OR_RETURN(const bool is_whole, IsWhole(trial.pairs[i]));
      if (is_whole && each.is_sound())
        is_check ? each.TakeCheck(trial.pairs[i], together)
                 : each.TakePair(trial.pairs[i], together);
      if (is_whole && is_check) {
        time_of_checks_ += trial.took[kCurrent] / trial.members.size();
        ++checks_;
      }
      if (!is_whole && !is_check) NoteHang(trial, i);
    }
    NoteLength(trial);
    return absl::OkStatus();
  }

  void NoteHang(const Trial& trial, size_t member) {
    PairedBenchmark& each = *trial.members[member];
    for (const size_t side : {kCurrent, kBaseline}) {
      if (!trial.pairs[member][side].ok() && HasHung(trial.took[side], longest_[&each]))
        each.Fail(side, "hangs: it ended before, but did not within the budget this time");
    }
  }

  void RemarkOnBudget(Seconds spent, Remarks& remarks) const {
    std::vector<std::string> left;
    size_t reached = 0;
    for (const PairedBenchmark& each : benchmarks_) {
      reached += each.any().is_reached() ? 1 : 0;
      if (each.is_sound() && (!each.any().is_reached() || uncounted_.contains(&each) ||
                              (plan_.instruments.times && !skips_checks_ && each.needs_check())))
        left.push_back(each.any().name);
    }
    if (left.empty()) return;
    // A first look is followed by several pairs.
    const Seconds enough =
        (reached < size() ? 5 * spent * size() / reached : 1.5 * spent) + 2 * TimeStillNeeded();
    remarks.errors.push_back(absl::StrFormat(
        "source %s was not measured within the budget: of its %s, %d had a first look and %d were "
        "finished, but not %s. "
        "Unless one hangs, --budget %.0fm should do; --shard spreads the work over several jobs",
        Quoted(source_.name), Counted(size(), "benchmark"), reached, size() - left.size(), left[0],
        std::ceil(enough.count() / 60)));
  }

  const Source& source_;
  PairedBaseline baseline_;
  BenchmarkPlan plan_;
  Progress& progress_;
  Suites suites_;
  std::vector<PairedBenchmark> benchmarks_;
  Simulations simulations_;
  std::map<const PairedBenchmark*, Seconds> longest_;  // Of its processes that ended.
  std::map<std::pair<const PairedBenchmark*, const Instrument*>, size_t> attempts_;
  std::set<const PairedBenchmark*> uncounted_;  // For want of time.
  Seconds time_of_checks_{};
  size_t checks_ = 0;
  bool skips_checks_ = false;
  bool is_late_ = false;
  std::mt19937 random_{std::random_device()()};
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
