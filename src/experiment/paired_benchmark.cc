#include "experiment/paired_benchmark.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "stats/quantile.h"

namespace noworse {
namespace {

constexpr size_t kMostProbes = 3;
// How far a check may lie outside the range of the brief pairs. The ratio of the sides is far
// steadier than either, if they share a core.
constexpr double kLeewayOfRatio = 1.03;
constexpr double kLeewayInTurns = 1.15;
constexpr double kLeewayOfTime = 1.1;
constexpr double kGrossDisagreement = 1.5;

// So many brief pairs show how widely they range.
constexpr size_t kPairsForRange = 8;

// It leaves out a tenth at each end, so that one disturbed pair cannot hide a rare cost.
std::pair<double, double> RangeOf(std::vector<double> values) {
  return {stats::Quantile(values, 0.1), stats::Quantile(values, 0.9)};
}

// By what factor the value lies outside the range of the others.
double Beyond(double value, const std::vector<double>& others) {
  const auto [low, high] = RangeOf(others);
  return std::max(low / value, value / high);
}

double MedianOf(std::vector<double> values) { return stats::Median(values); }

double MeanOf(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

std::array<RunPtr, 2> RunsOf(const Pair& pair) {
  return {pair[kBaseline]->run, pair[kCurrent]->run};
}

std::vector<double> TimesOf(std::span<const std::array<RunPtr, 2>> pairs, std::string_view metric) {
  std::vector<double> times;
  times.reserve(pairs.size());
  for (const auto& runs : pairs) times.push_back(ValueOf(*runs[kCurrent], metric));
  return times;
}

std::vector<double> RatiosOf(std::span<const std::array<RunPtr, 2>> pairs,
                             std::string_view metric) {
  std::vector<double> ratios = TimesOf(pairs, metric);
  for (size_t i = 0; i < pairs.size(); ++i) ratios[i] /= ValueOf(*pairs[i][kBaseline], metric);
  return ratios;
}

}  // namespace

bool PairedBenchmark::needs_check() const {
  return Has(kCurrent) && length_ == Length::kUnchecked && !any().traits.sets_own_length &&
         !habits().is_always_long;
}

std::span<const PairedBenchmark::Runs> PairedBenchmark::BriefPairs() const {
  return brief_.empty() ? std::span(&probe_, 1) : std::span(brief_);
}

bool PairedBenchmark::IsSlowerInBriefPairs() const {
  return !keeps_own_length() ||
         MedianOf(RatiosOf(long_, kTime)) - 1 < 1.5 * (MedianOf(RatiosOf(BriefPairs(), kTime)) - 1);
}

bool PairedBenchmark::has_unconfirmed_doubling() const {
  constexpr double kNearTwice = 1.5;
  if (!is_whole() || pairs() >= kLeastToBlame || least_ratio_ >= kNearTwice) return false;
  return std::ranges::any_of(TheClock().metrics(), [&](std::string_view metric) {
    double product = 1;
    for (size_t i = 0; i < pairs(); ++i) {
      product *= ValueOf(*sides_[kCurrent]->samples[i], metric) /
                 (2 * ValueOf(*sides_[kBaseline]->samples[i], metric));
    }
    return pairs() > 0 && product >= 1;
  });
}

void PairedBenchmark::NoteRatio(const Pair& pair) {
  if (is_whole())
    least_ratio_ = std::fmin(least_ratio_, RatiosOf(std::vector<Runs>{RunsOf(pair)}, kTime)[0]);
}

void PairedBenchmark::Fail(size_t side, const std::string& why) {
  const bool is_blameless = side == kBaseline && sides_[kCurrent] != nullptr;
  if (is_sound())
    any().failure = Cat(is_blameless ? "cannot be compared: in the baseline it " : "", why);
}

void PairedBenchmark::TakeProbe(const Pair& pair) {
  needs_probe_ = false;
  habits_.reset();
  for (const size_t side : {kBaseline, kCurrent}) {
    if (!Has(side)) continue;
    sides_[side]->failure = Message(pair[side].status());
    if (!pair[side].ok()) continue;
    sides_[side]->samples = {probe_[side] = pair[side]->run};
    alone_[side].push_back(pair[side]->conduct);
    if (!habits_) habits_ = pair[side]->habits;
    habits_->Merge(pair[side]->habits);
  }
  NoteRatio(pair);
  if (!is_whole() || !may_share_) return;
  sharing_ = any().traits.clocks == Traits::Clocks::kUnknown
                 ? Sharing::kOwnClock
                 : SharingFor(alone_[kBaseline], alone_[kCurrent]);
  needs_probe_ = sharing_ == Sharing::kWaits && alone_[kCurrent].size() < kMostProbes &&
                 !habits().mostly_waits;
}

void PairedBenchmark::StartOver(Sharing sharing) {
  sharing_ = sharing;
  brief_.clear();
  long_.clear();
  pairs_for_check_ = 0;
  Use(Length::kUnchecked);
}

// A side that fails beside the other gets another chance in turns.
bool PairedBenchmark::CanUse(const Pair& pair, bool together) {
  if (together != (sharing_ == Sharing::kTogether)) return false;
  const size_t blamed = pair[kCurrent].ok() ? kBaseline : kCurrent;
  if (pair[blamed].ok()) {
    NoteRatio(pair);
    return true;
  }
  together ? StartOver(Sharing::kCollides) : Fail(blamed, Message(pair[blamed].status()));
  return false;
}

void PairedBenchmark::Add(const Runs& runs) {
  for (const size_t side : {kBaseline, kCurrent}) {
    if (Has(side) && runs[side]) sides_[side]->samples.push_back(runs[side]);
  }
}

void PairedBenchmark::Use(Length length) {
  length_ = length;
  for (const size_t side : {kBaseline, kCurrent}) {
    if (Has(side)) sides_[side]->samples.clear();
  }
  if (has_only_probe()) Add(probe_);
  for (size_t i = 0; length != Length::kOwn && i < brief_.size(); ++i) Add(brief_[i]);
  for (size_t i = 0; length != Length::kUnchecked && i < long_.size(); ++i) Add(long_[i]);
}

// More brief pairs may range widely enough to agree with a check that they did not before.
void PairedBenchmark::TakeBrief(const Pair& pair, bool together) {
  ++pairs_taken_;
  if (!CanUse(pair, together)) return;
  brief_.push_back(RunsOf(pair));
  if (needs_check() && !long_.empty() && Disagreement() <= 1) return Use(Length::kEither);
  if (brief_.size() == 1) return Use(length_);
  if (!keeps_own_length()) Add(brief_.back());
}

// A count that the baseline lacks would make the current one look new, and leave it unjudged.
void PairedBenchmark::TakeCount(const Count& count, const Pair& pair) {
  const bool has_both = is_whole();
  if (Has(kBaseline)) sides_[kBaseline]->Take(count, pair[kBaseline]);
  if (Has(kCurrent)) sides_[kCurrent]->Take(count, pair[kCurrent]);
  if (!has_both) return;
  for (const auto& [metric, gap] : sides_[kBaseline]->gaps)
    sides_[kCurrent]->gaps.try_emplace(
        metric,
        Observed::Gap{Cat("cannot be compared: in the baseline it ", gap.why), gap.is_required});
}

double PairedBenchmark::Disagreement(std::string_view metric) const {
  const double of_time =
      Beyond(MeanOf(TimesOf(long_, metric)), TimesOf(BriefPairs(), metric)) / kLeewayOfTime;
  if (!is_whole()) return of_time;
  const double ratio = MeanOf(RatiosOf(long_, metric));
  const std::vector<double> ratios = RatiosOf(BriefPairs(), metric);
  const double leeway = sharing_ == Sharing::kTogether ? kLeewayOfRatio : kLeewayInTurns;
  // The leeway must not hide a cost that breaks a limit which the brief pairs would pass. The
  // fewer the long pairs are, the further below it they must stay, since they have noise too.
  const double room = allowed_ratio_ - MedianOf(ratios);
  const double most = MedianOf(ratios) + room * (1 - 0.5 / static_cast<double>(long_.size()));
  const double of_limit = room >= 0 ? ratio / std::max(most, RangeOf(ratios).second) : 0;
  return std::max({of_time, Beyond(ratio, ratios) / leeway, of_limit});
}

// On a busy machine the wall times range too widely to disagree. A waiting benchmark has little
// else.
double PairedBenchmark::Disagreement() const {
  return std::max(Disagreement(kTime), habits().mostly_waits ? 0 : Disagreement(kCpuTime));
}

// A check also shows a wait that is too rare or too small for a probe. What a disturbance could
// explain is checked again, with brief pairs in between.
void PairedBenchmark::TakeLong(const Pair& pair, bool together) {
  ++pairs_taken_;
  if (!CanUse(pair, together)) return;
  std::array conduct = {pair[kBaseline]->conduct, pair[kCurrent]->conduct};
  for (Conduct& each : conduct) each.parallel = 0;
  const Sharing sharing = together && needs_check()
                              ? SharingFor({&conduct[kBaseline], 1}, {&conduct[kCurrent], 1})
                              : sharing_;
  const bool may_repeat = needs_check() && pairs_for_check_ == 0;
  if (sharing != sharing_) {
    if (!may_repeat) {
      waits_rarely_ = sharing == Sharing::kWaits;
      return StartOver(sharing);
    }
    pairs_for_check_ = brief_.size() + 1;
    return;
  }
  long_.push_back(RunsOf(pair));
  if (waits_rarely_) return Use(Length::kOwn);
  const double disagreement = Disagreement();
  if (disagreement <= 1) return Use(Length::kEither);
  if (!may_repeat || disagreement >= kGrossDisagreement) return Use(Length::kOwn);
  pairs_for_check_ = std::max(brief_.size() + 1, kPairsForRange);
}

// The long pair alone can decide nothing, but it need not undo a slowdown that it shows too.
bool PairedBenchmark::CloseCheck() {
  if (!is_sound() || !needs_check() || long_.empty()) return false;
  const auto is_slower = [&](std::span<const Runs> pairs) {
    return MedianOf(RatiosOf(pairs, kTime)) > allowed_ratio_;
  };
  Use(is_whole() && is_slower(BriefPairs()) && is_slower(long_) ? Length::kEither : Length::kOwn);
  return true;
}

}  // namespace noworse
