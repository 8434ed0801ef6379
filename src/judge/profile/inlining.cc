#include "judge/profile/inlining.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"

namespace noworse {
namespace {

// A cost that falls to this fraction of itself has all but vanished.
constexpr double kRemnant = 0.2;

// Past this many new symbols on the way to the old ones, all of a gain is taken to be real.
constexpr size_t kMostNewFrames = 32;

// Cost that came to a symbol from others, and the one that gave most.
struct Move {
  double cost = 0;
  std::tuple<double, Item, Excuse::Type> largest = {0, kNoId, {}};

  void Add(double part, Item from, Excuse::Type type) {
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

  // Those of the marked symbols, and of all new ones.
  void FollowCalls(std::vector<bool> marked) {
    for (Item item = 0; item < marked.size(); ++item) marked[item] = marked[item] || IsNew(item);
    callers_.resize(marked.size());
    callees_.resize(marked.size());
    for (const auto& [edge, flow] : DirectFlows(table_, marked)) {
      callees_[edge.first].emplace_back(edge.second, flow);
      callers_[edge.second].emplace_back(edge.first, flow);
    }
  }

  // The excuse of the rise, if what did not merely move is within its limit or within `leeway`
  // times its gain.
  std::optional<Excuse> StoryOf(const Rise& rise, double leeway) {
    const Item symbol = rise.symbol;
    const std::optional<Excuse> excuse =
        Tell(IsNew(symbol) ? MoveIntoNew(symbol, 0) : MoveFromCallees(symbol), rise, leeway);
    return excuse ? excuse : Tell(MoveWithinCallers(symbol), rise, leeway);
  }

 private:
  // The nearest old symbols above a new one, and how their costs changed in all.
  struct Hosts {
    Item first = kNoId;    // The one whose own cost fell most.
    double total = 0;      // Now.
    double gain = 0;       // Of their totals.
    double given = 0;      // What their own costs fell by, less what the new symbols between took.
    bool complete = true;  // No new symbol on the way is a root.
  };

  std::optional<Excuse> Tell(const Move& move, const Rise& rise, double leeway) const {
    const auto [cost, from, type] = move.largest;
    const Values values = table_.At(rise.symbol);
    const Values rest = {values.baseline + move.cost, values.current};
    if (from == kNoId || (rise.limit.IsCrossed(rest) && rest.gain() > leeway * values.gain()))
      return std::nullopt;
    return Excuse{type, table_.comparison()[from].name};
  }

  Hosts HostsOf(Item symbol) const {
    Hosts hosts;
    absl::flat_hash_set<Item> seen = {symbol};
    seen.reserve(kMostNewFrames);
    std::vector<Item> fresh = {symbol};
    for (size_t i = 0; i < fresh.size(); ++i) {
      hosts.complete = hosts.complete && !callers_[fresh[i]].empty();
      for (const auto& [caller, flow] : callers_[fresh[i]]) {
        if (!(flow.current > 0) || !seen.insert(caller).second) continue;
        if (IsNew(caller) && fresh.size() < kMostNewFrames) {
          fresh.push_back(caller);
          hosts.given -= std::max(0.0, self_.At(caller).gain());
        } else {
          AddHost(caller, symbol, hosts);
        }
      }
    }
    return hosts;
  }

  // The caller's own cost fell by enough to make the symbol look new.
  bool MayHaveShed(Item caller, Item symbol) const {
    const double before = total_.At(symbol).baseline;
    return !total_.InBaseline(symbol) || before <= kRemnant * (before - self_.At(caller).gain());
  }

  bool HasAllButVanished(Item caller, Item callee) const {
    return std::ranges::any_of(callees_[caller], [&](const auto& call) {
      return call.first == callee && call.second.current <= kRemnant * call.second.baseline;
    });
  }

  void AddHost(Item host, Item symbol, Hosts& hosts) const {
    const double own = self_.At(host).gain();
    if (hosts.first == kNoId || own < self_.At(hosts.first).gain()) hosts.first = host;
    hosts.total += total_.At(host).current;
    hosts.gain += std::max(0.0, total_.At(host).gain());
    if (counts_ == nullptr || counts_->MayHaveShed(host, symbol))
      hosts.given += std::max(0.0, -own);
  }

  // The total of a symbol that was not there is no larger a regression than its hosts' totals
  // gained, or than the own cost that they did not give it. This needs no weights of calls, which
  // recursion hides. It takes exact counts, since a recording of a fixed length has the same total
  // whatever happens beneath it.
  Move MoveWithinCallers(Item symbol) const {
    Move move;
    const Values values = table_.At(symbol);
    if (!table_.is_inclusive() || !table_.IsExactInCounts(symbol) || values.baseline > 0)
      return move;
    const Hosts hosts = HostsOf(symbol);
    if (!hosts.complete) return move;
    const double real = std::max(hosts.gain, self_.At(symbol).gain() - std::max(0.0, hosts.given));
    move.Add(std::min(values.current, hosts.total) - real, hosts.first, Excuse::Type::kFromCaller);
    return move;
  }

  // Its own cost may come from its hosts' own, and its callees may have been called before.
  Move MoveIntoNew(Item symbol, size_t depth) {
    Move move;
    const Hosts hosts = HostsOf(symbol);
    move.Add(
        std::min({self_.At(symbol).gain(), hosts.given, total_.At(symbol).gain() - hosts.gain}),
        hosts.first, Excuse::Type::kFromCaller);
    if (!table_.is_inclusive()) return move;
    // Recursion can count a call twice, which must not cover the symbol's own cost.
    const double most = move.cost + total_.At(symbol).gain() - self_.At(symbol).gain();
    for (const auto& [callee, flow] : callees_[symbol])
      move.Add(flow.gain() - RealGain(callee, depth + 1), callee, Excuse::Type::kWrapper);
    move.cost = std::min(move.cost, most);
    return move;
  }

  // What its total gained that did not merely move there. In a circle, that is all of it.
  double RealGain(Item symbol, size_t depth) {
    const double gain = std::max(0.0, total_.At(symbol).gain());
    if (!IsNew(symbol) || depth > kMostNewFrames) return gain;
    const auto [known, is_first] = real_gains_.try_emplace(symbol, gain);
    if (is_first) known->second = std::max(0.0, gain - MoveIntoNew(symbol, depth).cost);
    return known->second;
  }

  // From the callees that all but vanished from under the symbol.
  Move MoveFromCallees(Item symbol) const {
    Move move;
    if (table_.is_inclusive()) return move;
    for (const auto& [callee, flow] : callees_[symbol]) {
      if (flow.current <= kRemnant * flow.baseline &&
          (counts_ == nullptr || counts_->HasAllButVanished(symbol, callee)))
        move.Add(-flow.gain(), callee, Excuse::Type::kFromCallee);
    }
    move.cost =
        std::min(move.cost, self_.At(symbol).gain() - std::max(0.0, total_.At(symbol).gain()));
    return move;
  }

  const MetricTable& table_;
  const MetricTable& self_;
  const MetricTable& total_;
  Ledger* counts_;
  // By item, once FollowCalls() has filled them.
  std::vector<std::vector<std::pair<Item, Values>>> callers_;
  std::vector<std::vector<std::pair<Item, Values>>> callees_;
  std::map<Item, double> real_gains_;
};

// The counts prove an excuse. Of a sampled profile, the shares must tell one as well.
std::optional<Excuse> Reconcile(const MetricTable& table, const Rise& rise, Ledger& shares,
                                Ledger& counts) {
  std::optional<Excuse> proven =
      table.HasCounts(rise.symbol) ? counts.StoryOf(rise, 0) : std::nullopt;
  if (proven) proven->proven = true;
  if (table.IsExactInCounts(rise.symbol)) return proven;
  const std::optional<Excuse> likely = shares.StoryOf(rise, kRemnant);
  return likely && proven ? proven : likely;
}

}  // namespace

std::map<Item, Excuse> FindMovedCosts(const MetricTable& table, std::span<const Rise> rises) {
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
  std::map<Item, Excuse> excuses;
  for (const Rise* rise : suspects) {
    if (const std::optional<Excuse> excuse = Reconcile(table, *rise, shares, counts))
      excuses[rise->symbol] = *excuse;
  }
  return excuses;
}

}  // namespace noworse
