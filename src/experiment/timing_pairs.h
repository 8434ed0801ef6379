#pragma once

#include <span>
#include <string>

#include "experiment/trials.h"
#include "gate/remarks.h"

// Decides which benchmarks are timed next, and times them.
namespace noworse {

struct PairLimits {
  bool in_step = false;  // Every benchmark gets as many pairs, as an aggregate of them needs.
  size_t least = 1;
  size_t most = kMostPairs;
};

// The arguments must outlive the object.
class TimingPairs {
 public:
  TimingPairs(std::span<PairedBenchmark> benchmarks, const PairLimits& limits, TrialRunner& runner)
      : benchmarks_(benchmarks), limits_(limits), runner_(runner) {}

  absl::Status ProbeAll(Deadline deadline);
  // One round of pairs and checks. Returns whether there was anything to do.
  absl::StatusOr<bool> TimeMore(const Agenda& agenda, Deadline deadline);

  // Whether the benchmark must still be checked before it may pass.
  bool IsUnfinished(const PairedBenchmark& benchmark) const {
    return (!stops_early_ && benchmark.needs_check()) ||
           (limits_.most >= kLeastToBlame && benchmark.has_unconfirmed_doubling());
  }
  // About how long the remaining checks take.
  Seconds TimeStillNeeded() const;
  void Remark(const std::string& source, Remarks& remarks) const;

 private:
  size_t PairsWanted(const PairedBenchmark& benchmark, const Agenda& agenda) const;
  Members UrgentSuspects(const Agenda& agenda) const;
  Members NextChecks(Members checks, bool only_slower, const Agenda& agenda,
                     Deadline deadline) const;
  std::vector<Trial> PlanRound(const Agenda& agenda, Deadline deadline);
  void FillCores(const Members& due, Deadline deadline, std::vector<Trial>& trials);
  void PlanSpares(const Agenda& agenda, Deadline deadline, std::vector<Trial>& trials);
  absl::Status Record(const Trial& trial, size_t member);

  std::span<PairedBenchmark> benchmarks_;
  const PairLimits& limits_;
  TrialRunner& runner_;
  Clock::time_point start_ = Clock::now();
  Seconds time_of_checks_{};
  size_t checks_ = 0;
  bool stops_early_ = false;
};

}  // namespace noworse
