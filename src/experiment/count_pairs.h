#pragma once

#include <map>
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
  // Whether the deadline came before its first count.
  bool HasMissed(const PairedBenchmark& benchmark) const {
    return IsDue(benchmark) && !taken_.contains(&benchmark);
  }

 private:
  bool IsDue(const PairedBenchmark& benchmark) const {
    return IsWorthTaking(count_, benchmark.any());
  }
  bool Differs(const PairedBenchmark& benchmark, bool only_more) const;
  absl::Status Take(const Members& members, Deadline deadline, Seconds then = {});

  const Count& count_;
  const Instrument& instrument_;
  std::span<PairedBenchmark> benchmarks_;
  TrialRunner& runner_;
  std::map<const PairedBenchmark*, size_t> taken_;
};

}  // namespace noworse
