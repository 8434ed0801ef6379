#include "readers/profiles/callgrind/graph.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "model/call_tree.h"

namespace noworse::callgrind {
namespace {

// Unfolds a graph, which may have cycles and exponentially many paths, into a tree of bounded size.
class Unfolder {
 public:
  explicit Unfolder(const CallGraph& graph)
      : graph_(graph),
        starts_(graph.functions.size() + 1),
        spent_(graph.functions.size()),
        received_(graph.functions.size()),
        on_path_(graph.functions.size()) {
    for (size_t i = 0; i < spent_.size(); ++i) spent_[i] = graph.functions[i].self;
    for (const CallGraph::Call& call : graph.calls) {
      if (call.caller == call.callee) continue;
      calls_.push_back(call);
      ++starts_[call.caller + 1];
      spent_[call.caller] += call.cost;
      received_[call.callee] += call.cost;
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::ranges::sort(
        calls_, {}, [](const CallGraph::Call& call) { return std::pair(call.caller, -call.cost); });
  }

  double spent(uint32_t function) const { return spent_[function]; }
  double received(uint32_t function) const { return received_[function]; }

  // `weight_at_top` gives what each function has as a child of the root. The smallest path that is
  // kept grows until the work fits, so the result does not depend on the order of the file.
  CallTreeBuilder Unfold(const std::function<double(uint32_t)>& weight_at_top, double whole) {
    constexpr double kSmallestShare = 1e-4;
    constexpr size_t kSpareSteps = size_t{1} << 18;
    for (smallest_ = whole * kSmallestShare;; smallest_ *= 4) {
      CallTreeBuilder tree;
      steps_left_ = static_cast<int64_t>(kSpareSteps + calls_.size());
      for (uint32_t function = 0; function < spent_.size() && steps_left_ >= 0; ++function) {
        const double weight = weight_at_top(function);
        if (weight > 0) Add(function, weight, kRootNode, 0, tree);
      }
      if (steps_left_ >= 0) return tree;
    }
  }

 private:
  void Add(uint32_t function, double weight, NodeId parent, int depth, CallTreeBuilder& tree) {
    constexpr int kDeepest = 500;
    const NodeId node = tree.Child(parent, graph_.functions[function].row);
    tree.AddWeight(node, weight);
    if (depth == kDeepest) return;
    on_path_[function] = true;
    for (size_t i = starts_[function]; i < starts_[function + 1] && steps_left_ >= 0; ++i) {
      const CallGraph::Call& call = calls_[i];
      const double share = weight == spent_[function]
                               ? call.cost
                               : std::floor(call.cost * weight / spent_[function]);
      if (!(share > 0) || (depth > 0 && share < smallest_)) break;
      --steps_left_;
      if (!on_path_[call.callee]) Add(call.callee, share, node, depth + 1, tree);
    }
    on_path_[function] = false;
  }

  const CallGraph& graph_;
  std::vector<CallGraph::Call> calls_;  // By caller, the dearest first.
  std::vector<size_t> starts_;
  std::vector<double> spent_;
  std::vector<double> received_;
  std::vector<bool> on_path_;
  double smallest_ = 0;
  int64_t steps_left_ = 0;
};

}  // namespace

std::vector<double> TotalCosts(const CallGraph& graph, size_t rows, double whole) {
  std::vector<double> totals(rows);
  std::vector<double> own(rows);
  for (const CallGraph::Function& function : graph.functions) {
    own[function.row] += function.self;
    if (!function.reentered) totals[function.row] += function.self;
  }
  for (const CallGraph::Call& call : graph.calls) {
    const CallGraph::Function& caller = graph.functions[call.caller];
    const CallGraph::Function& callee = graph.functions[call.callee];
    const bool counted_by_callee = callee.row == caller.row && !callee.reentered;
    if (!caller.reentered && !counted_by_callee) totals[caller.row] += call.cost;
  }
  for (size_t row = 0; row < rows; ++row)
    totals[row] = std::max(own[row], std::min(totals[row], whole));
  return totals;
}

absl::Status EstimateCallPaths(const CallGraph& graph, const std::vector<double>& totals,
                               std::string_view path, Profile& profile) {
  Unfolder unfolder(graph);
  const auto uncalled = [&](uint32_t function) {
    return graph.functions[function].reentered
               ? 0
               : unfolder.spent(function) - unfolder.received(function);
  };
  ASSIGN_OR_RETURN(profile.tree,
                   unfolder.Unfold(uncalled, profile.whole).FinishFromInclusiveWeights(path));

  // A part that the compiler split off is already unfolded beneath the function that calls it.
  std::vector<double> from_own_symbol(graph.functions.size());
  for (const auto& [caller, callee, cost] : graph.calls) {
    if (caller != callee && graph.functions[caller].row == graph.functions[callee].row)
      from_own_symbol[callee] += cost;
  }
  const auto outermost = [&](uint32_t function) {
    const CallGraph::Function& known = graph.functions[function];
    const double spent = unfolder.spent(function);
    return known.reentered || spent == known.self ? 0 : spent - from_own_symbol[function];
  };
  ASSIGN_OR_RETURN(profile.callees,
                   unfolder.Unfold(outermost, profile.whole).FinishFromInclusiveWeights(path));
  CallTree& callees = profile.callees;
  for (NodeId node = 1; node < callees.size(); ++node) {
    if (callees.parent[node] == kRootNode) callees.weight[node] = totals[callees.symbol[node]];
  }
  callees.weight[kRootNode] = profile.whole;
  return absl::OkStatus();
}

}  // namespace noworse::callgrind
