#include "experiment/paired_benchmark.h"

#include <algorithm>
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

// By what factor the value lies outside the range of the others.
double Beyond(double value, const std::vector<double>& others) {
  const auto [low, high] = std::ranges::minmax(others);
  return std::max(low / value, value / high);
}

double MedianOf(std::vector<double> values) { return stats::Median(values); }

std::vector<double> TimesOf(const Observed& benchmark, std::string_view metric) {
  std::vector<double> times;
  times.reserve(benchmark.samples.size());
  for (const RunPtr& sample : benchmark.samples) times.push_back(ValueOf(*sample, metric));
  return times;
}

}  // namespace

bool PairedBenchmark::needs_check() const {
  return Has(kCurrent) && !is_checked_ && !any().traits.sets_own_length && !habits().is_always_long;
}

bool PairedBenchmark::IsSlowerInBriefPairs() const {
  return !keeps_own_length_ || MedianOf(Ratios(kTime)) - 1 < 1.5 * (brief_ratio_ - 1);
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
  if (!is_whole() || !may_share_) return;
  sharing_ = any().traits.clocks == Traits::Clocks::kUnknown
                 ? Sharing::kOwnClock
                 : SharingFor(alone_[kBaseline], alone_[kCurrent]);
  needs_probe_ = sharing_ == Sharing::kWaits && alone_[kCurrent].size() < kMostProbes &&
                 !habits().mostly_waits;
}

void PairedBenchmark::StartOver(Sharing sharing) {
  sharing_ = sharing;
  has_only_probe_ = true;
  was_doubted_ = false;
  for (const size_t side : {kBaseline, kCurrent}) sides_[side]->samples = {probe_[side]};
}

// A side that fails beside the other gets another chance in turns.
bool PairedBenchmark::CanUse(const Pair& pair, bool together) {
  if (together != (sharing_ == Sharing::kTogether)) return false;
  const size_t blamed = pair[kCurrent].ok() ? kBaseline : kCurrent;
  if (pair[blamed].ok()) return true;
  together ? StartOver(Sharing::kCollides) : Fail(blamed, Message(pair[blamed].status()));
  return false;
}

void PairedBenchmark::Add(const Pair& pair) {
  const bool replaces = std::exchange(has_only_probe_, false);
  for (const size_t side : {kBaseline, kCurrent}) {
    if (!Has(side) || !pair[side]->run) continue;
    if (replaces) sides_[side]->samples.clear();
    sides_[side]->samples.push_back(pair[side]->run);
  }
}

void PairedBenchmark::TakePair(const Pair& pair, bool together) {
  needs_pair_before_check_ = false;
  if (CanUse(pair, together)) Add(pair);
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

std::vector<double> PairedBenchmark::Ratios(std::string_view metric) const {
  std::vector<double> ratios = TimesOf(*sides_[kCurrent], metric);
  std::ranges::transform(ratios, TimesOf(*sides_[kBaseline], metric), ratios.begin(),
                         std::divides());
  return ratios;
}

double PairedBenchmark::Disagreement(const Pair& check, std::string_view metric) const {
  const auto time = [&](size_t side) { return ValueOf(*check[side]->run, metric); };
  const double of_time = Beyond(time(kCurrent), TimesOf(*sides_[kCurrent], metric)) / kLeewayOfTime;
  if (!is_whole()) return of_time;
  const double ratio = time(kCurrent) / time(kBaseline);
  const std::vector<double> ratios = Ratios(metric);
  if (sharing_ != Sharing::kTogether)
    return std::max(of_time, Beyond(ratio, ratios) / kLeewayInTurns);
  // The leeway must not hide a cost that breaks a limit which the brief pairs would pass.
  const double of_limit = MedianOf(ratios) <= allowed_ratio_
                              ? ratio / std::max(allowed_ratio_, std::ranges::max(ratios))
                              : 0;
  return std::max({of_time, Beyond(ratio, ratios) / kLeewayOfRatio, of_limit});
}

// A long pair also shows a wait that is too rare or too small for a probe. What a disturbance could
// explain must show twice, with a brief pair in between.
void PairedBenchmark::TakeCheck(const Pair& pair, bool together) {
  if (!CanUse(pair, together)) return;
  std::array conduct = {pair[kBaseline]->conduct, pair[kCurrent]->conduct};
  for (Conduct& each : conduct) each.parallel = 0;
  const Sharing sharing =
      together ? SharingFor({&conduct[kBaseline], 1}, {&conduct[kCurrent], 1}) : sharing_;
  // On a busy machine the wall times range too widely to disagree. A waiting benchmark has little
  // else.
  const double disagreement =
      std::max(Disagreement(pair, kTime), habits().mostly_waits ? 0 : Disagreement(pair, kCpuTime));
  if ((sharing != sharing_ || disagreement > 1) && disagreement < kGrossDisagreement &&
      !std::exchange(was_doubted_, true)) {
    needs_pair_before_check_ = true;
    return;
  }
  if (sharing != sharing_) return StartOver(sharing);
  is_checked_ = true;
  if (disagreement > 1) {
    if (is_whole()) brief_ratio_ = MedianOf(Ratios(kTime));
    keeps_own_length_ = has_only_probe_ = true;
  }
  Add(pair);
}

}  // namespace noworse
