#pragma once

#include <map>
#include <optional>
#include <span>

#include "experiment/trials.h"

// Takes one instrument's counts of both sides.
namespace noworse {

// The arguments must outlive the object.
class CountPairs {
 public:
  CountPairs(const Count& count, std::span<PairedBenchmark> benchmarks, TrialRunner& runner)
      : count_(count), instrument_(*count.instrument), benchmarks_(benchmarks), runner_(runner) {}

  // Counts every benchmark. Where the sides differ it counts again, to see whether the counts vary,
  // and finds their causes.
  absl::Status Start(Deadline deadline, Seconds then);
  // Counts again what is not settled. Returns whether there was any.
  absl::StatusOr<bool> CountMore(const Agenda& agenda, Deadline deadline);
  // Checks are needless if no rule looks at the counts. If the gate fails anyway, only a few counts
  // that grew are checked, since the failure may rest on them.
  void SkipNeedlessChecks(const Agenda& agenda);
  // Counts the current side once at its harness's own length. Where that shows a rare cost, only
  // counts of that length are kept. Returns whether there was any to check.
  absl::StatusOr<bool> Check(Deadline deadline);
  // Whether the deadline came before its first count, or before its check.
  bool HasMissed(const PairedBenchmark& benchmark) const {
    return IsDue(benchmark) && (!taken_.contains(&benchmark) || NeedsCheck(benchmark));
  }

 private:
  bool IsDue(const PairedBenchmark& benchmark) const {
    return IsWorthTaking(count_, benchmark.any());
  }
  bool NeedsCheck(const PairedBenchmark& benchmark) const;
  bool HasRareCost(const PairedBenchmark& benchmark) const {
    return checked_.contains(&benchmark) && checked_.at(&benchmark);
  }
  absl::Status CountAndExplain(const Members& members, Deadline deadline, Seconds then);
  std::vector<Trial> Plan(const Members& members, const Conditions& conditions);
  bool Differs(const PairedBenchmark& benchmark, bool only_more) const;
  absl::Status Take(const Members& members, Deadline deadline, Seconds then = {});

  const Count& count_;
  const Instrument& instrument_;
  std::span<PairedBenchmark> benchmarks_;
  TrialRunner& runner_;
  size_t rounds_ = 0;
  std::map<const PairedBenchmark*, size_t> taken_;
  std::map<const PairedBenchmark*, bool> checked_;  // Whether each has a rare cost.
  std::optional<Members> only_checked_;             // Unset if all are to be checked.
};

}  // namespace noworse
