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
// brief pairs. A pair of the harness's own length is the *check* on those. For as long as the mean
// of such long pairs disagrees with the brief ones, only long pairs are taken, and only they count.
namespace noworse {

// A side that lacks the benchmark has an empty observation.
using Pair = std::array<absl::StatusOr<Observation>, 2>;

// Fewer pairs than this may all have met a disturbance.
inline constexpr size_t kLeastToBlame = 3;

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
  // With those that no longer count, so it never falls.
  size_t pairs_taken() const { return std::max(pairs_taken_, pairs()); }
  Sharing sharing() const { return sharing_; }
  bool keeps_own_length() const { return length_ == Length::kOwn; }
  Habits habits() const { return habits_.value_or(Habits()); }
  double PeakBytesOf(size_t side) const { return alone_[side].back().peak_bytes; }

  bool needs_probe() const { return is_sound() && needs_probe_; }
  // Its only pair is a probe, which goes when there is a better.
  bool has_only_probe() const { return brief_.empty() && length_ == Length::kUnchecked; }
  bool needs_check() const;
  // How many brief pairs are to come before its check is repeated.
  size_t pairs_before_check() const {
    return needs_check() ? std::max(pairs_for_check_, brief_.size()) - brief_.size() : 0;
  }
  // Whether the few pairs that count show twice the time, though another pair came nowhere near it.
  // On a busy machine, one side may just have had to share its core.
  bool has_unconfirmed_doubling() const;
  // Whether a simulation of a brief loop can account for the time.
  bool IsSlowerInBriefPairs() const;

  // Tells it of a limit: the largest ratio of the new time to the old that passes.
  void Allow(double ratio) { allowed_ratio_ = std::min(allowed_ratio_, ratio); }

  // Each takes a pair that was not cut short. `together` says that the sides shared a core.
  void TakeProbe(const Pair& pair);
  void TakeBrief(const Pair& pair, bool together);
  void TakeLong(const Pair& pair, bool together);
  void TakeCount(const Count& count, const Pair& pair);
  // The budget has ended, so a check that left a doubt cannot be repeated. Returns whether it had
  // such a check.
  bool CloseCheck();
  // The current side's failure, or else the baseline's, leaves the benchmark unjudged.
  void Fail(size_t side, const std::string& why);

 private:
  // Which pairs count.
  enum class Length : uint8_t { kUnchecked, kEither, kOwn };
  using Runs = std::array<RunPtr, 2>;

  bool CanUse(const Pair& pair, bool together);
  void NoteRatio(const Pair& pair);
  void Add(const Runs& runs);
  void Use(Length length);
  void StartOver(Sharing sharing);
  // The probe stands in where there are none.
  std::span<const Runs> BriefPairs() const;
  // How far the long pairs are from the brief ones. Both are above 1 if they disagree.
  double Disagreement() const;
  double Disagreement(std::string_view metric) const;

  std::array<Observed*, 2> sides_;
  bool may_share_;
  Sharing sharing_ = Sharing::kRefused;
  std::array<std::vector<Conduct>, 2> alone_;
  Runs probe_;
  std::vector<Runs> brief_;
  std::vector<Runs> long_;
  Length length_ = Length::kUnchecked;
  std::optional<Habits> habits_;
  double allowed_ratio_ = HUGE_VAL;
  size_t pairs_taken_ = 0;
  size_t pairs_for_check_ = 0;     // Set once a check has left a doubt.
  double least_ratio_ = HUGE_VAL;  // Of the times in every pair, whether or not it counts.
  bool needs_probe_ = true;
  bool waits_rarely_ = false;  // Only long pairs showed a wait, so brief ones can never count.
};

}  // namespace noworse
