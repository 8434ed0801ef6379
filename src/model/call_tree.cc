#include "model/call_tree.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"

namespace noworse {
namespace {

uint32_t HashEdge(NodeId parent, RowId symbol) {
  constexpr uint64_t kOddMultiplier = 0x9E37'79B9'7F4A'7C15;
  uint64_t mixed = (uint64_t{parent} << 32 | symbol) * kOddMultiplier;
  mixed ^= mixed >> 32;
  return static_cast<uint32_t>(mixed * kOddMultiplier >> 32);
}

}  // namespace

void CallTreeBuilder::Reserve(size_t nodes) {
  nodes = std::min(nodes, limits::kCallTreeNodes);
  tree_.parent.reserve(nodes);
  tree_.symbol.reserve(nodes);
  tree_.weight.reserve(nodes);
}

NodeId CallTreeBuilder::FindChild(NodeId parent, RowId symbol) const {
  if (parent + 1 < size() && Is(parent + 1, parent, symbol)) return parent + 1;
  return index_.Find(HashEdge(parent, symbol),
                     [&](NodeId node) { return Is(node, parent, symbol); });
}

NodeId CallTreeBuilder::IndexedChild(NodeId parent, RowId symbol) {
  if (size() >= limits::kCallTreeNodes) {
    const NodeId found = FindChild(parent, symbol);
    return found == kNoNode ? Refuse() : found;
  }
  const auto fresh = static_cast<NodeId>(size());
  const NodeId found = index_.FindOrInsert(HashEdge(parent, symbol), fresh,
                                           [&](NodeId node) { return Is(node, parent, symbol); });
  return found == fresh ? Append(parent, symbol) : found;
}

void CallTreeBuilder::Merge(const CallTreeBuilder& other, std::span<const RowId> symbols) {
  const CallTree& from = other.tree_;
  index_.Reserve(index_.size() + other.index_.size());
  std::vector<NodeId> copies(from.size(), kRootNode);
  for (NodeId node = 1; node < from.size(); ++node) {
    // Most of the time goes to waiting for the index, so its slots are asked for early.
    constexpr NodeId kAhead = 24;
    if (const NodeId later = node + kAhead; later < from.size() && from.parent[later] < node)
      index_.Prefetch(HashEdge(copies[from.parent[later]], symbols[from.symbol[later]]));
    copies[node] = Child(copies[from.parent[node]], symbols[from.symbol[node]]);
    AddWeight(copies[node], from.weight[node]);
  }
}

absl::Status CallTreeBuilder::CheckLimit(std::string_view path) const {
  if (!full_) return absl::OkStatus();
  return Error("%s: more than %s distinct call paths, which is the limit; record fewer samples",
               path, WithThousands(limits::kCallTreeNodes));
}

absl::StatusOr<CallTree> CallTreeBuilder::Take(std::string_view path) {
  RETURN_IF_ERROR(CheckLimit(path));
  index_ = {};
  return std::move(tree_);
}

absl::StatusOr<CallTree> CallTreeBuilder::FinishFromSelfWeights(std::string_view path) && {
  for (size_t node = size() - 1; node > kRootNode; --node) {
    tree_.weight[tree_.parent[node]] += tree_.weight[node];
  }
  return Take(path);
}

absl::StatusOr<CallTree> CallTreeBuilder::FinishFromInclusiveWeights(std::string_view path) && {
  if (tree_.weight[kRootNode] == 0) {
    for (size_t node = 1; node < size(); ++node) {
      if (tree_.parent[node] == kRootNode) tree_.weight[kRootNode] += tree_.weight[node];
    }
  }
  return Take(path);
}

ChildIndex::ChildIndex(const CallTree& tree)
    : starts_(tree.size() + 1), children_(tree.size() - 1) {
  for (size_t node = 1; node < tree.size(); ++node) ++starts_[tree.parent[node]];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto node = static_cast<NodeId>(tree.size() - 1); node > kRootNode; --node) {
    children_[--starts_[tree.parent[node]]] = node;
  }
}

std::vector<RowId> PathTo(const CallTree& tree, NodeId node) {
  std::vector<RowId> path;
  for (; node != kRootNode; node = tree.parent[node]) path.push_back(tree.symbol[node]);
  std::ranges::reverse(path);
  return path;
}

std::vector<double> SelfWeights(const CallTree& tree) {
  std::vector<double> self = tree.weight;
  for (size_t node = 1; node < tree.size(); ++node) self[tree.parent[node]] -= tree.weight[node];
  for (double& weight : self) weight = std::max(weight, 0.0);
  return self;
}

}  // namespace noworse
