#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "judge/compare/comparison.h"
#include "judge/profile/under.h"

// Blame: follows the call paths that end in some symbols through the runs, to name the one that
// gained most.
namespace noworse {

class CallPaths {
 public:
  using Path = uint32_t;
  static constexpr Path kNoPath = 0;

  // `table` is a metric of a profile, narrowed to `callers` if those are set.
  CallPaths(const MetricTable& table, const Callers& callers, const ItemSet& symbols);

  // The end of `runs`, which are the baseline's, that is recent enough to have been followed.
  Runs Followed(Runs runs) const { return runs.last(std::min(runs.size(), baseline_.size())); }

  std::span<const Path> EndingIn(Item symbol) const;
  // The path's part of the run's profile, from 0 to 1; NaN if the run has no call tree.
  double FractionIn(const AlignedRun& run, Path path) const;
  // The mean of FractionIn() over the runs that have one, or 0.
  double MeanFraction(Runs runs, Path path) const;
  // Root first. Of a path with more than `most` frames, kNoId stands for the outer ones.
  std::vector<Item> SymbolsOf(Path path, size_t most = SIZE_MAX) const;

  // The path to the symbol that gained most over `window`, once current shares are divided by
  // `ratio`. Where none gained, it is the heaviest.
  Path LargestGain(Item symbol, Runs window, double ratio) const;

 private:
  struct Frame {
    Path caller = kNoPath;
    Item symbol = kNoId;
    uint32_t fractions = kNoId;  // Where its fractions start, if it is one of the symbols.
  };
  struct Reached {
    Path path = kNoPath;
    bool under = false;  // One of the callers is on the path.
  };
  struct Walk;

  void Add(const AlignedRun& run, const Profile& profile, Walk& walk);
  Reached Reach(const CallTree& tree, NodeId node, Walk& walk);
  size_t SlotOf(const AlignedRun& run) const;
  std::vector<std::string_view> NamesOf(Path path) const;

  const MetricTable& table_;
  Runs baseline_;
  size_t runs_;
  std::vector<Frame> frames_ = {{}};  // By path.
  absl::flat_hash_map<std::pair<Path, Item>, Path> callees_;
  absl::flat_hash_map<Item, std::vector<Path>> by_symbol_;
  std::vector<double> fractions_;
};

}  // namespace noworse
