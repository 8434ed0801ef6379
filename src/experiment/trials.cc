#include "experiment/trials.h"

#include <algorithm>
#include <atomic>

#include "base/parallel.h"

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
  if (names.empty()) return;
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

}  // namespace

void RunTrials(std::span<Trial> trials, const Suites& suites, size_t workers) {
  const auto needs_machine = [](const Trial& trial) {
    return trial.seating == Trial::Seating::kWholeMachine;
  };
  const std::vector<int> cores = UsableCores();
  workers = std::min(workers, cores.size());
  std::atomic<size_t> next = 0;
  ParallelFor(workers, static_cast<int>(workers), [&](size_t worker) {
    for (size_t i = next++; i < trials.size(); i = next++) {
      if (!needs_machine(trials[i])) RunTrial(trials[i], suites, cores[cores.size() - 1 - worker]);
    }
  });
  for (Trial& trial : trials) {
    if (needs_machine(trial)) RunTrial(trial, suites, kAnyCore);
  }
}

}  // namespace noworse
