#include "experiment/trials.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/parallel.h"
#include "base/text.h"

namespace noworse {
namespace {

void RunSide(Trial& trial, const Suites& suites, size_t side, int core) {
  std::vector<std::string> names;
  std::vector<Pair*> pairs;
  for (size_t i = 0; i < trial.members.size(); ++i) {
    if (!trial.members[i]->Has(side)) continue;
    names.push_back(trial.members[i]->any().name);
    pairs.push_back(&trial.pairs[i]);
  }
  if (names.empty() || (side == kBaseline && trial.skips_baseline)) return;
  Conditions conditions = trial.conditions;
  conditions.core = core;
  conditions.jitter = trial.jitter[side];
  const Clock::time_point start = Clock::now();
  Observations observations = suites[side]->Observe(*trial.instrument, names, conditions);
  trial.took[side] = Clock::now() - start;
  for (size_t i = 0; i < pairs.size(); ++i) (*pairs[i])[side] = std::move(observations[i]);
}

void RunTrial(Trial& trial, const Suites& suites, int core) {
  trial.pairs.assign(trial.members.size(), {Observation(), Observation()});
  if (trial.seating == Trial::Seating::kOneCore) {
    const absl::StatusOr<TempFolder> meeting = TempFolder::Create();
    if (meeting.ok()) trial.conditions.meeting = meeting->path();
    BothAtOnce(trial.first, [&](size_t side) {
      RunSide(trial, suites, side, core);
      return true;
    });
    return;
  }
  for (const size_t side : {trial.first, 1 - trial.first}) RunSide(trial, suites, side, kAnyCore);
}

bool HasFailed(const Pair& pair) {
  return std::ranges::any_of(
      pair, [](const auto& side) { return !side.ok() && !IsCutShort(side.status()); });
}

std::string BatchOf(const PairedBenchmark& benchmark, const Instrument& instrument) {
  const Traits& traits = benchmark.any().traits;
  if (traits.batch.empty() || !instrument.TakesBatches(traits)) return "";
  return Cat(traits.batch, benchmark.sharing() == Sharing::kTogether ? "+" : "-",
             benchmark.keeps_own_length() ? "+" : "-");
}

}  // namespace

size_t TrialRunner::workers() const {
  return suites_[kCurrent]->may_overlap() ? std::min(jobs_, UsableCores().size()) : 1;
}

void TrialRunner::Plan(const Members& members, const Instrument& instrument,
                       const Conditions& conditions, std::vector<Trial>& trials) {
  const bool is_probe = conditions.purpose == Conditions::Purpose::kConduct;
  for (Members& batch : InBatches(
           members, [&](const PairedBenchmark* each) { return BatchOf(*each, instrument); })) {
    const PairedBenchmark& first = *batch[0];
    Trial trial = {std::move(batch),
                   &instrument,
                   conditions,
                   Trial::Seating::kInTurns,
                   random_() % 2,
                   {random_() % Conditions::kMostJitter, random_() % Conditions::kMostJitter}};
    if (!is_probe) trial.conditions.habits = first.habits();
    if (first.any().traits.own_seconds > longest_own_seconds_)
      trial.conditions.own_seconds = longest_own_seconds_;
    if (!is_probe && &instrument == &TheClock()) {
      trial.seating = first.sharing() == Sharing::kTogether ? Trial::Seating::kOneCore
                                                            : Trial::Seating::kWholeMachine;
      trial.conditions.at_own_length |= first.keeps_own_length();
    }
    trials.push_back(std::move(trial));
  }
}

void TrialRunner::Run(std::string_view activity, std::span<Trial> trials, Seconds then) {
  const Clock::time_point start = Clock::now();
  std::mutex mutex;
  const size_t needed = std::ranges::count(trials, false, &Trial::is_spare);
  std::atomic<size_t> done = 0;
  const auto run = [&](Trial& trial, int core) {
    RunTrial(trial, suites_, core);
    if (trial.is_spare) return;
    const std::lock_guard guard(mutex);
    const Seconds left = (Clock::now() - start) * (needed - done - 1) / (done + 1) + then;
    if (++done < needed)
      progress_.Update(absl::StrFormat("%s %d of %d in %s; at least %s left", activity, done.load(),
                                       needed, source_, RoughTime(left.count())));
  };
  const auto needs_machine = [](const Trial& trial) {
    return trial.seating == Trial::Seating::kWholeMachine;
  };
  const size_t side_by_side = needed - std::ranges::count_if(trials, needs_machine);
  const std::vector<int> cores = UsableCores();
  std::atomic<size_t> next = 0;
  ParallelFor(workers(), static_cast<int>(workers()), [&](size_t worker) {
    for (size_t i = next++; i < trials.size() && done < side_by_side; i = next++) {
      if (!needs_machine(trials[i])) run(trials[i], cores[cores.size() - 1 - worker]);
    }
  });
  for (Trial& trial : trials) {
    if (needs_machine(trial)) run(trial, kAnyCore);
    if (trial.instrument != &TheClock() || trial.pairs.empty() ||
        !RanToEnd(trial.pairs[0]).value_or(false))
      continue;
    for (const PairedBenchmark* each : trial.members)
      longest_[each] = std::max({longest_[each], trial.took[kBaseline], trial.took[kCurrent]});
  }
}

absl::Status TrialRunner::Sweep(std::string_view activity, const Members& members,
                                const Instrument& instrument, const Conditions& conditions,
                                const Taker& take, Seconds then) {
  std::vector<Trial> trials;
  Plan(members, instrument, conditions, trials);
  return Sweep(activity, std::move(trials), take, then);
}

// What fails beside other trials may have met another copy of its program, so it is tried again
// alone.
absl::Status TrialRunner::Sweep(std::string_view activity, std::vector<Trial> trials,
                                const Taker& take, Seconds then) {
  Run(activity, trials, then);
  for (Trial& trial : trials) {
    if (workers() > 1 && trials.size() > 1 && std::ranges::any_of(trial.pairs, HasFailed))
      Run(activity, {&trial, 1}, then);
    for (size_t i = 0; i < trial.members.size(); ++i) {
      ASSIGN_OR_RETURN(const bool has_ended, RanToEnd(trial.pairs[i]));
      if (has_ended) RETURN_IF_ERROR(take(*trial.members[i], trial.pairs[i]));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> RanToEnd(const Pair& pair) {
  for (const absl::StatusOr<Observation>& side : pair) {
    if (absl::IsCancelled(side.status())) return side.status();
  }
  return !IsCutShort(pair[kBaseline].status()) && !IsCutShort(pair[kCurrent].status());
}

Members Where(std::span<PairedBenchmark> benchmarks,
              const std::function<bool(const PairedBenchmark&)>& holds) {
  Members members;
  for (PairedBenchmark& each : benchmarks) {
    if (each.is_sound() && holds(each)) members.push_back(&each);
  }
  return members;
}

}  // namespace noworse
