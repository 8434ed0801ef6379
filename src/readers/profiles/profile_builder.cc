#include "readers/profiles/profile_builder.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "readers/profiles/symbols.h"

namespace noworse {
namespace {

// Each row's self weight. A symbol that is in no stack, such as one that was inlined everywhere,
// has none, so that no rule passes on a zero that was never measured.
std::vector<double> OwnWeights(const CallTree& tree, size_t rows) {
  std::vector<double> own(rows, kAbsent);
  for (NodeId node = 1; node < tree.size(); ++node) {
    double& weight = own[tree.symbol[node]];
    weight = (IsAbsent(weight) ? 0 : weight) + tree.weight[node];
  }
  return own;
}

// By row, the weight of the stacks that hold the symbol, once however often they do.
std::vector<double> TotalWeights(const CallTree& tree, const std::vector<double>& own) {
  std::vector<double> total = own;
  std::ranges::replace_if(total, std::not_fn(IsAbsent), 0);
  std::vector<uint32_t> times_on_path(own.size());
  std::vector<NodeId> path = {kRootNode};
  std::vector<NodeId> detour;
  const auto enter = [&](NodeId node) {
    path.push_back(node);
    return ++times_on_path[tree.symbol[node]];
  };
  for (NodeId node = 1; node < tree.size(); ++node) {
    // Ids rise along a path, so the larger of the two cannot be shared with the other path.
    for (NodeId above = tree.parent[node]; above != path.back();) {
      if (above > path.back()) {
        detour.push_back(std::exchange(above, tree.parent[above]));
      } else {
        --times_on_path[tree.symbol[path.back()]];
        path.pop_back();
      }
    }
    for (; !detour.empty(); detour.pop_back()) enter(detour.back());
    if (enter(node) == 1) total[tree.symbol[node]] += tree.weight[node];
  }
  return total;
}

}  // namespace

RowId ProfileBuilder::Symbol(std::string_view name, std::string_view object) {
  if (IsUnnamed(name)) return run_.Row({.name = kUnknownSymbol, .variant = StableObject(object)});
  return run_.Row({.name = StableSymbol(name, demangler_)});
}

void ProfileBuilder::AddShares(Metric metric, const std::vector<double>& weights, double whole,
                               double scale) {
  metric.kind = Kind::kProfile;
  const ColumnId column = run_.AddColumn(metric);
  for (RowId row = 0; row < weights.size() && !run_.full(); ++row) {
    if (IsAbsent(weights[row])) continue;
    run_.Set(row, column, scale == whole ? weights[row] : weights[row] * scale / whole);
  }
}

// No rule can see a regression inside code that has no name.
void ProfileBuilder::WarnOfUnnamedCode(const std::vector<double>& self, double whole) {
  double unnamed = 0;
  for (RowId row = 0; row < self.size(); ++row) {
    if (run_.rows().name(row) == kUnknownSymbol && !IsAbsent(self[row])) unnamed += self[row];
  }
  if (unnamed * 2 <= whole) return;
  run_.Warn(absl::StrFormat(
      "%s: %.0f%% of the cost is in code with no name; profile a build that has its symbols", path_,
      100 * unnamed / whole));
}

absl::StatusOr<Run> ProfileBuilder::Finish(Profile profile, const SymbolWeights& weights) && {
  if (profile.whole <= 0) {
    return Error("%s:1: the profile holds no samples%s; check the command that records it", path_,
                 profile.event.empty() ? "" : " of " + profile.event);
  }
  const auto add = [&](std::string_view self, std::string_view total, const std::string& unit,
                       double scale) {
    AddShares({.name = std::string(self), .unit = unit, .noisy = weights.sampled}, weights.self,
              profile.whole, scale);
    AddShares({.name = std::string(total), .unit = unit, .noisy = weights.sampled}, weights.total,
              profile.whole, scale);
  };
  WarnOfUnnamedCode(weights.self, profile.whole);
  add(kSelf, kTotal, "%", 100);
  if (weights.cost) add(kSelfCost, kTotalCost, weights.cost_unit, *weights.cost);
  run_.AddProfile(std::move(profile));
  return std::move(run_).Finish();
}

absl::StatusOr<Run> ProfileBuilder::FinishFromStacks(Profile profile, CallTreeBuilder stacks,
                                                     std::optional<std::string_view> cost_unit) && {
  if (run_.full()) return std::move(run_).Finish();
  SymbolWeights weights = {.self = OwnWeights(stacks.tree(), run_.rows().size())};
  ASSIGN_OR_RETURN(CallTree tree, std::move(stacks).FinishFromSelfWeights(path_));
  profile.whole = tree.weight[kRootNode];
  // The format's advice applies only to a file that turns out to hold no callers.
  const bool has_callers =
      std::ranges::any_of(tree.parent, [](NodeId up) { return up != kRootNode; });
  if (has_callers || profile.advice_for_paths.empty()) {
    weights.total = TotalWeights(tree, weights.self);
    profile.tree = std::move(tree);
    profile.complete_stacks = true;
    profile.advice_for_totals = profile.advice_for_paths = "";
  }
  if (cost_unit) {
    weights.cost = profile.whole;
    weights.cost_unit = *cost_unit;
  }
  return std::move(*this).Finish(std::move(profile), weights);
}

double EffectiveSamples::count() const {
  return squares_ > 0 ? std::round(sum_ * sum_ / squares_) : 0;
}

}  // namespace noworse
