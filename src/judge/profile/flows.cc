#include "judge/profile/flows.h"

namespace noworse {
namespace {

// Calls `visit(profile, items of its rows, add)` for each profile of the two sides.
// `add(caller, callee, weight)` takes a weight of the profile's trees.
template <typename Visit>
Flows SumFlows(const MetricTable& table, const Visit& visit) {
  Flows flows;
  for (const Runs side : {table.comparison().newest_record(), table.comparison().current_runs()}) {
    for (const AlignedRun& run : side) {
      const std::vector<Item> items = run.Items();
      for (const auto& [group, workload] : run.workloads) {
        const double whole = table.WholeIn(run, group);
        const double unit = whole / workload.profile->whole / static_cast<double>(side.size());
        visit(*workload.profile, items, [&](Item caller, Item callee, double weight) {
          Values& flow = flows.try_emplace({caller, callee}, Values{0, 0}).first->second;
          (run.is_current ? flow.current : flow.baseline) += weight * unit;
        });
      }
    }
  }
  return flows;
}

}  // namespace

Flows FlowsBetween(const MetricTable& table, const std::vector<bool>& marked) {
  return SumFlows(table, [&](const Profile& profile, const std::vector<Item>& items, auto add) {
    const bool by_entry = !profile.complete_stacks && !profile.callees.empty();
    const CallTree& tree = by_entry ? profile.callees : profile.tree;
    std::vector<Item> nearest(tree.size(), kNoId);
    for (NodeId node = 1; node < tree.size(); ++node) {
      const Item above = nearest[tree.parent[node]];
      const Item item = items[tree.symbol[node]];
      nearest[node] = above;
      if (item == kNoId || !marked[item] || item == above) continue;
      if (above != kNoId) add(above, item, tree.weight[node]);
      // Each symbol's own graph tells what it calls; inside another's graph that would count twice.
      nearest[node] = by_entry && tree.parent[node] != kRootNode ? kNoId : item;
    }
  });
}

Flows DirectFlows(const MetricTable& table, const std::vector<bool>& marked) {
  return SumFlows(table, [&](const Profile& profile, const std::vector<Item>& items, auto add) {
    const CallTree& tree = profile.tree;
    for (NodeId node = 1; node < tree.size(); ++node) {
      if (tree.parent[node] == kRootNode) continue;
      const Item caller = items[tree.symbol[tree.parent[node]]];
      const Item callee = items[tree.symbol[node]];
      if (caller != kNoId && callee != kNoId && caller != callee &&
          (marked[caller] || marked[callee]))
        add(caller, callee, tree.weight[node]);
    }
  });
}

}  // namespace noworse
