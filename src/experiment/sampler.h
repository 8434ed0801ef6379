#pragma once

#include <array>
#include <cmath>
#include <future>
#include <map>
#include <string>

#include "gate/remarks.h"
#include "io/job.h"
#include "judge/compare/comparison.h"

// A sampler measures one source for an experiment, as often as the verdict so far calls for.
namespace noworse {

// Indices of an array that has something for each side.
inline constexpr size_t kBaseline = 0;
inline constexpr size_t kCurrent = 1;

// No series gets more pairs, however quick they are.
inline constexpr size_t kMostPairs = 4000;

// What the verdict so far leaves to be done for a source.
struct Agenda {
  struct Unsettled {
    Names metrics;
    bool is_suspect = false;          // One of them looks past its limit.
    double allowed_ratio = HUGE_VAL;  // The largest of its new time to its old that would pass.
  };
  // What more pairs could settle, by name.
  std::map<std::string, Unsettled, std::less<>> unsettled;
  Names gated;   // The metrics that some rule looks at.
  Names slower;  // The paired benchmarks whose time fails or warns.
  // The source is inconclusive, and no source fails, so it stands between the gate and a verdict.
  bool holds_up_verdict = false;
  bool has_verdict = false;  // Something has failed beyond doubt, so nothing else can change that.
};

class Sampler {
 public:
  virtual ~Sampler() = default;

  // How many usual benchmarks the default budget is to allow for. Start() may raise it.
  virtual size_t size() const { return 0; }
  // Measures everything once, or as much as there is time for. Having nothing by then is an error.
  virtual absl::Status Start(Deadline deadline) = 0;

  // Both return whether there was anything to do.
  virtual absl::StatusOr<bool> MeasureMore(const Agenda& agenda, Deadline deadline) = 0;
  virtual absl::StatusOr<bool> SimulateSlower(const Agenda& /*agenda*/, Deadline /*deadline*/) {
    return false;
  }
  virtual bool may_simulate() const { return false; }

  // Gives the sides all that has been measured so far.
  virtual absl::Status Update(Sides& sides) const = 0;

  virtual size_t pair_count() const { return 0; }
  // About how much longer it needs for what must be done, whatever is settled.
  virtual Seconds TimeStillNeeded() const { return {}; }
  // `spent` is all the time that the experiment took.
  virtual void Remark(Seconds spent, Remarks& remarks) const = 0;
};

// Whether a job that was stopped had hung, given how long the same job took before.
inline bool HasHung(Seconds took, Seconds usual) {
  return took > 8 * usual + std::chrono::seconds(1);
}

// Calls `measure` for both sides at once, starting with `first`.
template <typename Measure>
auto BothAtOnce(size_t first, const Measure& measure) {
  std::array<decltype(measure(first)), 2> results;
  auto earlier = std::async(std::launch::async, measure, first);
  auto later = std::async(std::launch::async, measure, 1 - first);
  results[first] = earlier.get();
  results[1 - first] = later.get();
  return results;
}

}  // namespace noworse
