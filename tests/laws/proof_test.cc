// Law 2: a change past its limit passes only if absolute costs show that it got no dearer. What is
// past a limit is worked out here from the numbers, as the manual says and without noworse.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "laws/trial.h"

namespace noworse::laws {
namespace {

bool IsPast(const RuleSpec& rule, const LimitSpec& limits, bool rising, double baseline,
            double current) {
  const auto beyond = [&](double start, double allowed) {
    return (rising ? current - start : start - current) > allowed + 1e-6;
  };
  if (limits.severity == "ignore" || current < limits.ignore_below.value_or(0)) return false;
  const double allowed =
      std::max(limits.amount.value_or(0), baseline * limits.percent.value_or(0) / 100);
  if ((limits.percent || limits.amount) && beyond(baseline, allowed)) return true;
  if (!limits.bound) return false;
  const bool was_past = rising ? baseline > *limits.bound : baseline < *limits.bound;
  return was_past && !rule.ratchet.empty() ? beyond(baseline, limits.slack.value_or(0))
                                           : beyond(*limits.bound, 0);
}

// The most that inlining or a new wrapper can have moved to the symbol: what the stacks through it,
// its callers' own code and the stacks through its callees lost. In points of the baseline's whole.
double MostMovedTo(const std::string& symbol, const Sheet& baseline, const Sheet& current) {
  const auto calls = [&](std::string_view caller, std::string_view callee) {
    const auto has = [&](const auto& row) {
      return IsOnStack(Cat(caller, ";", callee), row.first);
    };
    return std::ranges::any_of(baseline, has) || std::ranges::any_of(current, has);
  };
  double lost = 0;
  for (const auto& [stack, cells] : baseline) {
    const auto is_near = [&](std::string_view frame) { return calls(symbol, frame); };
    if (!calls(LeafOf(stack), symbol) && std::ranges::none_of(Split(stack, ';'), is_near)) continue;
    const double now = current.contains(stack) ? current.at(stack).at(kCost)[0] : 0;
    lost += std::max(0.0, cells.at(kCost)[0] - now);
  }
  return 100 * lost / WholeOf(baseline);
}

// One rule on one metric.
class Oracle {
 public:
  Oracle(const Scenario& scenario, const RuleSpec& rule, const Quantity& quantity)
      : scenario_(scenario),
        rule_(rule),
        data_(scenario.SourceNamed(rule.source)),
        quantity_(quantity),
        rising_(rule.RisingIsWorse(quantity)) {}

  // With the statuses that may not be softened to a doubt.
  bool is_certain() const { return !quantity_.noisy || rule_.bare; }

  std::vector<std::string> NamesPastTheLimit() const {
    if (!rule_.aggregate.empty())
      return IsAggregatePast() ? std::vector<std::string>{""} : std::vector<std::string>();
    std::vector<std::string> names;
    for (const std::string& name : data_.NamesIn(data_.current[0])) {
      if (rule_.Names(name) && PassesWhere(name) && IsRowPast(name)) names.push_back(name);
    }
    return names;
  }

 private:
  bool PassesWhere(const std::string& name) const {
    if (!rule_.where) return true;
    const Data& data = scenario_.SourceNamed(rule_.where->source);
    const auto holds = [&](const Sheet& sheet) {
      return data.ValueIn(sheet, name, rule_.where->metric) > rule_.where->above + 1e-6;
    };
    return holds(data.past.back()) || std::ranges::all_of(data.current, holds);
  }

  // A sampled share is compared with runs that are alike, so it must be past the limit for all.
  bool IsRowPast(const std::string& name) const {
    const bool pooled = data_.shape == Shape::kSampled && !rule_.bare;
    for (const Sheet& baseline : std::span(data_.past).last(pooled ? data_.past.size() : 1)) {
      for (const Sheet& current : data_.current) {
        if (!IsRowPast(name, baseline, current)) return false;
      }
    }
    return true;
  }

  bool IsRowPast(const std::string& name, const Sheet& baseline, const Sheet& current) const {
    const std::optional<double> old = data_.ValueIn(baseline, name, quantity_.name, rule_.under);
    const double now = *data_.ValueIn(current, name, quantity_.name, rule_.under);
    if (!rule_.under.empty() && old == 0 && now == 0) return false;
    const auto is_past = [&](double value, double moved = 0) {
      return old && IsPast(rule_, rule_.LimitsFor(name), rising_, *old + moved, value);
    };
    if (!data_.is_profile() || rule_.bare) return is_past(now);
    const double in_counts = now * WholeOf(current) / WholeOf(baseline);
    const bool by_share = !data_.is_exact() || rule_.limits.bound || rule_.limits.ignore_below;
    return (!by_share || is_past(now)) && is_past(in_counts) &&
           is_past(in_counts, rising_ ? MostMovedTo(name, baseline, current) : 0);
  }

  std::optional<double> AggregateOf(const Sheet& sheet, const Sheet& other) const {
    std::vector<double> values;
    for (const auto& [name, cells] : sheet) {
      if (rule_.Names(name) && (rule_.aggregate != "mean" || other.contains(name)))
        values.push_back(*data_.ValueIn(sheet, name, quantity_.name));
    }
    if (values.empty()) return std::nullopt;
    if (rule_.aggregate == "max") return std::ranges::max(values);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    if (rule_.aggregate == "mean") return sum / static_cast<double>(values.size());
    return rule_.aggregate == "sum" ? std::optional(sum) : std::nullopt;
  }

  bool IsAggregatePast() const {
    if (data_.is_profile() || rule_.where) return false;
    return std::ranges::all_of(data_.current, [&](const Sheet& current) {
      const std::optional<double> old = AggregateOf(data_.past.back(), current);
      const std::optional<double> now = AggregateOf(current, data_.past.back());
      return old && now && IsPast(rule_, rule_.limits, rising_, *old, *now);
    });
  }

  const Scenario& scenario_;
  const RuleSpec& rule_;
  const Data& data_;
  const Quantity& quantity_;
  bool rising_;
};

// A caller that is folded under a callee is held by that callee's status, which a waiver or an
// override may have softened.
bool IsHeld(const Finding& finding, const Report& report, const RuleSpec& rule, bool certain) {
  const Status status = StatusOf(finding, report);
  if (status == Status::kFail || status == Status::kWaived) return true;
  if (rule.LimitsFor(finding.name).severity == "warn") return !certain || status == Status::kWarn;
  return status == Status::kInconclusive ? !certain
                                         : status == Status::kWarn && !finding.caused_by.empty();
}

TEST(LawTest, OnlyProofAcquits) {
  ForSeeds(400, [](Trial& trial) {
    Dice& dice = trial.dice;
    const Scenario scenario = RandomScenario(RandomShapes(dice.OneIn(10) ? 2 : 1, dice), dice);
    trial.Stage(scenario);
    const Report report = trial.Judge(" --all");
    const auto is_renamed = [](const Finding& finding) { return !finding.renamed_from.empty(); };
    if (report.verdict == Verdict::kError || std::ranges::any_of(report.findings, is_renamed))
      return;
    for (const RuleSpec& rule : scenario.rules) {
      for (const Quantity& quantity : scenario.SourceNamed(rule.source).quantities()) {
        if (!rule.Gates(quantity)) continue;
        const Oracle oracle(scenario, rule, quantity);
        for (const std::string& name : oracle.NamesPastTheLimit()) {
          const auto holds_it = [&](const Finding& finding) {
            return IsViolation(finding) && finding.rule == rule.id &&
                   finding.metric == quantity.name && (name.empty() || finding.name == name) &&
                   IsHeld(finding, report, rule, oracle.is_certain());
          };
          trial.Require(
              std::ranges::any_of(report.findings, holds_it),
              Cat(rule.id, " lets ", quantity.name, " of ", name, " off:\n", Objections(report)));
        }
      }
    }
  });
}

}  // namespace
}  // namespace noworse::laws
