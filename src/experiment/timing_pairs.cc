#include "experiment/timing_pairs.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.h"

namespace noworse {
namespace {

constexpr size_t kPairsForASuspect = 4;
constexpr size_t kPairsBeforeCheck = 3;
// Once the gate has failed, the other benchmarks only fill in the report.
constexpr size_t kMostPairsAfterVerdict = 16;
constexpr size_t kMostForSuspectAfterVerdict = 128;
// A suite whose checks take longer than this is large. Its suspects come before all else, for so
// many pairs, and what is left is dropped once the gate has failed.
constexpr Seconds kLongestSmallSuite = std::chrono::minutes(2);
constexpr size_t kUrgentPairsOnOneCore = 32;
constexpr size_t kUrgentPairsInTurns = 8;

// Null unless more timings could settle something of it.
const Agenda::Unsettled* OpenTimingOf(const PairedBenchmark& benchmark, const Agenda& agenda) {
  const auto open = agenda.unsettled.find(benchmark.any().name);
  const auto is_timed = [&](const std::string& metric) {
    return benchmark.any().IsTimedWith(metric);
  };
  return open != agenda.unsettled.end() && std::ranges::any_of(open->second.metrics, is_timed)
             ? &open->second
             : nullptr;
}

size_t MostPairsOf(const Agenda::Unsettled* open, const Agenda& agenda) {
  if (!agenda.has_verdict) return kMostPairs;
  return open != nullptr && open->is_suspect ? kMostForSuspectAfterVerdict : kMostPairsAfterVerdict;
}

}  // namespace

absl::Status TimingPairs::ProbeAll(Deadline deadline) {
  const auto take = [](PairedBenchmark& each, const Pair& pair) {
    each.TakeProbe(pair);
    return absl::OkStatus();
  };
  for (Members due; Clock::now() < deadline &&
                    !(due = Where(benchmarks_, &PairedBenchmark::needs_probe)).empty();)
    RETURN_IF_ERROR(runner_.Sweep("a first look at", due, TheClock(),
                                  {deadline, Conditions::Purpose::kConduct}, take,
                                  TimeStillNeeded()));
  return absl::OkStatus();
}

// A benchmark that is on one side only may have been renamed, so all such are measured if any is in
// doubt.
size_t TimingPairs::PairsWanted(const PairedBenchmark& benchmark, const Agenda& agenda) const {
  const size_t pairs = benchmark.pairs();
  const size_t step = 1 + pairs / 32;
  const Agenda::Unsettled* open = OpenTimingOf(benchmark, agenda);
  if (const size_t lacking = benchmark.pairs_before_check()) return std::min(lacking, pairs);
  if (pairs >= std::min(limits_.most, MostPairsOf(open, agenda))) return 0;
  if (limits_.in_step && !agenda.unsettled.empty()) return step;
  if (!benchmark.is_whole()) {
    const auto is_in_doubt = [&](const PairedBenchmark& each) {
      return !each.is_whole() && OpenTimingOf(each, agenda) != nullptr;
    };
    return std::ranges::any_of(benchmarks_, is_in_doubt) ? step : 0;
  }
  if (open == nullptr) return pairs < limits_.least ? 1 : 0;
  return open->is_suspect && !benchmark.keeps_own_length() ? std::max(step, kPairsForASuspect)
                                                           : step;
}

// Checks are taken a part at a time, so that suspects need not wait for them all.
Members TimingPairs::NextChecks(Members checks, bool only_slower, const Agenda& agenda,
                                Deadline deadline) const {
  const auto is_slower = [&](const PairedBenchmark* each) {
    return agenda.slower.contains(each->any().name);
  };
  // Nothing passes unchecked, so no check is put off beyond half of the time.
  const bool may_wait = Clock::now() - start_ < deadline - Clock::now();
  const auto is_early = [&](const PairedBenchmark* each) {
    return may_wait && (each->pairs_before_check() > 0 ||
                        (each->pairs() < kPairsBeforeCheck && PairsWanted(*each, agenda) > 0));
  };
  std::erase_if(checks, [&](const PairedBenchmark* each) {
    return !each->needs_check() || (only_slower && !is_slower(each));
  });
  // One start checks a whole batch, so its members wait for each other.
  Names early_batches;
  for (const PairedBenchmark* each : checks) {
    if (is_early(each) && !each->any().traits.batch.empty())
      early_batches.insert(each->any().traits.batch);
  }
  std::erase_if(checks, [&](const PairedBenchmark* each) {
    return is_early(each) || early_batches.contains(each->any().traits.batch);
  });
  std::ranges::stable_partition(checks, is_slower);
  if (!checks.empty() && checks[0]->any().traits.batch.empty())
    checks.resize(
        std::min(checks.size(), std::max(2 * runner_.workers(), benchmarks_.size() / 16)));
  return checks;
}

// Pairs on one core tell most and run side by side, so their suspects go first. Once the gate has
// failed, only the failures are still checked.
Members TimingPairs::UrgentSuspects(const Agenda& agenda) const {
  for (const bool together : {true, false}) {
    Members suspects = Where(benchmarks_, [&](const PairedBenchmark& each) {
      const Agenda::Unsettled* open = OpenTimingOf(each, agenda);
      const bool is_failing = agenda.slower.contains(each.any().name) && each.needs_check();
      return (each.sharing() == Sharing::kTogether) == together &&
             (is_failing ||
              (!agenda.has_verdict && open != nullptr && open->is_suspect &&
               each.pairs() < (together ? kUrgentPairsOnOneCore : kUrgentPairsInTurns)));
    });
    if (!suspects.empty()) return suspects;
  }
  return {};
}

// In case time runs out, the most suspect come first. Only the checks of a small suite come before
// them, since nothing passes unchecked.
std::vector<Trial> TimingPairs::PlanRound(const Agenda& agenda, Deadline deadline) {
  const bool is_large = TimeStillNeeded() > kLongestSmallSuite;
  stops_early_ = is_large && agenda.has_verdict;
  Members due = is_large ? UrgentSuspects(agenda) : Members();
  const bool is_urgent = !due.empty();
  if (!is_urgent && !stops_early_)
    due = Where(benchmarks_, [](const PairedBenchmark&) { return true; });
  const Members checks = NextChecks(due, is_urgent, agenda, deadline);
  std::vector<Members> layers;
  for (PairedBenchmark* each : due) {
    size_t wanted = std::ranges::count(checks, each) > 0 ? 0 : PairsWanted(*each, agenda);
    // Most first suspicions are noise, which one or two pairs dispel.
    if (is_large) wanted = std::min(wanted, each->pairs());
    layers.resize(std::max(layers.size(), wanted));
    for (size_t i = 0; i < wanted; ++i) layers[i].push_back(each);
  }
  std::vector<Trial> trials;
  for (const Members& layer : std::views::reverse(layers))
    runner_.Plan(layer, TheClock(), {deadline}, trials);
  if (checks.empty() && !trials.empty()) FillCores(layers[0], deadline, trials);
  const auto brief = std::ssize(trials);
  runner_.Plan(checks, TheClock(), {.deadline = deadline, .at_own_length = true}, trials);
  if (checks.empty() || is_large) return trials;
  std::rotate(trials.begin(), trials.begin() + brief, trials.end());
  PlanSpares(agenda, deadline, trials);
  return trials;
}

// A core that would stand idle takes another pair.
void TimingPairs::FillCores(const Members& due, Deadline deadline, std::vector<Trial>& trials) {
  while (trials[0].seating == Trial::Seating::kOneCore && trials.size() < runner_.workers())
    runner_.Plan(due, TheClock(), {deadline}, trials);
}

// The check of a batch keeps one core busy for long. The others take brief pairs meanwhile.
void TimingPairs::PlanSpares(const Agenda& agenda, Deadline deadline, std::vector<Trial>& trials) {
  constexpr size_t kSpares = 32;
  const Members open = Where(benchmarks_, [&](const PairedBenchmark& each) {
    return each.sharing() == Sharing::kTogether && !each.keeps_own_length() &&
           each.pairs() + kSpares < limits_.most && PairsWanted(each, agenda) > 0;
  });
  const size_t needed = trials.size();
  while (!open.empty() && trials.size() < needed + kSpares)
    runner_.Plan(open, TheClock(), {deadline}, trials);
  for (Trial& trial : std::span(trials).subspan(needed)) trial.is_spare = true;
}

absl::Status TimingPairs::Record(const Trial& trial, size_t member) {
  PairedBenchmark& benchmark = *trial.members[member];
  const Pair& pair = trial.pairs[member];
  const bool together = trial.seating == Trial::Seating::kOneCore;
  const bool is_check = trial.conditions.at_own_length && benchmark.needs_check();
  ASSIGN_OR_RETURN(const bool has_ended, RanToEnd(pair));
  if (!benchmark.is_sound()) return absl::OkStatus();
  if (has_ended && trial.conditions.at_own_length) {
    benchmark.TakeLong(pair, together);
    time_of_checks_ += trial.took[kCurrent] / trial.members.size();
    ++checks_;
  } else if (has_ended) {
    benchmark.TakeBrief(pair, together);
  } else if (!is_check) {
    for (const size_t side : {kCurrent, kBaseline}) {
      if (!pair[side].ok() && HasHung(trial.took[side], runner_.LongestOf(benchmark)))
        benchmark.Fail(side, "hangs: it ended before, but did not within the budget this time");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> TimingPairs::TimeMore(const Agenda& agenda, Deadline deadline) {
  for (PairedBenchmark& each : benchmarks_) {
    if (const Agenda::Unsettled* open = OpenTimingOf(each, agenda)) each.Allow(open->allowed_ratio);
  }
  std::vector<Trial> trials = PlanRound(agenda, deadline);
  runner_.Run("timing pair", trials, stops_early_ ? Seconds() : TimeStillNeeded());
  // A check is compared with the brief pairs, so it comes after them.
  std::ranges::stable_partition(trials,
                                [](const Trial& each) { return !each.conditions.at_own_length; });
  for (const Trial& trial : trials) {
    for (size_t i = 0; i < trial.pairs.size(); ++i) RETURN_IF_ERROR(Record(trial, i));
  }
  return !trials.empty();
}

// A harness runs a benchmark for about a second, and the sides of a check share a core.
Seconds TimingPairs::TimeStillNeeded() const {
  const Seconds each = checks_ > 0 ? time_of_checks_ / checks_ : Seconds(2);
  return each * std::ranges::count_if(benchmarks_, &PairedBenchmark::needs_check) /
         runner_.workers();
}

void TimingPairs::Remark(const std::string& source, Remarks& remarks) const {
  std::map<std::string, std::vector<std::string>> notes;
  for (const PairedBenchmark& each : benchmarks_) {
    if (!each.is_whole() || each.pairs() == 0) continue;
    const std::string how = each.sharing() == Sharing::kTogether
                                ? "both sides ran at once on one core, so `time` is CPU time"
                                : Cat("the sides ran in turns, which is less precise, since ",
                                      ReasonFor(each.sharing()));
    notes[how].push_back(each.any().name);
    if (each.keeps_own_length())
      notes
          ["brief samples differed from a run of the harness's own length, so all have that length"]
              .push_back(each.any().name);
  }
  for (const auto& [note, names] : notes)
    remarks.notes.push_back(Cat(Naming(names, source), ": ", note));
  if (!stops_early_) return;
  remarks.warnings.push_back(
      Cat(source, ": since the gate fails anyway, ",
          Counted(std::ranges::count_if(benchmarks_, &PairedBenchmark::needs_check),
                  "benchmark was", "benchmarks were"),
          " not measured to the end, and may hide further regressions"));
}

}  // namespace noworse
