#include "readers/profiles/perf_report/call_graphs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "model/call_tree.h"
#include "readers/profiles/symbols.h"

namespace noworse::perf_report {
namespace {

// Under --sort sym a graph lacks its first frame. For a symbol with no samples of its own, that is
// sure to be the symbol itself.
void RestoreFirstFrames(Table& table) {
  std::vector<GraphNode> nodes;
  for (Entry& entry : table.entries) {
    const auto first = static_cast<uint32_t>(nodes.size());
    const bool elided =
        entry.self == 0 && !table.GraphOf(entry).empty() && !table.HasItselfAtTop(entry);
    if (elided) nodes.push_back({.name = entry.name});
    const uint32_t top = elided ? first : kNoId;
    const auto shift = static_cast<uint32_t>(nodes.size()) - entry.first_node;
    for (GraphNode node : table.GraphOf(entry)) {
      node.parent = node.parent == kNoId ? top : node.parent + shift;
      nodes.push_back(node);
    }
    entry.first_node = first;
    entry.end_node = static_cast<uint32_t>(nodes.size());
  }
  table.nodes = std::move(nodes);
}

// In a flat graph, the figure of a chain includes the longer chains that start with it.
void SeparateFlatChains(Table& table, const Entry& entry) {
  CallTreeBuilder prefixes;
  std::vector<std::pair<GraphNode*, NodeId>> chains;  // Each one's first frame, and its end.
  for (uint32_t id = entry.first_node; id < entry.end_node; ++id) {
    GraphNode& node = table.nodes[id];
    if (node.parent == kNoId) chains.emplace_back(&node, kRootNode);
    chains.back().second = prefixes.Child(chains.back().second, node.name);
  }
  for (const auto& [first, end] : chains) prefixes.AddWeight(end, std::max(first->weight, 0.0));
  const CallTree& tree = prefixes.tree();
  std::vector<double> longer(tree.size());
  for (size_t node = tree.size() - 1; node > kRootNode; --node) {
    longer[tree.parent[node]] += std::max(tree.weight[node], longer[node]);
  }
  for (const auto& [first, end] : chains) {
    if (first->weight > longer[end]) first->weight -= longer[end];
  }
}

// Calls `visit(sum, weight_above)` for each set of sibling figures, taking them for shares.
template <typename Visit>
void ForEachFork(const Table& table, const Entry& entry, const Visit& visit) {
  const auto slot = [&](uint32_t node) { return node == kNoId ? 0 : node - entry.first_node + 1; };
  std::vector<double> weights(entry.end_node - entry.first_node + 1, entry.total);
  std::vector<double> sums(weights.size());
  for (uint32_t id = entry.first_node; id < entry.end_node; ++id) {
    const GraphNode& node = table.nodes[id];
    const bool printed = node.weight != GraphNode::kAsParent;
    weights[slot(id)] = printed ? node.weight : weights[slot(node.parent)];
    if (printed) sums[slot(node.parent)] += node.weight;
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    if (sums[i] > 0) visit(sums[i], weights[i]);
  }
}

// A report does not say whether it is fractal. In one that is, siblings add up to about 100%
// however small their parent's share.
bool IsFractal(const Table& table) {
  int64_t votes = 0;
  for (const Entry& entry : table.entries) {
    if (entry.first_node == entry.end_node) continue;
    ForEachFork(table, entry, [&](double sum, double above) {
      if (sum <= above + kPercent) {
        votes -= int{sum < 90 * kPercent};
      } else {
        votes += int{sum >= 90 * kPercent};
      }
    });
  }
  return votes > 0;
}

// The share of one sample or event, estimated from the graph that leaves out the least.
double ShareOfOneCount(const Table& table) {
  double share = kWhole;
  double largest = 0;
  for (const Entry& entry : table.entries) largest = std::max(largest, entry.total);
  for (const Entry& entry : table.entries) {
    if (entry.total * 10 < largest) continue;  // Rounded too coarsely.
    double most = 0;
    ForEachFork(table, entry, [&](double sum, double) { most = std::max(most, sum); });
    if (most > 0) share = std::min(share, entry.total / most);
  }
  return share;
}

// Makes each node's weight its share of the whole. A node that stands for nothing weighs 0.
void ResolveWeights(Table& table) {
  if (table.symbol_comes_first && table.has_totals) RestoreFirstFrames(table);
  if (table.flat) {
    for (const Entry& entry : table.entries) SeparateFlatChains(table, entry);
  }
  const double unit = table.figures_are_counts ? ShareOfOneCount(table) : 1;
  table.fractal = !table.figures_are_counts && IsFractal(table);
  const uint32_t rest = table.names.Find("[...]");  // What a fractal graph leaves out.
  for (const Entry& entry : table.entries) {
    for (uint32_t id = entry.first_node; id < entry.end_node; ++id) {
      GraphNode& node = table.nodes[id];
      const double above = node.parent == kNoId ? entry.total : table.nodes[node.parent].weight;
      if (node.weight == GraphNode::kAsParent) {
        node.weight = above;
      } else {
        node.weight = std::round(table.fractal ? node.weight * above / kWhole : node.weight * unit);
      }
      const bool dropped = node.name == rest || (node.parent != kNoId && above == 0);
      node.weight = dropped ? 0 : std::min(node.weight, kWhole);
    }
  }
}

// A graph of one bare address is that of its row, even where perf prints one of the two relative
// to the object.
void MatchLoneAddresses(Table& table) {
  for (const Entry& entry : table.entries) {
    if (entry.end_node != entry.first_node + 1) continue;
    uint32_t& name = table.nodes[entry.first_node].name;
    if (IsRawAddress(table.names[name]) && IsRawAddress(table.names[entry.name])) name = entry.name;
  }
}

// `-F overhead,sym` drops the Children column, but keeps the graphs that only it explains: under
// a row of 0.00%, there are then branches with a share of their own.
bool HidesTotals(const Table& table) {
  const auto has_share = [](const GraphNode& node) { return node.weight > kPercent / 10; };
  return !table.has_totals && std::ranges::any_of(table.entries, [&](const Entry& entry) {
    return entry.self == 0 && std::ranges::any_of(table.GraphOf(entry), has_share);
  });
}

// Merges two views of the same samples: each path gets the larger of its weights.
void KeepLarger(const CallTree& other, CallTreeBuilder& tree) {
  std::vector<NodeId> copies(other.size(), kRootNode);
  for (NodeId node = 1; node < other.size(); ++node) {
    const NodeId copy = copies[node] = tree.Child(copies[other.parent[node]], other.symbol[node]);
    tree.AddWeight(copy, std::max(0.0, other.weight[node] - tree.tree().weight[copy]));
  }
}

// Raises each node to the sum of its children, where that is more.
void RaiseToChildren(CallTree& tree) {
  std::vector<double> sums(tree.size());
  for (size_t node = tree.size() - 1; node > kRootNode; --node) {
    tree.weight[node] = std::max(tree.weight[node], sums[node]);
    sums[tree.parent[node]] += tree.weight[node];
  }
}

// Lowers a node's children in proportion, where they pass it by more than `slack`.
void FitChildren(CallTree& tree, double slack) {
  std::vector<double> sums(tree.size());
  for (NodeId node = 1; node < tree.size(); ++node) sums[tree.parent[node]] += tree.weight[node];
  for (NodeId node = 1; node < tree.size(); ++node) {
    const NodeId parent = tree.parent[node];
    if (parent != kRootNode && sums[parent] > tree.weight[parent] + slack) {
      tree.weight[node] = std::floor(tree.weight[node] * tree.weight[parent] / sums[parent]);
    }
  }
}

// Keeps the heaviest outermost frames, as far as they fit into `whole`. A symbol whose callers were
// all too small to print looks like one, but is already counted beneath another.
CallTreeBuilder WithRootsThatFit(const CallTree& tree, double whole) {
  // Roots of equal weight are treated alike, since their order is that of the file.
  struct Roots {
    double count = 0;
    double granted = 0;  // To each.
  };
  std::map<double, Roots, std::greater<>> by_weight;
  for (NodeId node = 1; node < tree.size(); ++node) {
    if (tree.parent[node] == kRootNode) ++by_weight[tree.weight[node]].count;
  }
  double room = whole;
  for (auto& [weight, roots] : by_weight) {
    const double fitting = std::min(weight, std::floor(room / roots.count));
    if (fitting * 2 >= weight) roots.granted = fitting;
    room -= roots.granted * roots.count;
  }

  CallTreeBuilder fitted;
  std::vector<NodeId> copies(tree.size(), kNoNode);
  copies[kRootNode] = kRootNode;
  for (NodeId node = 1; node < tree.size(); ++node) {
    const NodeId above = copies[tree.parent[node]];
    const double weight =
        above == kRootNode ? by_weight[tree.weight[node]].granted : tree.weight[node];
    if (above == kNoNode || weight == 0) continue;
    copies[node] = fitted.Child(above, tree.symbol[node]);
    fitted.AddWeight(copies[node], weight);
  }
  return fitted;
}

// For Profile::callees: beneath each of the `rows` symbols, what its outermost frames call. Of a
// very large tree the lightest paths are left out.
CallTreeBuilder CalleesIn(const CallTree& tree, size_t rows) {
  constexpr size_t kSpareSteps = size_t{1} << 19;
  const ChildIndex children(tree);
  for (double smallest = 1;; smallest *= 4) {
    CallTreeBuilder callees;
    auto steps_left = static_cast<int64_t>(kSpareSteps + 2 * tree.size());
    std::vector<NodeId> copies(tree.size());
    const auto copy = [&](NodeId node, NodeId under) {
      if (--steps_left < 0 || tree.weight[node] < smallest) return false;
      callees.AddWeight(copies[node] = callees.Child(under, tree.symbol[node]), tree.weight[node]);
      return true;
    };
    std::vector<uint32_t> times_on_path(rows);
    const auto enter = [&](NodeId top) {
      if (times_on_path[tree.symbol[top]]++ == 0 && copy(top, kRootNode)) {
        children.Walk(
            top, [&](NodeId node) { return copy(node, copies[tree.parent[node]]); }, [](NodeId) {});
      }
      return true;
    };
    children.Walk(kRootNode, enter, [&](NodeId node) { --times_on_path[tree.symbol[node]]; });
    if (steps_left >= 0) return callees;
  }
}

// What rounding may add to a sum of a few figures.
constexpr double kSlack = 0.05 * kPercent;

// Passes a value down an entry's graph: `step(node, value of its parent)` gives the node's.
template <typename Value, typename Step>
void PassDown(const Table& table, const Entry& entry, Value at_top, const Step& step) {
  std::vector<Value> values(entry.end_node - entry.first_node, at_top);
  for (uint32_t id = entry.first_node; id < entry.end_node; ++id) {
    const GraphNode& node = table.nodes[id];
    if (node.weight == 0) continue;
    values[id - entry.first_node] =
        step(node, node.parent == kNoId ? at_top : values[node.parent - entry.first_node]);
  }
}

// By node, the weight that goes no further.
std::vector<double> Remainders(const Table& table) {
  std::vector<double> left(table.nodes.size());
  for (size_t id = 0; id < left.size(); ++id) {
    const GraphNode& node = table.nodes[id];
    left[id] += node.weight;
    if (node.parent != kNoId) left[node.parent] -= node.weight;
  }
  return left;
}

// Whether the node comes straight after the entry's symbol at the top of its graph.
bool FollowsEntry(const Table& table, const Entry& entry, const GraphNode& node) {
  if (node.parent == kNoId || node.name == entry.name) return false;
  const GraphNode& parent = table.nodes[node.parent];
  return parent.parent == kNoId && parent.name == entry.name;
}

class Assembler {
 public:
  Assembler(const Table& table, std::string_view path)
      : table_(table), path_(path), remainders_(Remainders(table)) {}

  absl::Status Assemble(Profile& profile, RunBuilder& run, int jobs) const {
    const bool caller_order = IsCallerOrder();
    if (table_.has_totals && caller_order) {
      // perf leaves a caller's own samples out of the 100% that its callees share.
      if (table_.fractal)
        run.Warn(
            Cat(path_,
                ": fractal graphs overstate the cost of a call path; run `perf report -g graph`"));
      std::array<CallTreeBuilder, 2> trees;
      ParallelFor(trees.size(), jobs, [&](size_t which) {
        trees[which] = which == 0 ? TreeFromCalleeGraphs() : MergeCalleeGraphs();
      });
      ASSIGN_OR_RETURN(profile.tree, Finish(std::move(trees[0])));
      ASSIGN_OR_RETURN(profile.callees, Finish(std::move(trees[1])));
    } else {
      ASSIGN_OR_RETURN(profile.tree, TreeFromStacks(caller_order));
      ASSIGN_OR_RETURN(profile.callees,
                       Finish(CalleesIn(profile.tree, std::ranges::max(table_.rows) + 1)));
    }
    if (table_.has_totals) {
      ASSIGN_OR_RETURN(profile.tree, Finish(WithRootsThatFit(profile.tree, kWhole)));
    }
    FitChildren(profile.tree, kSlack);
    profile.tree.weight[kRootNode] = profile.callees.weight[kRootNode] = kWhole;
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<CallTree> Finish(CallTreeBuilder tree) const {
    return std::move(tree).FinishFromInclusiveWeights(path_);
  }

  NodeId Copy(const GraphNode& node, NodeId under, CallTreeBuilder& tree) const {
    const NodeId copy = tree.Child(under, table_.rows[node.name]);
    tree.AddWeight(copy, node.weight);
    return copy;
  }

  bool IsCallerOrder() const {
    double votes = 0;
    for (const Entry& entry : table_.entries) votes += EvidenceOfCallerOrder(entry);
    return votes == 0 ? table_.has_totals : votes > 0;
  }

  // Positive if callers lead down to the entry's symbol. Negative if more weight follows the symbol
  // than it could have called, which means callee order.
  double EvidenceOfCallerOrder(const Entry& entry) const {
    const bool elided = table_.symbol_comes_first && !table_.HasItselfAtTop(entry);
    double leading_to_it = 0;
    double following_it = 0;
    PassDown(table_, entry, kNoId, [&](const GraphNode& node, uint32_t top) {
      const bool follows = top == kNoId ? elided : FollowsEntry(table_, entry, node);
      if (follows && !table_.names[node.name].ends_with(" (inlined)")) following_it += node.weight;
      if (node.name == entry.name && top != kNoId && top != entry.name) {
        leading_to_it += remainders_[&node - table_.nodes.data()];
      }
      return top == kNoId ? node.name : top;
    });
    if (leading_to_it > 0) return leading_to_it;
    return -std::max(0.0, following_it - (entry.total - entry.self) - kSlack);
  }

  // Copies what is beneath the outermost frames of each entry's symbol. A clone of the symbol has
  // an entry of its own, so copying stops there.
  CallTreeBuilder MergeCalleeGraphs() const {
    constexpr NodeId kAbove = kNoNode;
    constexpr NodeId kInClone = kNoNode - 1;
    CallTreeBuilder callees;
    for (const Entry& entry : table_.entries) {
      if (entry.total == 0) continue;
      const NodeId top = callees.Child(kRootNode, entry.row);
      callees.AddWeight(top, entry.total - SharedWithClones(table_, entry));
      PassDown(table_, entry, kAbove, [&](const GraphNode& node, NodeId above) {
        if (above == kAbove) return node.name == entry.name ? top : kAbove;
        const bool clone = node.name != entry.name && table_.rows[node.name] == entry.row;
        return above == kInClone || clone ? kInClone : Copy(node, above, callees);
      });
    }
    return callees;
  }

  // For each name, whether the graphs show almost nothing calling it.
  std::vector<bool> FindRoots() const {
    constexpr double kStrayShare = 0.1;  // Unwinding goes wrong now and then.
    std::vector<double> totals(table_.names.size());
    std::vector<double> called(table_.names.size());
    for (const Entry& entry : table_.entries) {
      totals[entry.name] += entry.total;
      for (const GraphNode& node : table_.GraphOf(entry)) {
        if (FollowsEntry(table_, entry, node)) called[node.name] += node.weight;
        if (node.parent == kNoId && node.name != entry.name) called[entry.name] += node.weight;
      }
    }
    std::vector<bool> roots(totals.size());
    for (size_t name = 0; name < roots.size(); ++name)
      roots[name] = called[name] < totals[name] * kStrayShare;
    return roots;
  }

  // The roots' graphs, filled out with the stacks of each symbol's own samples.
  CallTreeBuilder TreeFromCalleeGraphs() const {
    const std::vector<bool> roots = FindRoots();
    CallTreeBuilder tree;
    CallTreeBuilder own_stacks;
    for (const Entry& entry : table_.entries) {
      const auto copy_branches = [&](CallTreeBuilder& into, const auto& wanted) {
        PassDown(table_, entry, kRootNode, [&](const GraphNode& node, NodeId above) {
          return (node.parent == kNoId ? wanted(node) : above != kNoNode) ? Copy(node, above, into)
                                                                          : kNoNode;
        });
      };
      if (roots[entry.name]) {
        copy_branches(tree, [&](const GraphNode& top) { return top.name == entry.name; });
      }
      if (entry.self > 0 && !table_.symbol_comes_first) {
        copy_branches(own_stacks, [&](const GraphNode& top) {
          return top.name != entry.name && top.weight <= entry.self + kSlack;
        });
      }
    }
    KeepLarger(own_stacks.tree(), tree);
    return tree;
  }

  // Gives the names from the outermost frame printed down to the entry's symbol, and returns how
  // many frames were printed.
  size_t StackAt(uint32_t end, const Entry& entry, bool caller_order,
                 std::vector<uint32_t>& stack) const {
    stack.clear();
    for (uint32_t id = end; id != kNoId; id = table_.nodes[id].parent)
      stack.push_back(table_.nodes[id].name);
    const size_t printed = stack.size();
    if (caller_order) std::ranges::reverse(stack);
    const auto innermost = std::find(stack.rbegin(), stack.rend(), entry.name);
    if (innermost == stack.rend()) {
      stack.push_back(entry.name);
    } else if (table_.has_totals) {
      stack.erase(innermost.base(), stack.end());  // Inlined frames have rows of their own.
    }
    return printed;
  }

  // Each place where weight ends is a stack, or the part of one that was printed.
  absl::StatusOr<CallTree> TreeFromStacks(bool caller_order) const {
    constexpr size_t kMostFrames = 10 * limits::kCallTreeNodes;
    CallTreeBuilder tree;
    std::vector<uint32_t> stack;
    size_t frames = 0;
    for (const Entry& entry : table_.entries) {
      for (uint32_t end = entry.first_node; end < entry.end_node; ++end) {
        const bool forks = end + 1 < entry.end_node && table_.nodes[end + 1].parent == end;
        if (remainders_[end] <= (forks ? kSlack : 0)) continue;
        frames += StackAt(end, entry, caller_order, stack);
        if (frames > kMostFrames) {
          return Error(
              "%s: the call graphs hold more than %s frames, which is the limit; raise the "
              "threshold of `perf report -g`",
              path_, WithThousands(kMostFrames));
        }
        NodeId node = kRootNode;
        for (const uint32_t name : stack) {
          node = tree.Child(node, table_.rows[name]);
          // A total covers each level of a recursion, but the graph ends at the innermost.
          if (table_.has_totals && name == entry.name) tree.AddWeight(node, remainders_[end]);
        }
        if (!table_.has_totals) tree.AddWeight(node, remainders_[end]);
      }
    }
    if (!table_.has_totals) return std::move(tree).FinishFromSelfWeights(path_);
    // The weights include callees, but a frame whose own row is missing has none yet.
    ASSIGN_OR_RETURN(CallTree inclusive, Finish(std::move(tree)));
    RaiseToChildren(inclusive);
    return inclusive;
  }

  const Table& table_;
  std::string_view path_;
  std::vector<double> remainders_;
};

}  // namespace

void NormalizeGraphs(Table& table) {
  ResolveWeights(table);
  // Without symbols the rows are objects or commands, which the graphs do not mention.
  if (!table.has_symbols || table.counts_twice || HidesTotals(table)) {
    table.nodes.clear();
    for (Entry& entry : table.entries) entry.first_node = entry.end_node = 0;
  }
  MatchLoneAddresses(table);
}

absl::Status AssembleCallPaths(const Table& table, ProfileBuilder& builder, Profile& profile,
                               int jobs) {
  return Assembler(table, builder.path()).Assemble(profile, builder.run(), jobs);
}

double SharedWithClones(const Table& table, const Entry& entry) {
  enum class Place : uint8_t { kAbove, kBeneath, kInClone };
  double shared = 0;
  PassDown(table, entry, Place::kAbove, [&](const GraphNode& node, Place above) {
    if (node.name == entry.name) return above == Place::kAbove ? Place::kBeneath : above;
    if (above != Place::kBeneath || table.rows[node.name] != entry.row) return above;
    shared += node.weight;
    return Place::kInClone;
  });
  return std::min(shared, entry.total);
}

}  // namespace noworse::perf_report
