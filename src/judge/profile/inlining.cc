#include "judge/profile/inlining.h"

#include <algorithm>

namespace noworse {
namespace {

// A cost that falls to this fraction of itself has all but vanished.
constexpr double kRemnant = 0.2;

bool IsSmallBeside(const Rise& rise, double gain) {
  return gain <= kRemnant * rise.values.gain() || !rise.IsPastLimit(gain);
}

struct InliningFinder {
  const MetricTable& table;
  const MetricTable& self;
  const MetricTable& total;

  // Its own cost rose while its total hardly did.
  bool MayHaveAbsorbed(const Rise& rise) const {
    return !table.is_inclusive() && total.At(rise.symbol).gain() < rise.values.gain() / 2;
  }
  // It had next to no cost before.
  bool MayHaveEmerged(const Rise& rise) const {
    const Values values = total.At(rise.symbol);
    return values.baseline <= kRemnant * values.current;
  }

  // A callee that all but vanished from under the symbol, and was as large as its gain.
  Item AbsorbedCallee(const Rise& rise, const Flows& flows) const {
    double vanished = 0;
    std::pair<double, Item> largest = {0, kNoId};
    for (auto flow = flows.lower_bound({rise.symbol, 0});
         flow != flows.end() && flow->first.first == rise.symbol; ++flow) {
      if (flow->second.current > kRemnant * flow->second.baseline) continue;
      vanished -= flow->second.gain();
      largest = std::max(largest, {-flow->second.gain(), flow->first.second});
    }
    const bool explained = MayHaveAbsorbed(rise) &&
                           IsSmallBeside(rise, rise.values.gain() - vanished) &&
                           IsSmallBeside(rise, total.At(rise.symbol).gain());
    return explained ? largest.second : kNoId;
  }

  // The main one of the callers whose own cost fell by as much as the symbol gained.
  Item FormerCaller(const Rise& rise, const Flows& flows) const {
    double moved = 0;
    std::pair<double, Item> largest = {0, kNoId};
    for (const auto& [edge, flow] : flows) {
      if (edge.second != rise.symbol || flow.gain() <= 0) continue;
      const double lost =
          std::clamp(flow.gain() - std::max(0.0, total.At(edge.first).gain()), 0.0, flow.gain());
      if (-self.At(edge.first).gain() < lost / 2) continue;
      moved += lost;
      if (lost > 0) largest = std::max(largest, {lost, edge.first});
    }
    const bool explained = MayHaveEmerged(rise) && IsSmallBeside(rise, rise.values.gain() - moved);
    return explained ? largest.second : kNoId;
  }
};

}  // namespace

std::map<Item, MovedCost> FindMovedCosts(const MetricTable& table, std::span<const Rise> rises) {
  const Comparison& comparison = table.comparison();
  const MetricTable* self = comparison.FindTable(table.is_share() ? kSelf : kSelfCost);
  const MetricTable* total = comparison.FindTable(table.is_share() ? kTotal : kTotalCost);
  if (self == nullptr || total == nullptr || table.is_derived()) return {};
  const InliningFinder finder = {table, *self, *total};

  constexpr size_t kMostSuspects = 200;
  std::vector<const Rise*> suspects;
  std::vector<bool> marked(comparison.size());
  for (const Rise& rise : rises) {
    if (!finder.MayHaveAbsorbed(rise) && !finder.MayHaveEmerged(rise)) continue;
    suspects.push_back(&rise);
    marked[rise.symbol] = true;
  }
  if (suspects.empty() || suspects.size() > kMostSuspects) return {};
  const Flows flows = DirectFlows(table, marked);
  std::map<Item, MovedCost> moves;
  for (const Rise* rise : suspects) {
    if (const Item callee = finder.AbsorbedCallee(*rise, flows); callee != kNoId) {
      moves[rise->symbol] = {callee, true};
    } else if (const Item caller = finder.FormerCaller(*rise, flows); caller != kNoId) {
      moves[rise->symbol] = {caller, false};
    }
  }
  return moves;
}

}  // namespace noworse
