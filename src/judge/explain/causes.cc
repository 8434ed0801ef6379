#include "judge/explain/causes.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "judge/explain/excerpts.h"
#include "model/units.h"

namespace noworse {
namespace {

constexpr size_t kMostCauses = 5;

double SumOfGains(const std::vector<Charge>& charges) {
  double sum = 0;
  for (const Charge& charge : charges) sum += std::max(0.0, charge.gain());
  return sum;
}

double InHundredths(double value) { return std::round(100 * value) / 100; }

class Blamer {
 public:
  Blamer(const Breakdowns& breakdowns, const SourceFiles& files)
      : breakdowns_(breakdowns),
        files_(files),
        by_self_(SelfCharges(breakdowns.current, breakdowns.baseline)) {}

  std::vector<Blame> Find() {
    // A profile's finding is about its own symbol, and has the amounts itself.
    if (breakdowns_.metric == kSelfCost) return {BlameOf(by_self_[0])};
    const std::vector<Charge> of_project =
        ProjectCharges(breakdowns_.current, breakdowns_.baseline, files_);
    const double increase =
        WholeOf(breakdowns_.current.functions) - WholeOf(breakdowns_.baseline.functions);
    // Without debug information or calls, the project's functions may account for too little.
    const bool is_the_projects = SumOfGains(of_project) > std::max(0.0, increase / 2);
    std::vector<Blame> blamed = Largest(is_the_projects ? of_project : by_self_, increase);
    if (blamed.empty() || !WorkExplains(breakdowns_)) {
      std::vector<Blame> touched = Touched(of_project);
      return touched.empty() ? blamed : touched;
    }
    if (is_the_projects) AddLibraryFunction(blamed);
    if (!blamed[0].cause.changed) AddTouchedCaller(of_project, increase, blamed);
    return blamed;
  }

 private:
  // Where some functions got cheaper, the shares are of what all the others gained.
  std::vector<Blame> Largest(const std::vector<Charge>& charges, double increase) {
    // A smaller gain than either of these is no cause. The second is an accident of alignment or of
    // the allocator.
    constexpr double kLeastPartOfLargest = 0.1;
    constexpr double kLeastPartOfWhole = 1e-4;
    const double least = std::max(kLeastPartOfLargest * charges[0].gain(),
                                  kLeastPartOfWhole * WholeOf(breakdowns_.current.functions));
    const double all = std::max(increase, SumOfGains(charges));
    std::vector<Blame> blamed;
    for (const Charge& charge : charges) {
      if (!(charge.gain() > least) || blamed.size() == kMostCauses) break;
      // What merely moved between functions is no increase.
      if (!(increase > 0)) break;
      blamed.push_back(BlameOf(charge));
      blamed.back().cause.share = InHundredths(100 * charge.gain() / all);
    }
    return blamed;
  }

  // No more work was done, but dearer work. What ran and was edited is all that can be named.
  std::vector<Blame> Touched(std::vector<Charge> charges) {
    std::ranges::stable_sort(charges, std::greater(), &Charge::current);
    std::vector<Blame> blamed;
    for (const Charge& charge : charges) {
      if (blamed.size() == kMostCauses) break;
      if (IsTouched(charge)) blamed.push_back(BlameOf(charge));
    }
    return blamed;
  }

  // The change may have added a call to code that it left as it was. The touched line whose cost
  // holds much of the increase then comes first, with the amounts of its function and all its
  // calls. Where lines do not hold the cost of their calls, the touched one that gained most comes
  // second.
  void AddTouchedCaller(const std::vector<Charge>& of_project, double increase,
                        std::vector<Blame>& blamed) {
    std::optional<Blame> best;
    double most = 0;
    for (const Charge& charge : of_project) {
      if (!IsTouched(charge)) continue;
      Cause cause;
      const double gain = Place(charge, cause);
      if (!(gain > most) || !files_.touches(cause.file, cause.line, cause.line)) continue;
      most = gain;
      best = BlameOf(charge);
    }
    if (!best) return;
    const auto known = std::ranges::find(blamed, best->cause.name,
                                         [](const Blame& each) { return each.cause.name; });
    // A call that was inlined has its cost at the callee's lines, so the line may hold only a part.
    const bool holds_much = most > increase / 4;
    if (known != blamed.end()) {
      best = *known;
      blamed.erase(known);
    }
    if (holds_much) {
      Cause& cause = best->cause;
      cause.baseline = best->charge.old->total;
      cause.current = std::max(best->charge.function->total, best->charge.old->total + most);
      cause.line_increase = InHundredths(most);
      cause.share =
          InHundredths(100 * std::min(1.0, (*cause.current - *cause.baseline) / increase));
      cause.via = blamed[0].cause.name;
    }
    blamed.insert(blamed.begin() + (holds_much ? 0 : 1), *std::move(best));
  }

  // It has no share, since its cost is already in that of the function that calls it.
  void AddLibraryFunction(std::vector<Blame>& blamed) {
    constexpr double kLeastPartOfFirst = 0.25;
    const auto largest = std::ranges::find_if_not(
        by_self_, [&](const Charge& each) { return IsOfProject(*each.function, files_); });
    if (largest != by_self_.end() && largest->function->name != blamed[0].cause.via &&
        largest->gain() > kLeastPartOfFirst * blamed[0].charge.gain())
      blamed.push_back(BlameOf(*largest));
  }

  Blame BlameOf(const Charge& charge) {
    Cause cause = {.name = charge.function->name,
                   .changed = IsTouched(charge),
                   .metric = std::string(breakdowns_.metric),
                   .baseline = InHundredths(charge.baseline),
                   .current = InHundredths(charge.current),
                   .via = charge.via};
    Place(charge, cause);
    if (!cause.file.empty()) cause.text = Trim(TextOfLine(files_, cause.file, cause.line));
    return {std::move(cause), charge};
  }

  bool IsTouched(const Charge& charge) const {
    // Lines this close are taken for one stretch of code, so that an edit between them counts.
    constexpr uint32_t kWidestGap = 5;
    const LineCost* last = nullptr;
    for (const LineCost& each : charge.function->lines) {
      const bool follows =
          last != nullptr && each.file == last->file && each.line - last->line <= kWidestGap;
      const std::string file = files_.locate(each.file);
      if (!file.empty() && files_.touches(file, follows ? last->line : each.line, each.line))
        return true;
      last = &each;
    }
    return false;
  }

  // Its line is the one that gained most, among those that the change touched if there are any.
  // Returns that gain.
  double Place(const Charge& charge, Cause& cause) {
    const std::vector<LineCost>& lines = charge.function->lines;
    const std::vector<double> before = BaselineOfLines(charge, files_);
    std::pair<bool, double> best = {false, -HUGE_VAL};
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::string file = files_.locate(lines[i].file);
      if (file.empty()) continue;
      const uint32_t line = lines[i].line;
      const std::pair rank = {files_.touches(file, line, line), lines[i].cost - before[i]};
      if (rank > best) std::tie(best, cause.file, cause.line) = std::tuple(rank, file, line);
    }
    // The line's cost may hold that of another cause, which it calls.
    if (best.second > 0 && charge.gain() > 0)
      cause.line_increase = InHundredths(std::min(best.second, charge.gain()));
    return best.second;
  }

  const Breakdowns& breakdowns_;
  const SourceFiles& files_;
  std::vector<Charge> by_self_;
};

}  // namespace

std::optional<Breakdowns> BreakdownsOf(const Comparison& comparison, const Identity& identity,
                                       std::string_view metric) {
  static const Breakdown kNone;
  const Item item = comparison.current().rows.Find(identity);
  const Breakdown* current = comparison.current().FindBreakdown(item, metric);
  if (current == nullptr || current->functions.empty()) return std::nullopt;
  const RowId old = comparison.BaselineRow(item);
  const Breakdown* baseline = comparison.baseline().FindBreakdown(old, metric);
  const Column* before = comparison.baseline().FindColumn(metric, old);
  const bool was_nothing = before != nullptr && before->At(old) == 0;
  if (baseline == nullptr && !was_nothing && metric != kSelfCost) return std::nullopt;
  const std::string_view for_time = current->is_simulated ? kSimulatedCycles : kLinesRun;
  return Breakdowns{*current, baseline != nullptr ? *baseline : kNone,
                    metric == kTime ? for_time : std::string_view(current->metric)};
}

std::optional<Breakdowns> BreakdownsOf(const Selection& selection, Item item) {
  const MetricTable& table = *selection.table;
  const Comparison& comparison = table.comparison();
  const Identity identity = comparison[item];
  if (table.is_profile()) return BreakdownsOf(comparison, identity, kSelfCost);
  if (!IsOfSpeed(table.metric().unit))
    return BreakdownsOf(
        selection.in_pairs && !table.InBaseline(item) ? *selection.pairs : comparison, identity,
        table.metric().name);
  const auto of_time =
      BreakdownsOf(selection.pairs ? *selection.pairs : comparison, identity, kTime);
  auto found = of_time ? of_time : BreakdownsOf(comparison, identity, kInstructions);
  const Values values = selection.Estimate(item);
  const auto [less, more] = std::minmax(values.baseline, values.current);
  if (found && less > 0) found->slowdown = more / less - 1;
  return found;
}

bool WorkExplains(const Breakdowns& breakdowns) {
  constexpr double kLeastPartOfSlowdown = 0.2;
  return WholeOf(breakdowns.current.functions) >=
         WholeOf(breakdowns.baseline.functions) * (1 + kLeastPartOfSlowdown * breakdowns.slowdown);
}

std::vector<Blame> BlameFor(const Breakdowns& breakdowns, const SourceFiles& files) {
  return Blamer(breakdowns, files).Find();
}

}  // namespace noworse
