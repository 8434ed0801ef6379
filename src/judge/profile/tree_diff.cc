#include "judge/profile/tree_diff.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "model/call_tree.h"

namespace noworse {
namespace {

constexpr size_t kMostFrames = 1500;  // From each side.
constexpr double kLeastFrameFraction = 0.0002;

// Frames heavier than this are kept. A callee is never heavier than its caller, so they connect.
double CutOf(const Profile& profile) {
  const double least = kLeastFrameFraction * profile.whole;
  std::vector<double> weights;
  for (const double weight : profile.tree.weight) {
    if (weight > least) weights.push_back(weight);
  }
  if (weights.size() <= kMostFrames) return least;
  std::ranges::nth_element(weights, weights.begin() + kMostFrames, std::greater());
  return weights[kMostFrames];
}

// Calls `visit(merged parent, item, weight)` for the nodes whose parents it mapped; it returns the
// merged node, or kNoNode to leave out the subtree.
template <typename Visit>
void MapTree(const CallTree& tree, const std::vector<Item>& items, const Visit& visit) {
  std::vector<bool> mapped(tree.size());
  std::vector<std::pair<NodeId, NodeId>> merged = {{kRootNode, kRootNode}};
  mapped[kRootNode] = true;
  for (NodeId node = 1; node < tree.size(); ++node) {
    if (!mapped[tree.parent[node]] || items[tree.symbol[node]] == kNoId) continue;
    const NodeId parent =
        std::ranges::lower_bound(merged, tree.parent[node], {}, &std::pair<NodeId, NodeId>::first)
            ->second;
    const NodeId child = visit(parent, items[tree.symbol[node]], tree.weight[node]);
    if (child == kNoNode) continue;
    mapped[node] = true;
    merged.emplace_back(node, child);
  }
}

}  // namespace

TreeDiff::TreeDiff(const Comparison& comparison) : comparison_(comparison) {
  const auto add_side = [&](Runs runs, double TreeFrame::* share) {
    if (!runs.empty()) sides_.push_back({&runs.back(), runs.back().Items(), share});
  };
  add_side(comparison.baseline_runs(), &TreeFrame::baseline);
  add_side(comparison.current_runs(), &TreeFrame::current);
  for (Item item = 0; item < comparison.size(); ++item)
    items_by_group_[comparison[item].group].push_back(item);
}

std::vector<TreeFrame> TreeDiff::FunctionsOf(std::string_view group) const {
  const MetricTable* total = comparison_.FindTable(kTotal);
  const auto items = items_by_group_.find(group);
  if (total == nullptr || !total->is_share() || items == items_by_group_.end()) return {};
  std::vector<TreeFrame> functions;
  for (const Item item : items->second) {
    TreeFrame function = {std::string(comparison_[item].name)};
    for (const Side& side : sides_) {
      const double share = total->ValueIn(*side.run, item);
      if (std::isfinite(share)) function.*side.share = share;
    }
    if (function.baseline > 0 || function.current > 0) functions.push_back(std::move(function));
  }
  std::ranges::sort(functions, [](const TreeFrame& a, const TreeFrame& b) {
    return std::tie(b.current, b.baseline, a.name) < std::tie(a.current, a.baseline, b.name);
  });
  return functions;
}

std::vector<TreeFrame> TreeDiff::Of(std::string_view group,
                                    std::span<const std::vector<Item>> blamed) const {
  CallTreeBuilder merged;
  for (const std::vector<Item>& path : blamed) {
    NodeId node = kRootNode;
    for (const Item item : path) node = merged.Child(node, item);
  }
  for (const Side& side : sides_) {
    const Profile* profile = side.run->WorkloadOf(group).profile;
    if (profile == nullptr) continue;
    const double cut = CutOf(*profile);
    MapTree(profile->tree, side.items, [&](NodeId parent, Item item, double weight) {
      return weight > cut ? merged.Child(parent, item) : kNoNode;
    });
  }
  std::vector<TreeFrame> frames(merged.size());
  for (const Side& side : sides_) {
    const Profile* profile = side.run->WorkloadOf(group).profile;
    if (profile == nullptr) continue;
    MapTree(profile->tree, side.items, [&](NodeId parent, Item item, double weight) {
      const NodeId node = merged.FindChild(parent, item);
      if (node != kNoNode) frames[node].*side.share = 100 * weight / profile->whole;
      return node;
    });
  }

  ChildIndex children(merged.tree());
  for (NodeId node = 1; node < frames.size(); ++node)
    frames[node].name = comparison_[merged.tree().symbol[node]].name;
  for (NodeId node = 0; node < frames.size(); ++node) {
    std::ranges::sort(children.Mutable(node), [&](NodeId a, NodeId b) {
      return std::tie(frames[b].current, frames[b].baseline, frames[a].name) <
             std::tie(frames[a].current, frames[a].baseline, frames[b].name);
    });
  }
  std::vector<TreeFrame> ordered;
  uint32_t depth = 0;
  const auto enter = [&](NodeId node) {
    ordered.emplace_back(std::move(frames[node])).depth = depth++;
    return true;
  };
  children.Walk(kRootNode, enter, [&](NodeId) { --depth; });
  return ordered;
}

}  // namespace noworse
