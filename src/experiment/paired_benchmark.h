#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "experiment/sampler.h"
#include "experiment/sharing.h"
#include "sources/observed.h"

// One benchmark on both sides, or on the one that has it, and how it is to be timed.
//
// Each side first runs alone, in a *probe*, which shows whether the two may share a core. Then come
// brief pairs. One pair of the harness's own length is the *check* on those. Where it disagrees,
// all further pairs have that length.
namespace noworse {

// A side that lacks the benchmark has an empty observation.
using Pair = std::array<absl::StatusOr<Observation>, 2>;

class PairedBenchmark {
 public:
  PairedBenchmark(std::array<Observed*, 2> sides, bool may_share)
      : sides_(sides), may_share_(may_share) {}

  Observed* side(size_t side) const { return sides_[side]; }
  Observed& any() const { return *sides_[sides_[kCurrent] != nullptr ? kCurrent : kBaseline]; }
  bool Has(size_t side) const { return sides_[side] != nullptr && sides_[side]->failure.empty(); }
  bool is_whole() const { return Has(kBaseline) && Has(kCurrent); }
  bool is_sound() const { return any().failure.empty(); }
  size_t pairs() const { return any().samples.size(); }
  Sharing sharing() const { return sharing_; }
  bool keeps_own_length() const { return keeps_own_length_; }
  Habits habits() const { return habits_.value_or(Habits()); }
  double PeakBytesOf(size_t side) const { return alone_[side].back().peak_bytes; }

  bool needs_probe() const { return is_sound() && needs_probe_; }
  // Its only pair is a probe, which goes when there is a better.
  bool has_only_probe() const { return has_only_probe_; }
  bool needs_check() const;
  bool needs_pair_before_check() const { return needs_pair_before_check_; }
  // Whether a simulation of a brief loop can account for the time.
  bool IsSlowerInBriefPairs() const;

  // Tells it of a limit: the largest ratio of the new time to the old that passes.
  void Allow(double ratio) { allowed_ratio_ = std::min(allowed_ratio_, ratio); }

  // Each takes a pair that was not cut short. `together` says that the sides shared a core.
  void TakeProbe(const Pair& pair);
  void TakePair(const Pair& pair, bool together);
  void TakeCheck(const Pair& pair, bool together);
  void TakeCount(const Count& count, const Pair& pair);
  // The current side's failure, or else the baseline's, leaves the benchmark unjudged.
  void Fail(size_t side, const std::string& why);

 private:
  bool CanUse(const Pair& pair, bool together);
  void Add(const Pair& pair);
  void StartOver(Sharing sharing);
  std::vector<double> Ratios(std::string_view metric) const;
  // Above 1 if there is one.
  double Disagreement(const Pair& check, std::string_view metric) const;

  std::array<Observed*, 2> sides_;
  bool may_share_;
  Sharing sharing_ = Sharing::kRefused;
  std::array<std::vector<Conduct>, 2> alone_;
  std::array<RunPtr, 2> probe_;
  std::optional<Habits> habits_;
  double brief_ratio_ = 1;
  double allowed_ratio_ = HUGE_VAL;
  bool was_doubted_ = false;  // One check has disagreed.
  bool needs_pair_before_check_ = false;
  bool needs_probe_ = true;
  bool has_only_probe_ = true;
  bool is_checked_ = false;
  bool keeps_own_length_ = false;
};

}  // namespace noworse
