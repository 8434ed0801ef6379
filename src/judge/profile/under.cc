#include "judge/profile/under.h"

#include <algorithm>
#include <cmath>

#include "model/call_tree.h"

namespace noworse {
namespace {

// Adds each symbol's share, in percent, of what the callers reach in one profile. `open` counts the
// frames of each symbol between a caller and the walk, and is all zeros before and after.
void AddSharesUnder(const Profile& profile, const std::vector<bool>& is_caller, bool self,
                    std::vector<uint32_t>& open, std::vector<double>& shares) {
  const bool by_entry = !profile.complete_stacks && !profile.callees.empty();
  const CallTree& tree = by_entry ? profile.callees : profile.tree;
  const std::vector<double> own = self ? SelfWeights(tree) : std::vector<double>();
  size_t open_callers = 0;
  const auto enter = [&](NodeId node) {
    const RowId symbol = tree.symbol[node];
    if (is_caller[symbol]) ++open_callers;
    if (open_callers == 0) return !by_entry;
    const bool outermost = open[symbol]++ == 0;
    const double weight = self ? own[node] : outermost ? tree.weight[node] : 0;
    shares[symbol] = (IsAbsent(shares[symbol]) ? 0 : shares[symbol]) + weight * 100 / profile.whole;
    return true;
  };
  const auto leave = [&](NodeId node) {
    if (open_callers > 0) --open[tree.symbol[node]];
    if (is_caller[tree.symbol[node]]) --open_callers;
  };
  ChildIndex(tree).Walk(kRootNode, enter, leave);
}

}  // namespace

std::vector<bool> MarkCallers(const Run& run, const Callers& callers) {
  std::vector<bool> marks(run.rows.size());
  for (RowId row = 0; row < marks.size(); ++row) marks[row] = callers(run.rows.name(row));
  return marks;
}

Column ColumnUnder(const Run& run, const Column& whole, const Callers& callers) {
  const bool self = whole.metric.name == kSelf || whole.metric.name == kSelfCost;
  const std::vector<bool> is_caller = MarkCallers(run, callers);
  Column under = {.metric = whole.metric, .values = std::vector<double>(run.rows.size(), kAbsent)};
  std::vector<uint32_t> open(run.rows.size());
  for (const Profile& profile : run.profiles)
    AddSharesUnder(profile, is_caller, self, open, under.values);
  for (RowId row = 0; row < under.values.size(); ++row) {
    const Column* shares = under.Has(row) ? run.FindColumn(self ? kSelf : kTotal, row) : nullptr;
    if (shares == nullptr) continue;
    // Graphs that overlap or leave out small branches can add up to more than the symbol has.
    constexpr double kSteps = 1e9;
    const double share = std::min(std::round(under.values[row] * kSteps) / kSteps, shares->At(row));
    under.values[row] =
        shares == &whole || share == 0 ? share : whole.At(row) * share / shares->At(row);
  }
  return under;
}

}  // namespace noworse
