#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "experiment/paired_benchmark.h"
#include "sources/suite.h"

// Runs trials: one start of each side's program, for a batch of benchmarks.
namespace noworse {

struct Trial {
  enum class Seating : uint8_t {
    kOneCore,       // Both sides run at once on one core. Other trials use the other cores.
    kInTurns,       // The sides take turns, beside other trials.
    kWholeMachine,  // The sides take turns, and nothing else runs.
  };

  std::vector<PairedBenchmark*> members;
  const Instrument* instrument = nullptr;
  Conditions conditions;
  Seating seating = Seating::kWholeMachine;
  size_t first = kBaseline;
  std::array<size_t, 2> jitter{};

  std::vector<Pair> pairs;  // By member, once it has run.
  std::array<Seconds, 2> took{};
};

// The baseline's is unset if it could not be listed.
using Suites = std::array<std::optional<Suite>, 2>;

// At most `workers` trials run at a time.
void RunTrials(std::span<Trial> trials, const Suites& suites, size_t workers);

}  // namespace noworse
