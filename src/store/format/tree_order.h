#pragma once

#include <cstdint>
#include <vector>

#include "model/call_tree.h"

namespace noworse {

struct TreeLine {
  NodeId node = kRootNode;
  uint32_t depth = 0;
};

// The nodes but the root, depth first, with siblings in the order of their symbols' ranks.
std::vector<TreeLine> TreeLines(const CallTree& tree, const std::vector<uint32_t>& rank);

}  // namespace noworse
