#include "readers/profiles/profile_builder.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/parallel.h"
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

// Marks the nodes from `begin` to `end` that have no caller with the same symbol.
void MarkOutermost(const CallTree& tree, size_t rows, NodeId begin, NodeId end,
                   std::span<uint8_t> marks) {
  std::vector<uint32_t> times_on_path(rows);
  std::vector<NodeId> path = {kRootNode};
  std::vector<NodeId> detour;
  const auto enter = [&](NodeId node) {
    path.push_back(node);
    return ++times_on_path[tree.symbol[node]];
  };
  for (NodeId node = begin; node < end; ++node) {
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
    marks[node] = static_cast<uint8_t>(enter(node) == 1);
  }
}

// By row, the weight of the stacks that hold the symbol, once however often they do.
std::vector<double> TotalWeights(const CallTree& tree, const std::vector<double>& own, int jobs) {
  const size_t nodes_per_task = std::max(size_t{1} << 15, own.size());
  std::vector<uint8_t> outermost(tree.size());
  ParallelFor(tree.size() / nodes_per_task + 1, jobs, [&](size_t task) {
    MarkOutermost(tree, own.size(), std::max<size_t>(task * nodes_per_task, 1),
                  std::min((task + 1) * nodes_per_task, tree.size()), outermost);
  });
  std::vector<double> total = own;
  std::ranges::replace_if(total, std::not_fn(IsAbsent), 0);
  for (NodeId node = 1; node < tree.size(); ++node) {
    if (outermost[node] != 0) total[tree.symbol[node]] += tree.weight[node];
  }
  return total;
}

}  // namespace

RowId ProfileBuilder::Symbol(std::string_view name, std::string_view object) {
  if (IsUnnamed(name)) return run_.Row({.name = kUnknownSymbol, .variant = StableObject(object)});
  const uint32_t known = demangled_.empty() ? kNoId : mangled_names_.Find(name);
  if (known != kNoId) return demangled_[known].row;
  const size_t before = demangler_.bytes_left();
  const RowId row = run_.Row({.name = StableSymbol(name, demangler_)});
  if (demangler_.bytes_left() < before) {
    mangled_names_.Intern(name);
    demangled_.push_back({row, before - demangler_.bytes_left()});
  }
  return row;
}

bool ProfileBuilder::CanMerge(const ProfileBuilder& part) const {
  size_t charged = 0;
  for (const Demangled& name : part.demangled_) charged += name.bytes;
  const Rows& ours = run_.rows();
  const Rows& theirs = part.run_.rows();
  return charged < demangler_.bytes_left() && ours.size() + theirs.size() < limits::kRows &&
         ours.name_bytes() + theirs.name_bytes() < limits::kNameBytes && !part.run_.has_warnings();
}

std::vector<RowId> ProfileBuilder::Merge(const ProfileBuilder& part) {
  std::vector<RowId> rows(part.run_.rows().size());
  for (RowId row = 0; row < rows.size(); ++row) rows[row] = run_.Row(part.run_.rows()[row]);
  for (uint32_t id = 0; id < part.demangled_.size(); ++id) {
    if (mangled_names_.Intern(part.mangled_names_[id]) < demangled_.size()) continue;
    demangled_.push_back({rows[part.demangled_[id].row], part.demangled_[id].bytes});
    demangler_.Charge(demangled_.back().bytes);
  }
  return rows;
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
                                                     std::optional<std::string_view> cost_unit,
                                                     int jobs) && {
  if (run_.full()) return std::move(run_).Finish();
  SymbolWeights weights = {.self = OwnWeights(stacks.tree(), run_.rows().size())};
  ASSIGN_OR_RETURN(CallTree tree, std::move(stacks).FinishFromSelfWeights(path_));
  profile.whole = tree.weight[kRootNode];
  // The format's advice applies only to a file that turns out to hold no callers.
  const bool has_callers =
      std::ranges::any_of(tree.parent, [](NodeId up) { return up != kRootNode; });
  if (has_callers || profile.advice_for_paths.empty()) {
    weights.total = TotalWeights(tree, weights.self, jobs);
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
