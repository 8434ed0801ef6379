#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "experiment/paired_benchmark.h"
#include "io/progress.h"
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
  // It runs only on a core that would wait for the others. Such trials come last.
  bool is_spare = false;
  bool skips_baseline = false;

  std::vector<Pair> pairs;  // By member, once it has run.
  std::array<Seconds, 2> took{};
};

// The baseline's is unset if it could not be listed.
using Suites = std::array<std::optional<Suite>, 2>;

using Members = std::vector<PairedBenchmark*>;

// The arguments must outlive the object.
class TrialRunner {
 public:
  using Taker = std::function<absl::Status(PairedBenchmark&, const Pair&)>;

  TrialRunner(const Suites& suites, const std::string& source, int jobs, Progress& progress)
      : suites_(suites), source_(source), jobs_(jobs), progress_(progress) {}

  // How many trials may run at a time.
  size_t workers() const;

  // A harness that would run for longer by itself is then asked for this length.
  void ShortenOwnLength(double seconds) { longest_own_seconds_ = seconds; }

  // Adds a trial for each batch of the members.
  void Plan(const Members& members, const Instrument& instrument, const Conditions& conditions,
            std::vector<Trial>& trials);
  // Both tell of their progress, after which `then` is still needed.
  void Run(std::string_view activity, std::span<Trial> trials, Seconds then);
  // Observes each member once, and gives `take` what the deadline did not cut short.
  absl::Status Sweep(std::string_view activity, const Members& members,
                     const Instrument& instrument, const Conditions& conditions, const Taker& take,
                     Seconds then = {});

  // The same, for trials that have been planned.
  absl::Status Sweep(std::string_view activity, std::vector<Trial> trials, const Taker& take,
                     Seconds then = {});

  // The longest that a timing of the benchmark has taken, of those that ended.
  Seconds LongestOf(const PairedBenchmark& benchmark) { return longest_[&benchmark]; }

 private:
  const Suites& suites_;
  const std::string& source_;
  size_t jobs_;
  Progress& progress_;
  double longest_own_seconds_ = HUGE_VAL;
  std::map<const PairedBenchmark*, Seconds> longest_;
  std::mt19937 random_{std::random_device()()};
};

// Whether both sides ran to their end. Only an interrupt is an error.
absl::StatusOr<bool> RanToEnd(const Pair& pair);

// Those that have not failed, and for which `holds` is true.
Members Where(std::span<PairedBenchmark> benchmarks,
              const std::function<bool(const PairedBenchmark&)>& holds);

}  // namespace noworse
