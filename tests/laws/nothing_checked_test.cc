// Law 6: a gated metric that is gone, or a gate that checked nothing, is no pass. Adding a limit
// never stops something from being gated.

#include <algorithm>
#include <cmath>

#include "laws/trial.h"

namespace noworse::laws {
namespace {

TEST(LawTest, AMetricThatIsGoneIsNoPass) {
  ForSeeds(80, [](Trial& trial) {
    Dice& dice = trial.dice;
    Scenario scenario = RandomScenario({dice.Of({Shape::kTable, Shape::kTimings})}, dice);
    scenario.waivers.clear();
    trial.Stage(scenario);
    const Report before = trial.Judge(" --all");
    std::vector<Finding> gated = before.findings;
    std::erase_if(gated, [](const Finding& finding) {
      const bool of_no_series =
          Contains(finding.name, " > ") && finding.baseline == 0;  // By `where`.
      return !finding.baseline || !finding.current || finding.metric == "count" || of_no_series;
    });
    if (before.verdict == Verdict::kError || gated.empty()) return;
    const std::string metric = dice.In(gated).metric;
    Data& data = scenario.sources[0];
    for (Sheet& sheet : data.current) {
      for (auto& [row, cells] : sheet) cells.erase(metric);
      if (data.is_exact() && dice.OneIn(3)) dice.In(dice.In(sheet).second).second = {NAN};
    }
    trial.WriteCurrent(data);
    // With `on_removed: fail` the loss is a failure instead.
    const Report after = trial.Judge(dice.Of({"", "", " --all"}));
    const auto fails_for_it = [](const Finding& finding) {
      return finding.status == Status::kFail && finding.change == Change::kRemoved;
    };
    trial.Require(
        after.verdict == Verdict::kError || std::ranges::any_of(after.findings, fails_for_it),
        Cat("without ", metric, ": ", testing::Outcome(after)));
  });
}

void SelectNothing(RuleSpec& rule, const Data& data, Dice& dice) {
  const size_t how = dice.Below(4);
  if (how == 0) {
    rule.match = "Nowhere*";
  } else if (how == 1) {
    rule.exclude = "*";
  } else if (how == 2 && rule.aggregate.empty() && !rule.metric.empty()) {
    rule.limits.ignore_below = 1e9;
  } else {
    rule.where = {data.name, data.quantities()[0].name, 1e9};
    // A sum or a count of nothing is a value, and can be held to a limit.
    if (!rule.aggregate.empty() && rule.aggregate != "count") rule.aggregate = "mean";
    if (rule.aggregate == "count") rule.aggregate = "";
  }
}

TEST(LawTest, AGateThatChecksNothingIsNoPass) {
  ForSeeds(90, [](Trial& trial) {
    Dice& dice = trial.dice;
    Scenario scenario = RandomScenario(RandomShapes(dice.OneIn(10) ? 2 : 1, dice), dice);
    scenario.includes.clear();
    for (RuleSpec& rule : scenario.rules) {
      SelectNothing(rule, scenario.SourceNamed(rule.source), dice);
      rule.other_keys = dice.Of({"", ", optional: true"});
    }
    trial.Stage(scenario);
    const Report report = trial.Judge();
    trial.Require(report.verdict == Verdict::kError, testing::Outcome(report));
  });
}

TEST(LawTest, AnotherLimitSwitchesNoneOff) {
  ForSeeds(60, [](Trial& trial) {
    Dice& dice = trial.dice;
    Scenario scenario = RandomScenario(RandomShapes(1, dice), dice);
    RuleSpec& rule = scenario.rules[0];
    rule = {.id = rule.id, .source = rule.source, .limits = {.percent = 5}};
    trial.Stage(scenario);
    const Report before = trial.Judge();
    const std::span<const Quantity> quantities = scenario.sources[0].quantities();
    const std::string unit = dice.In(quantities).unit;
    // No value comes near the new limit.
    rule.other_keys = Cat(", max: ", unit == "%" ? "100" : "999999999999", unit);
    trial.WriteRules(scenario);
    if (before.verdict != Verdict::kError)
      trial.RequireSame(Objections(before), Objections(trial.Judge()),
                        Cat("with", rule.other_keys));
  });
}

}  // namespace
}  // namespace noworse::laws
