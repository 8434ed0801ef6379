#include "judge/explain/causes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "model/units.h"

namespace noworse {
namespace {

constexpr size_t kMostCauses = 5;
// A function that gained less than this part of what the first did is no cause.
constexpr double kLeastPartOfLargest = 0.1;

struct Growth {
  const FunctionCost* current;
  const FunctionCost* baseline;  // Without costs, if the function is new.

  double self() const { return current->self - baseline->self; }
  double total() const { return current->total - baseline->total; }
};

// What each current line gained. Line numbers move, so the two lists are aligned by their costs, as
// a diff aligns text: in order, and with the least cost left unmatched.
std::vector<double> LineGains(const Growth& growth) {
  constexpr size_t kMostCells = 1'000'000;
  const std::vector<LineCost>& now = growth.current->lines;
  std::span<const LineCost> old = growth.baseline->lines;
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
  std::vector<double> gains;
  for (size_t i = 0, j = 0; i < now.size();) {
    const auto costs = steps(i, j);
    const auto step = std::ranges::min_element(costs) - costs.begin();
    if (step != 2) gains.push_back(now[i++].cost - (step == 0 ? old[j].cost : 0));
    if (step != 1) ++j;
  }
  return gains;
}

// Its line is the one that gained most, among those that the change touched if there are any.
Cause CauseOf(const Growth& growth, const SourceFiles& files) {
  Cause cause = {growth.current->name};
  const std::vector<LineCost>& lines = growth.current->lines;
  const std::vector<double> gains = LineGains(growth);
  // Lines this close are taken for one stretch of code, so that an edit between them counts.
  constexpr uint32_t kWidestGap = 5;
  std::pair<bool, double> best = {false, -HUGE_VAL};
  std::string file;
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool same_file = i > 0 && lines[i].file == lines[i - 1].file;
    if (!same_file) file = files.locate(lines[i].file);
    if (file.empty()) continue;
    const uint32_t line = lines[i].line;
    const bool follows = same_file && line - lines[i - 1].line <= kWidestGap;
    cause.changed |= files.touches(file, follows ? lines[i - 1].line : line, line);
    const std::pair rank = {files.touches(file, line, line), gains[i]};
    if (rank > best) std::tie(best, cause.file, cause.line) = std::tuple(rank, file, line);
  }
  return cause;
}

std::vector<Growth> GrowthsOf(const Breakdown& current, const Breakdown* baseline) {
  static const FunctionCost none;
  std::map<std::string_view, const FunctionCost*> before;
  for (const FunctionCost& each :
       baseline != nullptr ? std::span(baseline->functions) : std::span<const FunctionCost>())
    before[each.name] = &each;
  std::vector<Growth> growths;
  growths.reserve(current.functions.size());
  for (const FunctionCost& function : current.functions)
    growths.push_back({&function, before.try_emplace(function.name, &none).first->second});
  std::ranges::stable_sort(growths, std::greater(), &Growth::self);
  return growths;
}

// When only libraries grew: the innermost function of the project whose calls gained most of that,
// among those that the change touched if there are any.
void AddCaller(std::vector<Growth> growths, const SourceFiles& files, std::vector<Cause>& causes) {
  const double gained = growths[0].self();
  std::ranges::stable_sort(growths, {}, [](const Growth& each) { return each.current->total; });
  std::vector<Cause> callers;
  for (const Growth& growth : growths) {
    if (growth.total() < gained / 2) continue;
    if (Cause cause = CauseOf(growth, files); !cause.file.empty())
      callers.push_back(std::move(cause));
  }
  const auto touched = std::ranges::find_if(callers, &Cause::changed);
  if (!callers.empty()) causes.push_back(touched != callers.end() ? *touched : callers[0]);
}

std::vector<Cause> CausesAmong(const std::vector<Growth>& growths, const SourceFiles& files) {
  // A gain under this part of the whole is an accident of alignment or of the allocator.
  constexpr double kLeastPartOfWhole = 1e-4;
  double whole = 0;
  for (const Growth& growth : growths) whole += growth.current->self;
  const double least = std::max(kLeastPartOfLargest * growths[0].self(), kLeastPartOfWhole * whole);
  std::vector<Cause> causes;
  for (const Growth& growth : growths) {
    if (growth.self() > least && causes.size() < kMostCauses)
      causes.push_back(CauseOf(growth, files));
  }
  if (causes.empty()) {
    // As many instructions ran, but dearer ones. What ran and was edited is all that can be named.
    for (const Growth& growth : growths) {
      Cause cause = CauseOf(growth, files);
      if (cause.changed && causes.size() < kMostCauses) causes.push_back(std::move(cause));
    }
  } else if (std::ranges::all_of(causes, &std::string::empty, &Cause::file)) {
    AddCaller(growths, files, causes);
  }
  return causes;
}

std::vector<Cause> CausesIn(const Comparison& comparison, const Identity& identity,
                            std::string_view metric, const SourceFiles& files) {
  const Item item = comparison.current().rows.Find(identity);
  const Breakdown* current = comparison.current().FindBreakdown(item, metric);
  if (current == nullptr || current->functions.empty()) return {};
  const Breakdown* baseline =
      comparison.baseline().FindBreakdown(comparison.BaselineRow(item), metric);
  const std::vector<Growth> growths = GrowthsOf(*current, baseline);
  if (metric == kSelfCost) return {CauseOf(growths[0], files)};
  const Column* before = comparison.baseline().FindColumn(metric, comparison.BaselineRow(item));
  const bool was_nothing = before != nullptr && before->At(comparison.BaselineRow(item)) == 0;
  return baseline != nullptr || was_nothing ? CausesAmong(growths, files) : std::vector<Cause>();
}

}  // namespace

std::vector<Cause> CausesOf(const Selection& selection, Item item, const SourceFiles& files) {
  const MetricTable& table = *selection.table;
  const Comparison& comparison = table.comparison();
  const Identity identity = comparison[item];
  if (table.is_profile()) return CausesIn(comparison, identity, kSelfCost, files);
  if (!IsOfSpeed(table.metric().unit))
    return CausesIn(comparison, identity, table.metric().name, files);
  const ComparisonPtr& pairs = selection.pairs;
  std::vector<Cause> causes = CausesIn(pairs ? *pairs : comparison, identity, kTime, files);
  return causes.empty() ? CausesIn(comparison, identity, kInstructions, files) : causes;
}

}  // namespace noworse
