#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiment/trials.h"
#include "gate/remarks.h"
#include "instrument/same_work.h"

// Learns from a simulation of both sides why a benchmark is slower, and whether only the placement
// of its code has changed.
namespace noworse {

class Simulations {
 public:
  // How long to wait for both sides, since a program may hang only when it is simulated.
  static Seconds PatienceFor(const PairedBenchmark& benchmark);

  // Null if nothing can look inside such a benchmark. In an interpreter, only lines are counted.
  static const Instrument* InstrumentFor(const Traits& traits);
  // True only once for each benchmark. Then the caller is to observe it with that instrument, and
  // to pass the result on.
  bool Begin(const PairedBenchmark& benchmark, Deadline deadline);
  // Only an interrupt is an error.
  absl::Status Take(const PairedBenchmark& benchmark, const Pair& simulations, Deadline deadline);

  // The benchmarks whose time can be put down to placement.
  Names WithSameWork() const;
  // What differed, by benchmark.
  std::map<std::string, std::string, std::less<>> Differences() const;
  void Remark(const std::string& source, Remarks& remarks) const;

 private:
  struct Result {
    const PairedBenchmark* benchmark = nullptr;
    std::string why_none;
    WorkDifference difference;
  };

  std::map<std::string, Result> results_;
};

}  // namespace noworse
