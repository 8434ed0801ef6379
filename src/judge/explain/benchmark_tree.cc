#include "judge/explain/benchmark_tree.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "judge/explain/charges.h"

namespace noworse {
namespace {

using Amounts = std::array<double, 2>;  // Of the baseline, and of the current side.
using Frames = std::map<std::string_view, Amounts>;

double SpentBy(const FunctionCost& function) {
  double spent = function.self;
  for (const CallCost& call : function.calls) spent += call.cost;
  return spent;
}

class TreeUnfolder {
 public:
  TreeUnfolder(const Breakdown& current, const Breakdown& baseline)
      : sides_{&baseline, &current},
        wholes_{WholeOf(baseline.functions), WholeOf(current.functions)},
        has_calls_(HasCalls(current) && (HasCalls(baseline) || baseline.functions.empty())) {}

  std::vector<TreeFrame> Unfold(const std::vector<Charge>& of_project) && {
    Frames frames = HolderOfAll(of_project);
    if (frames.empty()) frames = Outermost();
    // The harness's frames, which hold the whole on both sides, only take up room.
    for (std::set<std::string_view> seen;
         frames.size() == 1 && seen.insert(frames.begin()->first).second;) {
      const Frames callees = CalleesOf(frames.begin()->first, frames.begin()->second);
      if (callees.size() != 1 || !IsTheWhole(callees.begin()->second) ||
          CalleesOf(callees.begin()->first, callees.begin()->second).empty())
        break;
      frames = callees;
    }
    Add(frames);
    return std::move(tree_);
  }

 private:
  bool IsTheWhole(const Amounts& amounts) const {
    constexpr double kNearlyAll = 0.995;
    return amounts[0] >= kNearlyAll * wholes_[0] && amounts[1] >= kNearlyAll * wholes_[1];
  }

  Frames WithoutSmall(Frames frames) const {
    constexpr double kLeastPart = 0.003;
    const double least = kLeastPart * std::ranges::max(wholes_);
    std::erase_if(frames,
                  [&](const auto& each) { return !(std::ranges::max(each.second) > least); });
    return frames;
  }

  // The project's outermost function, if nearly all the work is below it. A runtime's frames above
  // it are of no interest, and Callgrind cannot follow them.
  Frames HolderOfAll(const std::vector<Charge>& of_project) const {
    constexpr double kNearlyAll = 0.9;
    const auto outermost = std::ranges::max_element(
        of_project, {}, [](const Charge& each) { return SpentBy(*each.function); });
    if (!has_calls_ || outermost == of_project.end()) return {};
    const Amounts amounts = {std::min(SpentBy(*outermost->old), wholes_[0]),
                             std::min(SpentBy(*outermost->function), wholes_[1])};
    if (amounts[0] < kNearlyAll * wholes_[0] || amounts[1] < kNearlyAll * wholes_[1]) return {};
    return {{outermost->function->name, amounts}};
  }

  // What each function spends beyond what its callers account for.
  Frames Outermost() const {
    Frames frames;
    for (const size_t side : {0, 1}) {
      for (const FunctionCost& function : sides_[side]->functions) {
        frames[function.name][side] += has_calls_ ? SpentBy(function) : function.self;
        for (const CallCost& call :
             has_calls_ ? std::span(function.calls) : std::span<const CallCost>())
          frames[call.callee][side] -= call.cost;
      }
      for (auto& [name, amounts] : frames)
        amounts[side] = std::clamp(amounts[side], 0.0, wholes_[side]);
    }
    return WithoutSmall(std::move(frames));
  }

  Frames CalleesOf(std::string_view name, const Amounts& amounts) const {
    Frames callees;
    for (const size_t side : {0, 1}) {
      const FunctionCost* function = FindFunction(sides_[side]->functions, name);
      const double spent = function != nullptr ? SpentBy(*function) : 0;
      if (!has_calls_ || !(spent > 0)) continue;
      for (const CallCost& call : function->calls) {
        if (!on_path_.contains(call.callee))
          callees[call.callee][side] = call.cost * amounts[side] / spent;
      }
    }
    return WithoutSmall(std::move(callees));
  }

  void Add(const Frames& frames) {
    constexpr size_t kDeepest = 40;
    constexpr size_t kMostFrames = 1000;
    std::vector<std::pair<std::string_view, Amounts>> ordered(frames.begin(), frames.end());
    std::ranges::stable_sort(ordered, std::greater(),
                             [](const auto& each) { return each.second[1]; });
    for (const auto& [name, amounts] : ordered) {
      if (on_path_.size() == kDeepest || tree_.size() == kMostFrames) return;
      tree_.push_back({std::string(name), static_cast<uint32_t>(on_path_.size()),
                       std::round(100 * amounts[0]) / 100, std::round(100 * amounts[1]) / 100});
      on_path_.insert(name);
      Add(CalleesOf(name, amounts));
      on_path_.erase(name);
    }
  }

  std::array<const Breakdown*, 2> sides_;
  Amounts wholes_;
  bool has_calls_;
  std::set<std::string_view> on_path_;
  std::vector<TreeFrame> tree_;
};

}  // namespace

std::vector<TreeFrame> CallTreeOf(const Breakdown& current, const Breakdown& baseline,
                                  const SourceFiles& files) {
  std::vector<Charge> of_project = SelfCharges(current, baseline);
  std::erase_if(of_project,
                [&](const Charge& each) { return !IsOfProject(*each.function, files); });
  return TreeUnfolder(current, baseline).Unfold(of_project);
}

}  // namespace noworse
