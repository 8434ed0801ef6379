#include "judge/noise/shares.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "stats/quantile.h"

namespace noworse {
namespace {

// The alpha at which a move may explain others, or the newest record count as a step.
constexpr double kSureAlpha = 0.001;

stats::Signal Towards(bool rising, stats::Signal signal) {
  if (!rising) signal.effect = -signal.effect;
  return signal;
}

bool SurelyMoved(std::span<const stats::Share> from, std::span<const stats::Share> to,
                 bool rising) {
  return !from.empty() && !to.empty() &&
         Towards(rising, stats::TestShares(from, to).signal).PValue() <= kSureAlpha;
}

// The profile's count of samples, or a very large one where that is unknown.
double SamplesOrPlenty(const Profile& profile) {
  constexpr double kPlenty = 1e7;
  return profile.samples > 0 ? profile.samples : kPlenty;
}

bool HasSampleCount(const Profile* profile) { return profile != nullptr && profile->samples > 0; }

// `shares` are those of the side on which the symbol is larger; none, against a lower bound.
void DoubtIfFewSamples(std::span<const stats::Share> shares, Evidence& evidence) {
  double count = 0;
  for (const stats::Share& share : shares) count += share.fraction * share.samples;
  if (!shares.empty() && count < stats::kHandfulOfSamples)
    evidence.doubt = doubts::FewSamples{count};
}

// A cost in percent of the baseline, or of the current value where no baseline applies.
double PercentOf(double cost, const Values& values, bool relative) {
  const double reference = relative && values.baseline > 0 ? values.baseline : values.current;
  return reference <= 0 ? 100 : 100 * cost / reference;
}

// The baseline's count of events to the current one; unset if a side does not tell.
std::optional<double> EventRatio(const Comparison& comparison, std::string_view group) {
  std::array<std::vector<double>, 2> events;
  for (const Runs side : {comparison.newest_record(), comparison.current_runs()}) {
    for (const AlignedRun& run : side) {
      if (const double count = run.WorkloadOf(group).events; count > 0)
        events[run.is_current ? 1 : 0].push_back(count);
    }
  }
  if (events[0].empty() || events[1].empty()) return std::nullopt;
  return stats::Median(events[0]) / stats::Median(events[1]);
}

}  // namespace

bool ShareModel::AnyProfile(Item item, const std::function<bool(const Profile*)>& holds) const {
  return std::ranges::any_of(comparison_.all_runs(), [&](const AlignedRun& run) {
    return holds(run.WorkloadOf(comparison_[item].group).profile);
  });
}

// The value that is a fraction of 1. Costs are taken as small fractions of a larger whole, where
// sampling error is that of a count.
double ShareModel::WholeOf(Item item) const {
  if (table_.is_share()) return 100;
  double whole = 1;
  for (const AlignedRun& run : comparison_.all_runs())
    whole = std::max(whole, 4 * run.WorkloadOf(comparison_[item].group).events);
  return whole;
}

std::vector<stats::Share> ShareModel::Shares(Runs runs, Item item, double ratio) const {
  const double whole = WholeOf(item);
  std::vector<stats::Share> shares;
  for (const AlignedRun& run : runs) {
    const double value = table_.ValueIn(run, item);
    const auto [profile, events] = run.WorkloadOf(comparison_[item].group);
    if (!std::isfinite(value) || profile == nullptr) continue;
    const double stretch = table_.is_share() || events == 0 ? 1 : whole / events;
    shares.push_back({value / whole / ratio, SamplesOrPlenty(*profile) * stretch});
  }
  return shares;
}

Runs ShareModel::Window(Item item) const {
  if (!table_.metric().noisy) return comparison_.newest_record();
  const Runs runs = comparison_.since_accepted();
  if (runs.size() < 2) return runs;
  const std::vector<stats::Share> shares = Shares(runs, item);
  const size_t start = stats::StartOfLastShareLevel(shares);
  const Runs level = start == 0 ? runs : runs.last(shares.size() - start);
  // The base commit's own record always counts: where it surely differs, it is the baseline alone.
  const Runs newest = comparison_.newest_record();
  if (level.size() <= newest.size()) return newest;
  const std::vector<stats::Share> earlier = Shares(level.first(level.size() - newest.size()), item);
  const std::vector<stats::Share> last = Shares(newest, item);
  return SurelyMoved(earlier, last, true) || SurelyMoved(earlier, last, false) ? newest : level;
}

Values ShareModel::Estimate(Item item) const {
  Values values = table_.At(item);
  if (comparison_.baseline_run_count() > 1 && !IsAbsent(values.baseline))
    values.baseline = table_.MedianOver(Window(item), item);
  return values;
}

bool ShareModel::CountsAsTest(Item item) const {
  return NoiseModel::CountsAsTest(item) &&
         (!table_.is_share() || table_.At(item).baseline >= kLeastTestedPercent);
}

std::optional<Evidence> ShareModel::Test(Item item, const Limit& limit,
                                         const CallPaths* paths) const {
  Evidence evidence = {Estimate(item)};
  const bool relative = limit.RestsOn(evidence.baseline);
  if (relative && table_.IsExactInCounts(item)) return TestCounts(item, limit);
  if (!limit.IsCrossed(evidence)) return TestNewest(item, limit, evidence.baseline);
  if (relative) evidence.excuse = FindDisplaced(item, limit, evidence);
  if (evidence.excuse && !PassesNewest(item, limit)) evidence.excuse->proven = false;
  if (table_.metric().noisy) TestSymbol(item, limit, evidence);
  const bool may_be_clearer = evidence.p_value && evidence.least_alpha() < 1 && !evidence.excuse;
  if (paths != nullptr && relative && limit.rising && may_be_clearer)
    evidence.p_value = std::min(*evidence.p_value, PValueOfPath(item, *paths, evidence));
  return evidence;
}

bool ShareModel::PassesNewest(Item item, const Limit& limit) const {
  const Values newest = table_.At(item);
  if (!limit.IsCrossed(newest)) return true;
  const std::optional<Excuse> excuse =
      limit.RestsOn(newest.baseline) ? FindDisplaced(item, limit, newest) : std::nullopt;
  return excuse && excuse->proven;
}

// A share that is within the limit of the `usual` one. Slower records before the newest are a
// doubt, and no proof.
std::optional<Evidence> ShareModel::TestNewest(Item item, const Limit& limit, double usual) const {
  if (PassesNewest(item, limit)) return std::nullopt;
  Evidence evidence = {table_.At(item)};
  TestSymbol(item, limit, evidence);
  evidence.doubt = doubts::RecentRunAsBad{usual};
  evidence.sure_from = nullptr;
  return evidence;
}

// Exact counts decide, whatever the share did.
std::optional<Evidence> ShareModel::TestCounts(Item item, const Limit& limit) const {
  Evidence evidence = {table_.At(item)};
  const Values counts = table_.InCounts().At(item);
  if (!limit.IsCrossed(evidence)) {
    if (!limit.IsCrossed(counts)) return std::nullopt;
    return Evidence{counts, std::nullopt, std::nullopt, Basis::kCounts};
  }
  if (limit.IsCrossed(counts)) return evidence;
  const Item mover = DisplacementIn(comparison_[item].group, limit.rising).mover;
  evidence.excuse = {Excuse::Type::kDisplaced, mover != kNoId ? comparison_[mover].name : "", true};
  return evidence;
}

void ShareModel::TestSymbol(Item item, const Limit& limit, Evidence& evidence) const {
  const bool relative = limit.RestsOn(evidence.baseline);
  // A displacement that explains only a part of the change is taken out before the test.
  const double ratio = relative && !evidence.excuse
                           ? DisplacementIn(comparison_[item].group, limit.rising).ratio
                           : 1;
  const std::vector<stats::Share> past = Shares(relative ? Window(item) : Runs(), item);
  const std::vector<stats::Share> current = Shares(comparison_.current_runs(), item, ratio);
  if (current.empty() || (relative && past.empty())) return;
  evidence.noise = Noise{.baseline_runs = past.size(), .current_runs = current.size()};
  if (past.size() < 2 && !AnyProfile(item, HasSampleCount)) {
    evidence.basis = Basis::kNoSampleCount;
    return;
  }
  const double whole = WholeOf(item);
  const stats::ShareTest test =
      relative ? stats::TestShares(past, current)
               : stats::TestShareAgainst(limit.Threshold(kAbsent) / whole, current);
  const stats::Signal signal = Towards(limit.rising, test.signal);
  evidence.noise->spread =
      (table_.is_share() ? 100 : PercentOf(whole, evidence, relative)) * test.spread;
  evidence.p_value = signal.PValue();
  const double slope = whole * test.to_fraction * ratio * (limit.rising ? 1 : -1);
  evidence.sure_from = [signal, slope, value = evidence.current](double alpha) {
    return value + slope * (signal.EffectAt(alpha) - signal.effect);
  };
  DoubtIfFewSamples(limit.rising ? current : past, evidence);
}

CallPaths::Path ShareModel::Blame(Item item, const CallPaths& paths) const {
  return paths.LargestGain(item, Window(item), DisplacementIn(comparison_[item].group, true).ratio);
}

// A gain that is all on one path stands out more there than in the symbol's sum. The p-value has
// Bonferroni's correction for the symbol's other paths, and is 1 where the test does not apply.
double ShareModel::PValueOfPath(Item item, const CallPaths& paths, const Evidence& evidence) const {
  const auto is_partial = [](const Profile* profile) {
    return profile == nullptr || !profile->complete_stacks;
  };
  const CallPaths::Path blamed = Blame(item, paths);
  if (!table_.is_share() || blamed == CallPaths::kNoPath || AnyProfile(item, is_partial)) return 1;
  const std::string_view group = comparison_[item].group;
  const double ratio = DisplacementIn(group, true).ratio;
  const Runs past = paths.Followed(Window(item));
  const Runs current = comparison_.current_runs();
  const auto means = [&](CallPaths::Path path) {
    return Values{paths.MeanFraction(past, path), paths.MeanFraction(current, path) / ratio};
  };
  const auto shares = [&](Runs runs, double divisor) {
    std::vector<stats::Share> all;
    for (const AlignedRun& run : runs) {
      if (const double fraction = paths.FractionIn(run, blamed); !std::isnan(fraction))
        all.push_back({fraction / divisor, SamplesOrPlenty(*run.WorkloadOf(group).profile)});
    }
    return all;
  };
  const auto tested = std::ranges::count_if(paths.EndingIn(item), [&](CallPaths::Path path) {
    return 100 * std::max(means(path).baseline, means(path).current) >= kLeastTestedPercent;
  });
  const std::vector<stats::Share> after = shares(current, ratio);
  // A path that gained far more than its symbol shows only that stacks unwound differently.
  if (tested < 2 || means(blamed).current * after[0].samples < stats::kHandfulOfSamples ||
      100 * means(blamed).gain() > 2 * evidence.gain())
    return 1;
  return static_cast<double>(tested) * stats::TestShares(shares(past, 1), after).signal.PValue();
}

std::optional<Excuse> ShareModel::FindDisplaced(Item symbol, const Limit& limit,
                                                const Values& values) const {
  const std::string_view group = comparison_[symbol].group;
  const std::optional<double> by_events =
      table_.is_share() ? EventRatio(comparison_, group) : std::nullopt;
  const auto explains = [&](double ratio) {
    return !limit.IsCrossed({values.baseline, values.current / ratio});
  };
  const bool counts_agree = by_events && explains(*by_events);
  const auto [ratio, mover] = DisplacementIn(group, limit.rising);
  if (mover != kNoId && explains(ratio))
    return Excuse{Excuse::Type::kDisplaced, comparison_[mover].name, counts_agree};
  // A symbol that kept its very count, while the total fell by more than recordings differ, may be
  // the one thing that did not get cheaper.
  constexpr double kGreatFall = 1.5;
  if (counts_agree && *by_events >= kGreatFall &&
      stats::Agree(values.current / *by_events, values.baseline))
    return Excuse{Excuse::Type::kDisplaced};
  return std::nullopt;
}

Displacement ShareModel::DisplacementIn(std::string_view group, bool rising) const {
  const auto& all = displacements_.Get([&] { return FindDisplacements(); });
  const auto found = all.find(group);
  return found != all.end() && (found->second.ratio > 1) == rising ? found->second : Displacement();
}

std::map<std::string_view, Displacement> ShareModel::FindDisplacements() const {
  const MetricTable* self = comparison_.FindTable(kSelf);
  if (!table_.is_share() || self == nullptr || self->baseline_column() == nullptr) return {};
  std::map<std::string_view, std::vector<std::pair<double, Item>>> by_group;
  for (Item item = 0; item < comparison_.size(); ++item) {
    const double share = self->baseline_column()->At(comparison_.BaselineRow(item));
    if (share > 0) by_group[comparison_[item].group].emplace_back(-share, item);
  }
  const ShareModel own_shares(*self);
  std::map<std::string_view, Displacement> all;
  for (auto& [group, largest] : by_group) {
    std::ranges::sort(largest);
    all[group] = self->IsExactInCounts(largest[0].second)
                     ? own_shares.FindExactDisplacement(largest)
                     : own_shares.FindDisplacement(group, largest);
  }
  return all;
}

// The mover is the symbol whose count went furthest the way that the total did.
Displacement ShareModel::FindExactDisplacement(
    const std::vector<std::pair<double, Item>>& symbols) const {
  const double ratio = EventRatio(comparison_, comparison_[symbols[0].second].group).value_or(1);
  Displacement found = {ratio};
  double furthest = 0;
  for (const auto& [negated, item] : symbols) {
    const double move = table_.InCounts().At(item).gain() * (ratio > 1 ? -1 : 1);
    if (move > furthest) std::tie(furthest, found.mover) = std::pair(move, item);
  }
  return found;
}

// The symbols vote on the ratio. `largest` has them by falling share, which is negated.
Displacement ShareModel::FindDisplacement(
    std::string_view group, const std::vector<std::pair<double, Item>>& largest) const {
  // In a flat profile, the largest symbols vote even if they are small.
  constexpr size_t kLeastVoters = 30;
  const Profile* profile = comparison_.baseline_runs().back().WorkloadOf(group).profile;
  const double fewest =
      profile == nullptr ? 0 : 100 * 2 * stats::kHandfulOfSamples / SamplesOrPlenty(*profile);
  std::array<std::pair<double, Item>, 2> greatest = {{{0, kNoId}, {0, kNoId}}};  // Fall, rise.
  std::vector<stats::ShareMove> moves;
  for (const auto& [negated, item] : largest) {
    if (-negated < kLeastTestedPercent &&
        (moves.size() >= kLeastVoters || -negated < std::max(fewest, 0.05)))
      break;
    const Values values = Estimate(item);
    if (!(values.baseline > 0) || !std::isfinite(values.current)) continue;
    moves.push_back({values.current / values.baseline, values.baseline / 100});
    const bool rose = values.gain() > 0;
    std::pair<double, Item>& rival = greatest[rose ? 1 : 0];
    if (std::abs(values.gain()) > rival.first &&
        (!table_.metric().noisy ||
         SurelyMoved(Shares(Window(item), item), Shares(comparison_.current_runs(), item), rose)))
      rival = {std::abs(values.gain()), item};
  }
  const double ratio = stats::CommonRatio(moves, EventRatio(comparison_, group));
  const Item mover = greatest[ratio > 1 ? 0 : 1].second;
  return mover != kNoId && ratio != 1 ? Displacement{ratio, mover} : Displacement();
}

}  // namespace noworse
