#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "judge/compare/comparison.h"

// The differential call tree, which flame graphs and `--tree` draw.
namespace noworse {

// The newest call tree of the group on each side laid over one another, cut down to the largest
// frames and those on `blamed` paths.
std::vector<TreeFrame> DiffTrees(const Comparison& comparison, std::string_view group,
                                 std::span<const std::vector<Item>> blamed);

}  // namespace noworse
