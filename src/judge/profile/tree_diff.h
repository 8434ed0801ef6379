#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "judge/compare/comparison.h"

// The differential call tree, which flame graphs and `--tree` draw.
namespace noworse {

class TreeDiff {
 public:
  // The comparison outlives this.
  explicit TreeDiff(const Comparison& comparison);

  // The newest call tree of the group on each side laid over one another, cut down to the largest
  // frames and those on `blamed` paths.
  std::vector<TreeFrame> Of(std::string_view group,
                            std::span<const std::vector<Item>> blamed) const;

  // Every function of the group with its total share on each side, the largest first.
  std::vector<TreeFrame> FunctionsOf(std::string_view group) const;

 private:
  struct Side {
    const AlignedRun* run;
    std::vector<Item> items;
    double TreeFrame::* share;
  };

  const Comparison& comparison_;
  std::vector<Side> sides_;
  std::map<std::string_view, std::vector<Item>> items_by_group_;
};

}  // namespace noworse
