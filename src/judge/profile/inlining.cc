#include "judge/profile/inlining.h"

#include <algorithm>

namespace noworse {
namespace {

// A cost that falls to this fraction of itself has all but vanished.
constexpr double kRemnant = 0.2;

// Cost that came to a symbol from others, and the one that gave most.
struct Move {
  double cost = 0;
  std::tuple<double, Item, Story::Type> largest = {0, kNoId, {}};

  void Add(double part, Item from, Story::Type type) {
    if (part <= 0) return;
    cost += part;
    largest = std::max(largest, {part, from, type});
  }
};

// The profile in one currency: shares, or absolute costs.
class Ledger {
 public:
  // A ledger of shares has that of the `counts` beside it, since every share falls when one symbol
  // grows a great deal. That must not pass for a move, or a greater regression would be doubted.
  Ledger(const MetricTable& table, const MetricTable& self, const MetricTable& total,
         Ledger* counts = nullptr)
      : table_(table), self_(self), total_(total), counts_(counts) {}

  // It had next to no cost before.
  bool IsNew(Item symbol) const {
    const Values values = total_.At(symbol);
    return values.baseline <= kRemnant * values.current;
  }
  // Its own cost rose by more than its total did.
  bool MayHaveAbsorbed(Item symbol) const {
    return !table_.is_inclusive() && total_.At(symbol).gain() < self_.At(symbol).gain() / 2;
  }

  void FollowCalls(const std::vector<bool>& marked) {
    for (const auto& [edge, flow] : DirectFlows(table_, marked)) {
      callees_[edge.first].emplace_back(edge.second, flow);
      callers_[edge.second].emplace_back(edge.first, flow);
    }
  }

  // The story of the rise, if what did not merely move is within its limit or within `leeway`
  // times its gain.
  std::optional<Story> StoryOf(const Rise& rise, double leeway) {
    const Move move = IsNew(rise.symbol) ? MoveIntoNew(rise.symbol) : MoveFromCallees(rise.symbol);
    const auto [cost, from, type] = move.largest;
    const Values values = table_.At(rise.symbol);
    const Values rest = {values.baseline + move.cost, values.current};
    if (from == kNoId || (rise.limit.IsCrossed(rest) && rest.gain() > leeway * values.gain()))
      return std::nullopt;
    return Story{type, table_.comparison()[from].name};
  }

 private:
  // What a call gained beyond the gain of the total of `other`, at its far end, was there before.
  double Rerouted(const Values& flow, Item other) const {
    return flow.gain() - std::max(0.0, total_.At(other).gain());
  }

  // The caller's own cost fell by enough to make the symbol look new.
  bool MayHaveShed(Item caller, Item symbol) const {
    const double before = total_.At(symbol).baseline;
    return !total_.InBaseline(symbol) || before <= kRemnant * (before - self_.At(caller).gain());
  }

  bool HasAllButVanished(Item caller, Item callee) {
    return std::ranges::any_of(callees_[caller], [&](const auto& call) {
      return call.first == callee && call.second.current <= kRemnant * call.second.baseline;
    });
  }

  Move MoveIntoNew(Item symbol) {
    Move move;
    for (const auto& [caller, flow] : callers_[symbol]) {
      if (counts_ != nullptr && !counts_->MayHaveShed(caller, symbol)) continue;
      move.Add(std::min(Rerouted(flow, caller), -self_.At(caller).gain()), caller,
               Story::Type::kFromCaller);
    }
    if (!table_.is_inclusive()) return move;
    for (const auto& [callee, flow] : callees_[symbol])
      move.Add(Rerouted(flow, callee), callee, Story::Type::kWrapper);
    return move;
  }

  // From the callees that all but vanished from under the symbol.
  Move MoveFromCallees(Item symbol) {
    Move move;
    if (table_.is_inclusive()) return move;
    for (const auto& [callee, flow] : callees_[symbol]) {
      if (flow.current <= kRemnant * flow.baseline &&
          (counts_ == nullptr || counts_->HasAllButVanished(symbol, callee)))
        move.Add(-flow.gain(), callee, Story::Type::kFromCallee);
    }
    move.cost =
        std::min(move.cost, self_.At(symbol).gain() - std::max(0.0, total_.At(symbol).gain()));
    return move;
  }

  const MetricTable& table_;
  const MetricTable& self_;
  const MetricTable& total_;
  Ledger* counts_;
  std::map<Item, std::vector<std::pair<Item, Values>>> callers_;
  std::map<Item, std::vector<std::pair<Item, Values>>> callees_;
};

// The counts prove a story. Of a sampled profile, the shares must tell one as well.
std::optional<Story> Reconcile(const MetricTable& table, const Rise& rise, Ledger& shares,
                               Ledger& counts) {
  std::optional<Story> proven =
      table.HasCounts(rise.symbol) ? counts.StoryOf(rise, 0) : std::nullopt;
  if (proven) proven->proven = true;
  if (table.IsExactInCounts(rise.symbol)) return proven;
  const std::optional<Story> likely = shares.StoryOf(rise, kRemnant);
  return likely && proven ? proven : likely;
}

}  // namespace

std::map<Item, Story> FindMovedCosts(const MetricTable& table, std::span<const Rise> rises) {
  const Comparison& comparison = table.comparison();
  const MetricTable* self = comparison.FindTable(table.is_share() ? kSelf : kSelfCost);
  const MetricTable* total = comparison.FindTable(table.is_share() ? kTotal : kTotalCost);
  if (self == nullptr || total == nullptr || table.is_derived()) return {};
  Ledger counts(table.InCounts(), self->InCounts(), total->InCounts());
  Ledger shares(table, *self, *total, &counts);
  std::vector<const Rise*> suspects;
  std::vector<bool> marked(comparison.size());
  for (const Rise& rise : rises) {
    const Ledger& ledger = table.IsExactInCounts(rise.symbol) ? counts : shares;
    if (!ledger.IsNew(rise.symbol) && !ledger.MayHaveAbsorbed(rise.symbol)) continue;
    suspects.push_back(&rise);
    marked[rise.symbol] = true;
  }
  if (suspects.empty()) return {};
  shares.FollowCalls(marked);
  counts.FollowCalls(marked);
  std::map<Item, Story> stories;
  for (const Rise* rise : suspects) {
    if (const std::optional<Story> story = Reconcile(table, *rise, shares, counts))
      stories[rise->symbol] = *story;
  }
  return stories;
}

}  // namespace noworse
