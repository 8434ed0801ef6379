#include "judge/profile/call_paths.h"

#include <algorithm>
#include <cmath>

namespace noworse {

// What is known of one run while its trees are read.
struct CallPaths::Walk {
  std::vector<Item> items;      // By row.
  std::vector<uint8_t> wanted;  // By row.
  std::vector<bool> callers;    // By row; empty for the whole profile.
  absl::flat_hash_map<NodeId, Reached> reached;
};

CallPaths::CallPaths(const MetricTable& table, const Callers& callers, const ItemSet& symbols)
    : table_(table) {
  constexpr size_t kMostBaselineRuns = 30;  // Enough to learn how much a path varies.
  const Comparison& comparison = table.comparison();
  const Runs accepted = comparison.since_accepted();
  baseline_ = accepted.last(std::min(accepted.size(), kMostBaselineRuns));
  runs_ = baseline_.size() + comparison.current_runs().size();
  for (const AlignedRun& run : comparison.all_runs().last(runs_)) {
    Walk walk = {run.Items(), std::vector<uint8_t>(run.run->rows.size())};
    symbols.ForEach([&](Item symbol) {
      if (run.rows[symbol] != kNoRow) walk.wanted[run.rows[symbol]] = 1;
    });
    if (callers) walk.callers = MarkCallers(*run.run, callers);
    for (const Profile& profile : run.run->profiles) Add(run, profile, walk);
  }
}

size_t CallPaths::SlotOf(const AlignedRun& run) const {
  return run.index + runs_ - table_.comparison().all_runs().size();
}

void CallPaths::Add(const AlignedRun& run, const Profile& profile, Walk& walk) {
  const CallTree& tree = profile.tree;
  walk.reached = {{kRootNode, {kNoPath, walk.callers.empty()}}};
  const auto credit = [&](NodeId node, double weight) {
    const auto [path, under] = Reach(tree, node, walk);
    if (!under) return;
    Frame& frame = frames_[path];
    if (frame.fractions == kNoId) {
      frame.fractions = static_cast<uint32_t>(fractions_.size());
      fractions_.resize(fractions_.size() + runs_);
      by_symbol_[frame.symbol].push_back(path);
    }
    fractions_[frame.fractions + SlotOf(run)] += weight / profile.whole;
  };
  const bool self = !table_.is_inclusive();
  for (NodeId node = 1; node < tree.size(); ++node) {
    if (walk.wanted[tree.symbol[node]] != 0) credit(node, tree.weight[node]);
    const NodeId parent = tree.parent[node];
    if (self && parent != kRootNode && walk.wanted[tree.symbol[parent]] != 0)
      credit(parent, -tree.weight[node]);
  }
}

CallPaths::Reached CallPaths::Reach(const CallTree& tree, NodeId node, Walk& walk) {
  std::vector<NodeId> pending;
  for (; !walk.reached.contains(node); node = tree.parent[node]) pending.push_back(node);
  Reached last = walk.reached[node];
  for (; !pending.empty(); pending.pop_back()) {
    const RowId row = tree.symbol[pending.back()];
    const auto [entry, is_new] = callees_.try_emplace({last.path, walk.items[row]}, frames_.size());
    if (is_new) frames_.push_back({last.path, walk.items[row]});
    last = walk.reached[pending.back()] = {entry->second, last.under || walk.callers[row]};
  }
  return last;
}

std::span<const CallPaths::Path> CallPaths::EndingIn(Item symbol) const {
  const auto found = by_symbol_.find(symbol);
  return found == by_symbol_.end() ? std::span<const Path>() : found->second;
}

double CallPaths::FractionIn(const AlignedRun& run, Path path) const {
  const Profile* profile = run.WorkloadOf(table_.comparison()[frames_[path].symbol].group).profile;
  if (profile == nullptr || profile->tree.empty()) return NAN;
  return fractions_[frames_[path].fractions + SlotOf(run)];
}

double CallPaths::MeanFraction(Runs runs, Path path) const {
  double sum = 0;
  double count = 0;
  for (const AlignedRun& run : runs) {
    const double fraction = FractionIn(run, path);
    if (std::isnan(fraction)) continue;
    sum += fraction;
    ++count;
  }
  return count > 0 ? sum / count : 0;
}

std::vector<Item> CallPaths::SymbolsOf(Path path, size_t most) const {
  std::vector<Item> symbols;
  for (; path != kNoPath && symbols.size() < most; path = frames_[path].caller)
    symbols.push_back(frames_[path].symbol);
  if (path != kNoPath) symbols.push_back(kNoId);
  std::ranges::reverse(symbols);
  return symbols;
}

std::vector<std::string_view> CallPaths::NamesOf(Path path) const {
  std::vector<std::string_view> names;
  for (const Item symbol : SymbolsOf(path)) names.push_back(table_.comparison()[symbol].name);
  return names;
}

CallPaths::Path CallPaths::LargestGain(Item symbol, Runs window, double ratio) const {
  constexpr double kSameShare = 1e-9;
  Path largest = kNoPath;
  std::pair<double, double> best = {-HUGE_VAL, 0};
  for (const Path path : EndingIn(symbol)) {
    const double current = MeanFraction(table_.comparison().current_runs(), path) / ratio;
    const double gain = std::max(0.0, current - MeanFraction(Followed(window), path));
    const std::pair<double, double> rank = {std::round(gain / kSameShare), current};
    if (current <= kSameShare || rank < best || (rank == best && NamesOf(largest) < NamesOf(path)))
      continue;
    largest = path;
    best = rank;
  }
  return largest;
}

}  // namespace noworse
