#include "experiment/placement.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace noworse {
namespace {

// A simulation takes about this many times as long as the program alone.
constexpr double kSimulationSlowdown = 60;
constexpr Seconds kLongest = std::chrono::minutes(1);  // For one side.

constexpr const char* kCutShort = "counting it did not end in time";

Seconds TimeOfIteration(const PairedBenchmark& benchmark) {
  return Seconds(kSimulationSlowdown * benchmark.any().Typical(TheClock(), kCpuTime) / 1e9);
}

Simulated SideOf(const PairedBenchmark& benchmark, size_t side, const Pair& simulations) {
  return {*simulations[side]->run, benchmark.side(side)->Typical(TheClock(), kCpuTime),
          benchmark.PeakBytesOf(side)};
}

}  // namespace

const Instrument* Simulations::InstrumentFor(const Traits& traits) {
  if (traits.loop == Traits::Loop::kHidden) return nullptr;
  return traits.loop == Traits::Loop::kInterpreted ? &LineCounter() : &Simulator();
}

// Where the sides ran in turns, a simulation only names the cause, and cannot change the verdict.
Seconds Simulations::PatienceFor(const PairedBenchmark& benchmark) {
  constexpr double kIterationsOfBothSides = 8;
  if (benchmark.sharing() == Sharing::kTogether) return 2 * kLongest;
  return std::min(2 * kLongest, kLongest / 2 + kIterationsOfBothSides * TimeOfIteration(benchmark));
}

bool Simulations::Begin(const PairedBenchmark& benchmark, Deadline deadline) {
  const Instrument& instrument = *InstrumentFor(benchmark.any().traits);
  if (&instrument == &Simulator() && benchmark.sharing() == Sharing::kWaits) return false;
  const auto [entry, is_new] =
      results_.try_emplace(benchmark.any().name, Result{&benchmark, kCutShort});
  if (!is_new) return false;
  std::string& why = entry->second.why_none;
  const Seconds expected = TimeOfIteration(benchmark);
  if (expected > kLongest || After(expected) > deadline) why = "counting it would take too long";
  if (const absl::Status installed = instrument.CheckInstalled(); !installed.ok())
    why = Message(installed);
  return why == kCutShort;
}

absl::Status Simulations::Take(const PairedBenchmark& benchmark, const Pair& simulations,
                               Deadline deadline) {
  Result& result = results_.at(benchmark.any().name);
  result.why_none.clear();
  for (const absl::StatusOr<Observation>& each : simulations) {
    if (!each.ok() || !each->run)
      result.why_none =
          Cat("when counted, it ", each.ok() ? each->why_none : Message(each.status()));
  }
  if (!result.why_none.empty()) return absl::OkStatus();
  const double before = ValueOf(*simulations[kBaseline]->run, kInstructions);
  // Counts that are only nearly exact would name functions by their noise.
  if (IsAbsent(before) || std::abs(ValueOf(*simulations[kCurrent]->run, kInstructions) - before) >=
                              before * benchmark.any().traits.tolerance / 100) {
    for (const size_t side : {kBaseline, kCurrent})
      benchmark.side(side)->explanations.push_back(simulations[side]->run);
  }
  if (IsAbsent(before)) return absl::OkStatus();
  const absl::StatusOr<WorkDifference> difference =
      CompareWork(SideOf(benchmark, kBaseline, simulations),
                  SideOf(benchmark, kCurrent, simulations), deadline);
  if (absl::IsCancelled(difference.status())) return difference.status();
  result.why_none = Message(difference.status());
  result.difference = difference.value_or(WorkDifference());
  return absl::OkStatus();
}

// Lost parallelism is the same work too, and so is a cost that the simulated loop was too brief
// for.
Names Simulations::WithSameWork() const {
  Names names;
  for (const auto& [name, result] : results_) {
    const PairedBenchmark& benchmark = *result.benchmark;
    if (result.difference.is_same && benchmark.sharing() == Sharing::kTogether &&
        benchmark.IsSlowerInBriefPairs())
      names.insert(name);
  }
  return names;
}

std::map<std::string, std::string, std::less<>> Simulations::Differences() const {
  std::map<std::string, std::string, std::less<>> texts;
  for (const auto& [name, result] : results_) {
    if (result.difference.text.empty()) continue;
    std::string& text = texts[name] = Cat("a simulation shows ", result.difference.text);
    if (result.difference.is_same && !result.benchmark->IsSlowerInBriefPairs()) {
      text += ", but the cost comes only in a longer run";
    } else if (result.difference.is_same && result.benchmark->sharing() != Sharing::kTogether) {
      text += ", but the sides ran in turns, so it may be waiting or lost parallelism";
    }
  }
  return texts;
}

void Simulations::Remark(const std::string& source, Remarks& remarks) const {
  std::map<std::string_view, std::vector<std::string>> by_reason;
  for (const auto& [name, result] : results_) {
    if (!result.why_none.empty()) by_reason[result.why_none].push_back(name);
  }
  for (const auto& [why, names] : by_reason)
    remarks.warnings.push_back(
        Cat(Naming(names, source),
            ": code placement is not ruled out, and no function is named: ", why));
}

}  // namespace noworse
