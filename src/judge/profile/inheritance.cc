#include "judge/profile/inheritance.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace noworse {
namespace {

class InheritanceFinder {
 public:
  InheritanceFinder(const MetricTable& table, std::map<Item, const Rise*> rises)
      : table_(table), comparison_(table.comparison()), rises_(std::move(rises)) {
    std::vector<bool> marked(comparison_.size());
    for (const auto& [symbol, rise] : rises_) marked[symbol] = true;
    flows_ = FlowsBetween(table, marked);
  }

  // The cause is the direct callee that brought most of the gain, if too little is the caller's.
  Inheritance Of(const Rise& caller, const Profile& profile) const {
    double inherited = 0;
    std::pair<double, std::string_view> largest = {0, ""};
    Item cause = kNoId;
    const auto consider = [&](Item callee, double gain) {
      const std::pair<double, std::string_view> rank = {gain, comparison_[callee].name};
      if (gain <= 0 || rank <= largest) return;
      largest = rank;
      cause = callee;
    };
    for (auto flow = flows_.lower_bound({caller.symbol, 0});
         flow != flows_.end() && flow->first.first == caller.symbol; ++flow) {
      const double gain = GainThrough(flow->second, *rises_.at(flow->first.second), profile);
      inherited += gain;
      consider(flow->first.second, gain);
    }
    if (profile.tree.empty() && profile.callees.empty()) {
      for (const auto& [symbol, callee] : rises_) {
        if (MayCall(caller, *callee)) consider(symbol, callee->values.gain());
      }
      inherited = largest.first;
    }
    const double gain = caller.values.gain();
    const double own = Exceeds(gain, inherited) ? gain - inherited : 0;
    const bool only_inherits = !caller.IsPastLimit(own) && own < inherited;
    return {only_inherits ? cause : kNoId, own};
  }

 private:
  // Sampled graphs leave out small branches, so there the callee's gain is also shared out by
  // weight.
  double GainThrough(const Values& flow, const Rise& callee, const Profile& profile) const {
    if (profile.complete_stacks || !table_.metric().noisy) return flow.gain();
    const double part = std::max(flow.current / callee.values.current,
                                 flow.baseline / std::max(callee.values.baseline, 1e-9));
    return std::max(flow.gain(), callee.values.gain() * std::min(1.0, part));
  }

  // Without call paths, a larger symbol whose own code did not get dearer may be a caller.
  bool MayCall(const Rise& caller, const Rise& callee) const {
    const RowId old = comparison_.BaselineRow(caller.symbol);
    const Column* baseline = comparison_.baseline().FindColumn(kSelf, old);
    const Column* current = comparison_.current().FindColumn(kSelf, caller.symbol);
    return table_.is_share() && baseline != nullptr && current != nullptr &&
           current->At(caller.symbol) - baseline->At(old) < caller.values.gain() / 3 &&
           comparison_[caller.symbol].group == comparison_[callee.symbol].group &&
           callee.values.current < caller.values.current;
  }

  const MetricTable& table_;
  const Comparison& comparison_;
  std::map<Item, const Rise*> rises_;
  Flows flows_;
};

// Follows each chain of causes to its end. Mutual recursion can make a circle, whose first symbol
// is then left as the cause of the others.
void ResolveChains(std::map<Item, Inheritance>& all) {
  const auto cause_of = [&](Item symbol) {
    const auto found = all.find(symbol);
    return found == all.end() ? kNoId : found->second.cause;
  };
  std::set<Item> visited;
  for (const auto& [symbol, inheritance] : all) {
    std::vector<Item> chain;
    Item end = symbol;
    for (; cause_of(end) != kNoId && visited.insert(end).second; end = cause_of(end))
      chain.push_back(end);
    if (const auto again = std::ranges::find(chain, end); again != chain.end()) {
      end = *std::min_element(again, chain.end());
      all[end].cause = kNoId;
    }
    if (cause_of(end) != kNoId) end = cause_of(end);
    for (const Item each : chain) {
      if (each != end) all[each].cause = end;
    }
  }
}

}  // namespace

std::map<Item, Inheritance> FindInheritances(const MetricTable& table,
                                             std::span<const Rise> callers,
                                             std::span<const Rise> other_causes) {
  if (callers.empty() || callers.size() + other_causes.size() < 2) return {};
  std::map<Item, const Rise*> rises;
  for (const std::span<const Rise> some : {callers, other_causes}) {
    for (const Rise& rise : some) rises[rise.symbol] = &rise;
  }
  const InheritanceFinder finder(table, std::move(rises));
  const AlignedRun& last = table.comparison().current_runs().back();
  std::map<Item, Inheritance> all;
  for (const Rise& caller : callers) {
    if (const Profile* profile = last.WorkloadOf(table.comparison()[caller.symbol].group).profile)
      all[caller.symbol] = finder.Of(caller, *profile);
  }
  ResolveChains(all);
  return all;
}

}  // namespace noworse
