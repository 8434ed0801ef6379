#include "store/format/tree_order.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace noworse {

std::vector<TreeLine> TreeLines(const CallTree& tree, const std::vector<uint32_t>& rank) {
  std::vector<uint32_t> starts(tree.size() + 1);
  for (NodeId node = 1; node < tree.size(); ++node) ++starts[tree.parent[node]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint64_t> children(tree.size() - 1);  // The rank, then the node.
  std::vector<uint32_t> sizes(tree.size(), 1);
  for (NodeId node = tree.size() - 1; node > 0; --node) {
    children[--starts[tree.parent[node]]] = uint64_t{rank[tree.symbol[node]]} << 32 | node;
    sizes[tree.parent[node]] += sizes[node];
  }
  std::vector<TreeLine> lines(tree.size());
  std::vector<uint32_t> places(tree.size());
  for (NodeId node = 0; node < tree.size(); ++node) {
    const auto siblings =
        std::span(children).subspan(starts[node], starts[node + 1] - starts[node]);
    if (siblings.empty()) continue;
    std::ranges::sort(siblings);
    const uint32_t depth = lines[places[node]].depth + 1;
    uint32_t place = places[node] + 1;
    for (const uint64_t sibling : siblings) {
      const auto child = static_cast<NodeId>(sibling);
      places[child] = place;
      lines[place] = {child, depth};
      place += sizes[child];
    }
  }
  lines.erase(lines.begin());
  return lines;
}

}  // namespace noworse
