#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "model/id_table.h"
#include "model/profile.h"

// Builds and walks call trees.
namespace noworse {

inline constexpr NodeId kNoNode = kNoId;

// Collects a CallTree. Past limits::kCallTreeNodes it stops growing, so that callers need no
// checks: full() lets a loop end early, and finishing gives the error.
//
// Stacks arrive as chains, so most nodes directly follow their parent and are found there. Only the
// others, about one a distinct stack, are indexed.
class CallTreeBuilder {
 public:
  // A hint that saves copying. Room that is never used takes no memory.
  void Reserve(size_t nodes);

  // The child of `parent` for `symbol`, added with no weight if it is new.
  NodeId Child(NodeId parent, RowId symbol) {
    const NodeId next = parent + 1;
    if (next == size()) return size() < limits::kCallTreeNodes ? Append(parent, symbol) : Refuse();
    return Is(next, parent, symbol) ? next : IndexedChild(parent, symbol);
  }
  // The child of `parent` for `symbol`, or kNoNode.
  NodeId FindChild(NodeId parent, RowId symbol) const;

  void AddWeight(NodeId node, double weight) { tree_.weight[node] += weight; }

  // Adds the paths and weights of `other`, whose symbol `s` is `symbols[s]` here. New nodes get the
  // ids that they would have got if the stacks of `other` had been added here.
  void Merge(const CallTreeBuilder& other, std::span<const RowId> symbols);
  // Whether Merge() stays within the limit, and gives the same sums as any other order would. That
  // holds for whole weights whose `sum`, over both trees, a double holds exactly.
  bool CanMerge(const CallTreeBuilder& other, double sum) const {
    return size() + other.size() < limits::kCallTreeNodes && sum < 0x1p53;
  }

  size_t size() const { return tree_.size(); }
  bool full() const { return full_; }
  // The error that finishing would give.
  absl::Status CheckLimit(std::string_view path) const;
  // The nodes so far, with their weights as they were added.
  const CallTree& tree() const { return tree_; }

  // For weights that were added where stacks end: each node's then includes its callees'. `path`
  // names the input in the error.
  absl::StatusOr<CallTree> FinishFromSelfWeights(std::string_view path) &&;
  // For weights that already include the callees'. Only the root's is summed, if it has none.
  absl::StatusOr<CallTree> FinishFromInclusiveWeights(std::string_view path) &&;

 private:
  bool Is(NodeId node, NodeId parent, RowId symbol) const {
    return tree_.parent[node] == parent && tree_.symbol[node] == symbol;
  }
  NodeId Append(NodeId parent, RowId symbol) {
    tree_.parent.push_back(parent);
    tree_.symbol.push_back(symbol);
    tree_.weight.push_back(0);
    return static_cast<NodeId>(size() - 1);
  }
  NodeId Refuse() {
    full_ = true;
    return kRootNode;
  }
  NodeId IndexedChild(NodeId parent, RowId symbol);
  absl::StatusOr<CallTree> Take(std::string_view path);

  CallTree tree_;
  IdTable index_;
  bool full_ = false;
};

// The children of every node of a tree, in the order of their ids.
class ChildIndex {
 public:
  explicit ChildIndex(const CallTree& tree);

  std::span<const NodeId> operator[](NodeId node) const {
    return std::span(children_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }
  // For putting a node's children in another order.
  std::span<NodeId> Mutable(NodeId node) {
    return std::span(children_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

  // Visits the nodes below `top` depth first, without recursion. `enter(node)` returns whether to
  // go on to the node's children; if so, `leave(node)` is called after them.
  template <typename Enter, typename Leave>
  void Walk(NodeId top, const Enter& enter, const Leave& leave) const {
    struct Level {
      NodeId node;
      uint32_t next_child;
    };
    std::vector<Level> levels = {{top, starts_[top]}};
    while (!levels.empty()) {
      Level& level = levels.back();
      if (level.next_child == starts_[level.node + 1]) {
        if (levels.size() > 1) leave(level.node);
        levels.pop_back();
      } else if (const NodeId child = children_[level.next_child++]; enter(child)) {
        levels.push_back({child, starts_[child]});
      }
    }
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<NodeId> children_;
};

// The symbols from the outermost frame down to `node`.
std::vector<RowId> PathTo(const CallTree& tree, NodeId node);

// By node: its weight less its children's, and never below zero.
std::vector<double> SelfWeights(const CallTree& tree);

}  // namespace noworse
