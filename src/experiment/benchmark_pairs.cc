#include "experiment/benchmark_pairs.h"

#include <atomic>
#include <cmath>
#include <optional>
#include <random>

#include "base/parallel.h"
#include "base/text.h"
#include "experiment/sharing.h"
#include "instrument/same_work.h"
#include "sources/sources.h"
#include "sources/suite.h"

namespace noworse {
namespace {

constexpr size_t kPairsForASuspect = 4;
constexpr int kMostProbes = 3;
constexpr size_t kMostPadding = 4096;
constexpr double kMostForNoMoreWork = 1.005;
// A simulation takes about this many times as long as the program alone, and is not begun if that
// is over a minute.
constexpr double kSimulationSlowdown = 60;
constexpr Seconds kLongestSimulation = std::chrono::minutes(1);

constexpr std::string_view kInBaseline = "cannot be compared: in the baseline it ";

// A benchmark on both sides, or on the one that has it.
struct Paired {
  std::array<Observed*, 2> sides{};
  Traits traits;
  Sharing sharing = Sharing::kRefused;
  uint64_t iterations = 0;
  double process_wall = 0;
  bool has_only_probe = true;  // Its one pair ran in turns, and goes when there is a better.
  bool is_counted = false;

  bool Has(size_t side) const { return sides[side] != nullptr && sides[side]->failure.empty(); }
  bool is_whole() const { return Has(kBaseline) && Has(kCurrent); }
  const Observed& any() const { return *sides[sides[kCurrent] != nullptr ? kCurrent : kBaseline]; }
  size_t pairs() const { return any().samples.size(); }
};

struct Trial {
  Paired* paired;
  size_t first;
  std::array<size_t, 2> padding;
  std::array<absl::StatusOr<Observation>, 2> samples = {Observation(), Observation()};
};

class BenchmarkPairs final : public Sampler {
 public:
  BenchmarkPairs(const Source& source, PairedBaseline baseline, BenchmarkPlan plan,
                 const MeasureOptions& options)
      : source_(source),
        baseline_(std::move(baseline)),
        plan_(std::move(plan)),
        options_(options) {}

  absl::Status Start(Deadline deadline) override {
    RETURN_IF_ERROR(OpenSuites(deadline));
    RETURN_IF_ERROR(CheckLoadsOfBase(deadline));
    for (Paired& paired : benchmarks_) {
      if (plan_.instruments.times) RETURN_IF_ERROR(Probe(paired, deadline));
    }
    for (const Instrument* counter : plan_.instruments.counters) {
      for (std::optional<Suite>& suite : suites_) {
        if (suite) RETURN_IF_ERROR(suite->CountAll(*counter, deadline, plan_.jobs, warnings_));
      }
    }
    NoteBaselineFailures();
    return suites_[kCurrent]->CheckAnyResult();
  }

  // Pairs that share a core run on every core at once. The others need the whole machine.
  absl::StatusOr<bool> MeasureMore(const Agenda& agenda, Deadline deadline) override {
    if (!plan_.instruments.times || Clock::now() > deadline) return false;
    std::vector<Trial> trials = PlanRound(agenda);
    const auto alone = std::ranges::stable_partition(
        trials, [](const Trial& trial) { return trial.paired->sharing == Sharing::kTogether; });
    const size_t shared = trials.size() - alone.size();
    const std::vector<int> cores = UsableCores();
    const size_t workers =
        std::ranges::any_of(benchmarks_,
                            [](const Paired& paired) { return paired.traits.may_collide; })
            ? 1
            : std::min<size_t>(cores.size(), plan_.jobs);
    std::atomic<size_t> next = 0;
    ParallelFor(workers, static_cast<int>(workers), [&](size_t worker) {
      for (size_t i = next++; i < shared; i = next++)
        RunTogether(trials[i], cores[cores.size() - 1 - worker], deadline);
    });
    for (Trial& trial : alone) RunInTurns(trial, deadline);
    for (size_t i = 0; i < trials.size(); ++i) RETURN_IF_ERROR(Record(trials[i], i < shared));
    return !trials.empty();
  }

  absl::StatusOr<bool> SimulateSlower(const Agenda& agenda, Deadline deadline) override {
    std::vector<Paired*> slower;
    for (Paired& paired : benchmarks_) {
      if (may_simulate() && paired.is_whole() && paired.sharing != Sharing::kWaits &&
          agenda.slower.contains(paired.any().name) && !std::exchange(paired.is_counted, true))
        slower.push_back(&paired);
    }
    std::vector<absl::StatusOr<RunPtr>> counts(2 * slower.size());
    const int jobs = source_.together ? plan_.jobs : 1;
    ParallelFor(counts.size(), jobs,
                [&](size_t i) { counts[i] = Simulate(*slower[i / 2], i % 2, deadline); });
    for (size_t i = 0; i < slower.size(); ++i) {
      absl::Status status = CompareWork(*slower[i], counts[2 * i], counts[2 * i + 1], deadline);
      if (absl::IsCancelled(status)) return status;
      if (!status.ok()) uncounted_[Message(status)].push_back(slower[i]->any().name);
    }
    return !slower.empty();
  }
  bool may_simulate() const override {
    return plan_.instruments.times && plan_.instruments.simulates_failures;
  }

  absl::Status Update(Sides& sides) const override {
    PairedBaseline baseline = baseline_;
    if (has_baseline()) {
      ASSIGN_OR_RETURN(baseline.record.runs, RunsOf(kBaseline, Suite::Failures::kLeftOut));
    }
    sides.baseline = std::move(baseline);
    ASSIGN_OR_RETURN(sides.current, RunsOf(kCurrent, Suite::Failures::kAsFlaws));
    return absl::OkStatus();
  }

  size_t pair_count() const override {
    size_t pairs = 0;
    for (const Paired& paired : benchmarks_) pairs += paired.is_whole() ? paired.pairs() : 0;
    return pairs;
  }

  void Remark(Remarks& remarks) const override {
    std::map<Sharing, std::vector<std::string>> names;
    for (const Paired& paired : benchmarks_) {
      if (paired.is_whole() && plan_.instruments.times)
        names[paired.sharing].push_back(paired.any().name);
    }
    for (const auto& [sharing, some] : names) {
      remarks.notes.push_back(
          sharing == Sharing::kTogether
              ? Cat(Naming(some), ": both sides ran at once on one core, so `time` is CPU time")
              : Cat(Naming(some), ": the sides ran in turns, which is less precise, since ",
                    ReasonFor(sharing)));
    }
    for (const auto& [why, some] : uncounted_)
      remarks.warnings.push_back(
          Cat(Naming(some), ": code placement is not ruled out, and no function is named: ", why));
    remarks.warnings.insert(remarks.warnings.end(), warnings_.begin(), warnings_.end());
  }

 private:
  bool has_baseline() const { return baseline_.failure.empty(); }

  absl::StatusOr<std::vector<RunPtr>> RunsOf(size_t side, Suite::Failures failures) const {
    ASSIGN_OR_RETURN(std::vector<RunPtr> runs, suites_[side]->AsRuns(CountRuns(), failures));
    RETURN_IF_ERROR(KeepMetrics(source_, runs));
    return runs;
  }

  size_t CountRuns() const {
    size_t most = 1;
    size_t fewest = SIZE_MAX;
    for (const Paired& paired : benchmarks_) {
      most = std::max(most, paired.pairs());
      if (paired.is_whole() && paired.pairs() > 0) fewest = std::min(fewest, paired.pairs());
    }
    return plan_.in_step ? std::min(most, fewest) : most;
  }

  std::string Naming(const std::vector<std::string>& names) const {
    constexpr size_t kMostNamed = 4;
    return names.size() > kMostNamed ? Cat(Counted(names.size(), "benchmark"), " of ", source_.name)
                                     : Join(names, ", ");
  }

  absl::Status OpenSuites(Deadline deadline) {
    ASSIGN_OR_RETURN(suites_[kCurrent],
                     Suite::Open(source_, plan_.programs[kCurrent], options_, deadline));
    if (suites_[kCurrent]->benchmarks().empty())
      return Error("%s has no benchmark that was asked for",
                   Quoted(plan_.programs[kCurrent].line()));
    if (has_baseline()) {
      absl::StatusOr<Suite> baseline =
          Suite::Open(source_, plan_.programs[kBaseline], options_, deadline);
      if (baseline.ok() && &baseline->type() != &suites_[kCurrent]->type())
        baseline = Error("%s is missing, or another kind of program",
                         Quoted(plan_.programs[kBaseline].line()));
      if (absl::IsCancelled(baseline.status())) return baseline.status();
      baseline_.failure = Message(baseline.status());
      if (baseline.ok()) suites_[kBaseline] = *std::move(baseline);
    }
    std::map<std::string_view, size_t> index;
    for (const size_t side : {kCurrent, kBaseline}) {
      for (Observed& benchmark :
           suites_[side] ? std::span(suites_[side]->benchmarks()) : std::span<Observed>()) {
        const auto [entry, fresh] = index.try_emplace(benchmark.name, benchmarks_.size());
        if (fresh) benchmarks_.push_back({.traits = suites_[side]->TraitsOf(benchmark.name)});
        benchmarks_[entry->second].sides[side] = &benchmark;
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckLoadsOfBase(Deadline deadline) const {
    const std::optional<Suite>& base = suites_[kBaseline];
    if (!plan_.strays || plan_.strays->is_idle() || !base || base->benchmarks().empty())
      return absl::OkStatus();
    return plan_.strays->Check(
        [&] { base->Observe(TheClock(), base->benchmarks()[0].name, {deadline}).IgnoreError(); });
  }

  // A benchmark that fails in the baseline cannot be judged. If all do, there is no baseline.
  void NoteBaselineFailures() {
    if (!suites_[kBaseline]) return;
    baseline_.failure = Message(suites_[kBaseline]->CheckAnyResult());
    if (!has_baseline()) return;
    for (const Paired& paired : benchmarks_) {
      if (paired.Has(kCurrent) && paired.sides[kBaseline] != nullptr && !paired.Has(kBaseline))
        paired.sides[kCurrent]->failure = Cat(kInBaseline, paired.sides[kBaseline]->failure);
    }
  }

  Trial NewTrial(Paired& paired) {
    return {&paired, random_() % 2, {random_() % kMostPadding, random_() % kMostPadding}};
  }

  absl::StatusOr<Observation> TimeSide(const Trial& trial, size_t side, int core,
                                       Deadline deadline) const {
    const Paired& paired = *trial.paired;
    return suites_[side]->Observe(TheClock(), paired.any().name,
                                  {deadline, core, paired.iterations, trial.padding[side]});
  }
  void RunInTurns(Trial& trial, Deadline deadline) const {
    for (const size_t side : {trial.first, 1 - trial.first}) {
      if (trial.paired->Has(side)) trial.samples[side] = TimeSide(trial, side, kAnyCore, deadline);
    }
  }
  void RunTogether(Trial& trial, int core, Deadline deadline) const {
    trial.samples =
        BothAtOnce(trial.first, [&](size_t side) { return TimeSide(trial, side, core, deadline); });
  }

  // Runs each side alone, to see whether they may share a core.
  absl::Status Probe(Paired& paired, Deadline deadline) {
    std::array<std::vector<Conduct>, 2> alone;
    for (int probe = 0; probe < kMostProbes; ++probe) {
      Trial trial = NewTrial(paired);
      RunInTurns(trial, deadline);
      for (const size_t side : {kBaseline, kCurrent}) {
        if (!paired.Has(side)) continue;
        if (probe > 0 && absl::IsDeadlineExceeded(trial.samples[side].status()))
          return absl::OkStatus();
        RETURN_IF_ERROR(NoteFailure(trial.samples[side].status(), *paired.sides[side]));
        if (!trial.samples[side].ok()) continue;
        paired.sides[side]->samples = {trial.samples[side]->run};
        alone[side].push_back(trial.samples[side]->conduct);
      }
      if (!paired.is_whole()) break;
      if (probe == 0)
        paired.iterations =
            std::min(trial.samples[kBaseline]->iterations, trial.samples[kCurrent]->iterations);
      paired.process_wall = alone[kCurrent].back().process_wall;
      if (source_.together && !options_.in_turns)
        paired.sharing = SharingFor(alone[kBaseline], alone[kCurrent]);
      if (paired.sharing != Sharing::kWaits) break;
    }
    return absl::OkStatus();
  }

  // How many pairs a benchmark gets in this round. One that is on one side only may have been
  // renamed, so all such are measured if any is in doubt.
  size_t PairsWanted(const Paired& paired, const Agenda& agenda, bool one_sided_in_doubt) const {
    const auto open = agenda.unsettled.find(paired.any().name);
    const size_t batch = 1 + paired.pairs() / 32;
    if (!paired.any().failure.empty() || paired.pairs() >= kMostPairs) return 0;
    if (plan_.in_step && !agenda.unsettled.empty()) return batch;
    if (!paired.is_whole()) return one_sided_in_doubt ? batch : 0;
    if (open == agenda.unsettled.end()) return paired.pairs() < plan_.least_pairs ? 1 : 0;
    return open->second ? std::max(batch, kPairsForASuspect) : batch;
  }

  // The most suspect come first, in case time runs out.
  std::vector<Trial> PlanRound(const Agenda& agenda) {
    const bool one_sided = std::ranges::any_of(benchmarks_, [&](const Paired& paired) {
      return !paired.is_whole() && agenda.unsettled.contains(paired.any().name);
    });
    std::multimap<size_t, Paired*, std::greater<>> wanted;
    for (Paired& paired : benchmarks_)
      wanted.emplace(PairsWanted(paired, agenda, one_sided), &paired);
    std::vector<Trial> trials;
    for (const auto& [count, paired] : wanted) {
      for (size_t i = 0; i < count; ++i) trials.push_back(NewTrial(*paired));
    }
    return trials;
  }

  absl::Status Record(Trial& trial, bool together) {
    Paired& paired = *trial.paired;
    absl::Status status = trial.samples[kCurrent].status();
    status.Update(trial.samples[kBaseline].status());
    if (IsCutShort(status)) return absl::IsCancelled(status) ? status : absl::OkStatus();
    if (together && paired.sharing != Sharing::kTogether) return absl::OkStatus();
    if (!status.ok() && !together) {
      Observed& blamed = *paired.sides[paired.sides[kCurrent] != nullptr ? kCurrent : kBaseline];
      blamed.failure = Cat(trial.samples[kCurrent].ok() ? kInBaseline : "", Message(status));
      return absl::OkStatus();
    }
    if (!status.ok()) {
      paired.sharing = Sharing::kCollides;
      paired.has_only_probe = true;
      return absl::OkStatus();
    }
    const bool replaces = std::exchange(paired.has_only_probe, false);
    for (const size_t side : {kBaseline, kCurrent}) {
      if (!paired.Has(side)) continue;
      if (replaces) paired.sides[side]->samples.clear();
      Run sample = *trial.samples[side]->run;
      if (together) UseCpuTime(sample);
      paired.sides[side]->samples.push_back(std::make_shared<const Run>(std::move(sample)));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<RunPtr> Simulate(const Paired& paired, size_t side, Deadline deadline) const {
    RETURN_IF_ERROR(Simulator().CheckInstalled());
    // A loop can be cut short, but a whole process cannot.
    const Seconds expected(kSimulationSlowdown * paired.process_wall / 1e9);
    if (paired.traits.loop == Traits::Loop::kProcess &&
        (expected > kLongestSimulation || After(expected) > deadline))
      return Error("counting it would take too long");
    const absl::StatusOr<Observation> simulation =
        suites_[side]->Observe(Simulator(), paired.any().name, {deadline});
    if (absl::IsCancelled(simulation.status())) return simulation.status();
    if (simulation.ok() && simulation->run) return simulation->run;
    return Error("when counted, it %s",
                 simulation.ok() ? simulation->why_none : Message(simulation.status()));
  }

  // Only a CPU time can be put down to placement.
  absl::Status CompareWork(Paired& paired, const absl::StatusOr<RunPtr>& baseline,
                           const absl::StatusOr<RunPtr>& current, Deadline deadline) {
    RETURN_IF_ERROR(current.status());
    RETURN_IF_ERROR(baseline.status());
    const Values instructions = {ValueOf(**baseline, kInstructions),
                                 ValueOf(**current, kInstructions)};
    // Counts that are only nearly exact would name functions by their noise.
    if (std::abs(instructions.gain()) >= instructions.baseline * paired.traits.tolerance / 100) {
      paired.sides[kBaseline]->simulation = *baseline;
      paired.sides[kCurrent]->simulation = *current;
    }
    if (paired.sharing != Sharing::kTogether) {
      if (instructions.current < instructions.baseline * kMostForNoMoreWork)
        warnings_.push_back(Cat(paired.any().name,
                                " runs no more instructions than before, but ran in turns, so code "
                                "placement is neither ruled out nor an excuse"));
      return absl::OkStatus();
    }
    double time = HUGE_VAL;
    for (const RunPtr& sample : paired.sides[kBaseline]->samples)
      time = std::min(time, ValueOf(*sample, kCpuTime));
    ASSIGN_OR_RETURN(const bool is_same, IsSameWork(**baseline, **current, time, deadline));
    if (is_same) baseline_.same_work.insert(paired.any().name);
    return absl::OkStatus();
  }

  const Source& source_;
  PairedBaseline baseline_;
  BenchmarkPlan plan_;
  const MeasureOptions& options_;
  std::array<std::optional<Suite>, 2> suites_;
  std::vector<Paired> benchmarks_;
  std::map<std::string, std::vector<std::string>> uncounted_;  // Names, by reason.
  std::vector<std::string> warnings_;
  std::mt19937 random_{std::random_device()()};
};

}  // namespace

std::unique_ptr<Sampler> MakeBenchmarkPairs(const Source& source, PairedBaseline baseline,
                                            BenchmarkPlan plan, const MeasureOptions& options) {
  return std::make_unique<BenchmarkPairs>(source, std::move(baseline), std::move(plan), options);
}

}  // namespace noworse
