#include "judge/explain/charges.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "io/files.h"

namespace noworse {
namespace {

const FunctionCost& FunctionOrNone(const Breakdown& breakdown, std::string_view name) {
  static const FunctionCost kNone;
  const FunctionCost* found = FindFunction(breakdown.functions, name);
  return found != nullptr ? *found : kNone;
}

// Tells what the calls of one side cost inside libraries.
class LibraryCosts {
 public:
  LibraryCosts(const Breakdown& side, const std::set<std::string_view>& of_project)
      : side_(side), of_project_(of_project) {}

  // By callee.
  std::map<std::string_view, double> Of(const FunctionCost& caller) {
    std::map<std::string_view, double> costs;
    for (const CallCost& call : caller.calls)
      costs[call.callee] = call.cost * KeptBy(call.callee, 0);
    return costs;
  }

 private:
  // The part of a function's cost that stays in libraries. A call that closes a cycle is left
  // out, since its cost is in the others.
  double KeptBy(std::string_view name, int depth) {
    constexpr int kDeepest = 200;
    if (of_project_.contains(name)) return 0;
    const auto [known, is_new] = kept_.try_emplace(name, depth < kDeepest ? NAN : 1);
    if (!is_new || depth == kDeepest) return known->second;
    const FunctionCost& function = FunctionOrNone(side_, name);
    double all = function.self;
    double kept = function.self;
    for (const CallCost& call : function.calls) {
      const double part = KeptBy(call.callee, depth + 1);
      if (std::isnan(part)) continue;
      all += call.cost;
      kept += call.cost * part;
    }
    return known->second = all > 0 ? kept / all : 1;
  }

  const Breakdown& side_;
  const std::set<std::string_view>& of_project_;
  std::map<std::string_view, double> kept_;  // NaN while it is being worked out.
};

double SumOf(const std::map<std::string_view, double>& costs) {
  double sum = 0;
  for (const auto& [name, cost] : costs) sum += cost;
  return sum;
}

// A stored baseline has totals but no calls. The libraries then gained what all the calls did, less
// what the project's callees did.
double EstimatedLibraryGain(const Charge& charge, const Breakdown& current,
                            const Breakdown& baseline,
                            const std::set<std::string_view>& of_project) {
  double gain = charge.function->total - charge.old->total - charge.gain();
  for (const CallCost& call : charge.function->calls) {
    if (of_project.contains(call.callee))
      gain -=
          FunctionOrNone(current, call.callee).total - FunctionOrNone(baseline, call.callee).total;
  }
  return std::max(0.0, gain);
}

// The two lists of lines are aligned by their costs, as a diff aligns text: in order,
// and with the least cost left unmatched.
std::vector<double> AlignedByCosts(const Charge& charge) {
  constexpr size_t kMostCells = 1'000'000;
  const std::vector<LineCost>& now = charge.function->lines;
  std::span<const LineCost> old = charge.old->lines;
  if (now.size() * old.size() > kMostCells) old = {};
  // least[i][j] is for the lines from now[i] and old[j] on.
  std::vector least(now.size() + 1, std::vector<double>(old.size() + 1));
  const auto steps = [&](size_t i, size_t j) {
    const bool has_now = i < now.size();
    const bool has_old = j < old.size();
    return std::array{
        has_now && has_old ? std::abs(now[i].cost - old[j].cost) + least[i + 1][j + 1] : HUGE_VAL,
        has_now ? now[i].cost + least[i + 1][j] : HUGE_VAL,
        has_old ? old[j].cost + least[i][j + 1] : HUGE_VAL};
  };
  for (size_t i = now.size() + 1; i-- > 0;) {
    for (size_t j = old.size() + (i < now.size() ? 1 : 0); j-- > 0;)
      least[i][j] = std::ranges::min(steps(i, j));
  }
  std::vector<double> before;
  for (size_t i = 0, j = 0; i < now.size();) {
    const auto costs = steps(i, j);
    const auto step = std::ranges::min_element(costs) - costs.begin();
    if (step != 2) before.push_back(step == 0 ? old[j].cost : 0);
    if (step != 2) ++i;
    if (step != 1) ++j;
  }
  return before;
}

}  // namespace

bool IsOfProject(const FunctionCost& function, const SourceFiles& files) {
  return std::ranges::any_of(
      function.lines, [&](const LineCost& line) { return !files.locate(line.file).empty(); });
}

bool HasCalls(const Breakdown& breakdown) {
  return std::ranges::any_of(breakdown.functions,
                             [](const FunctionCost& each) { return !each.calls.empty(); });
}

std::vector<Charge> SelfCharges(const Breakdown& current, const Breakdown& baseline) {
  std::vector<Charge> charges;
  charges.reserve(current.functions.size());
  for (const FunctionCost& function : current.functions) {
    const FunctionCost& old = FunctionOrNone(baseline, function.name);
    charges.push_back({&function, &old, old.self, function.self});
  }
  std::ranges::stable_sort(charges, std::greater(), &Charge::gain);
  return charges;
}

std::vector<Charge> ProjectCharges(const Breakdown& current, const Breakdown& baseline,
                                   const SourceFiles& files) {
  std::vector<Charge> charges = SelfCharges(current, baseline);
  std::erase_if(charges, [&](const Charge& each) { return !IsOfProject(*each.function, files); });
  std::set<std::string_view> of_project;
  for (const Charge& charge : charges) of_project.insert(charge.function->name);
  LibraryCosts costs(current, of_project);
  LibraryCosts old_costs(baseline, of_project);
  const bool had_calls = HasCalls(baseline);
  for (Charge& charge : charges) {
    const std::map<std::string_view, double> now = costs.Of(*charge.function);
    std::map<std::string_view, double> before = old_costs.Of(*charge.old);
    const double gained =
        had_calls
            ? SumOf(now) - SumOf(before)
            : std::min(SumOf(now), EstimatedLibraryGain(charge, current, baseline, of_project));
    charge.current += SumOf(now);
    charge.baseline += SumOf(now) - gained;
    const auto gain_of = [&](const auto& call) {
      if (had_calls) return call.second - before[call.first];
      return std::min(call.second, FunctionOrNone(current, call.first).total -
                                       FunctionOrNone(baseline, call.first).total);
    };
    const auto largest = std::ranges::max_element(now, {}, gain_of);
    if (largest != now.end() &&
        std::min(gained, gain_of(*largest)) > std::max(0.0, charge.gain() / 2))
      charge.via = largest->first;
  }
  std::ranges::stable_sort(charges, std::greater(), &Charge::gain);
  return charges;
}

// A stored baseline has no line numbers, and the diff may be unknown or be from another base. Too
// little of the old cost then finds its line.
std::vector<double> BaselineOfLines(const Charge& charge, const SourceFiles& files) {
  std::map<std::pair<std::string, uint32_t>, double> old;
  double all = 0;
  for (const LineCost& line : charge.old->lines) {
    old[{FileNameOf(line.file), line.line}] += line.cost;
    all += line.cost;
  }
  std::vector<double> before;
  double found = 0;
  for (const LineCost& line : charge.function->lines) {
    const std::string file = files.locate(line.file);
    const uint32_t number = file.empty() ? line.line : files.line_before(file, line.line);
    found += before.emplace_back(number > 0 ? std::exchange(old[{FileNameOf(line.file), number}], 0)
                                            : 0);
  }
  return found > all / 2 ? before : AlignedByCosts(charge);
}

}  // namespace noworse
