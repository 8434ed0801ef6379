// Law 3: another source, or an unrelated bad cell, never changes a source's verdict.

#include <algorithm>
#include <cmath>

#include "laws/trial.h"

namespace noworse::laws {
namespace {

std::string OfFirstSource(const Report& report) {
  return Objections(report, [](const Finding& finding) { return finding.source == "s0"; });
}

TEST(LawTest, SourcesAreIndependent) {
  ForSeeds(40, [](Trial& trial) {
    Dice& dice = trial.dice;
    Scenario scenario = RandomScenario(RandomShapes(2, dice), dice);
    if (scenario.Joins("s0", "s1")) return;
    Scenario alone = scenario;
    alone.sources.resize(1);
    std::erase_if(alone.rules, [](const RuleSpec& rule) { return rule.source != "s0"; });
    std::erase_if(alone.includes, [](const std::string& keys) { return Contains(keys, "s1"); });
    trial.Stage(scenario);
    trial.WriteRules(alone);
    const Report expected = trial.Judge();
    if (expected.verdict == Verdict::kError) return;

    trial.WriteRules(scenario);
    const Report picked = trial.Judge(" --source s0");
    trial.RequireSame(testing::Outcome(expected), testing::Outcome(picked), "with --source");
    trial.RequireSame(OfFirstSource(expected), OfFirstSource(picked), "with --source");
    const Report beside = trial.Judge();
    trial.RequireSame(OfFirstSource(expected), OfFirstSource(beside), "beside another source");
    trial.Require(beside.verdict <= expected.verdict, "another source improves the verdict");
    trial.Write("new/s1/00.txt", dice.Of({"", "Segmentation fault\n", "name,other\nx,1\n"}));
    trial.RequireSame(OfFirstSource(expected), OfFirstSource(trial.Judge()),
                      "beside a source that cannot be judged");
  });
}

// A bad cell that a rule selects is an error, which must not take the other findings with it.
TEST(LawTest, ABadCellChangesNoOtherVerdict) {
  ForSeeds(80, [](Trial& trial) {
    Dice& dice = trial.dice;
    Scenario scenario = RandomScenario({Shape::kTable}, dice);
    trial.Stage(scenario);
    const Report before = trial.Judge();
    Data& data = scenario.sources[0];
    const std::string row = dice.In(data.current[0]).first;
    const std::string metric = dice.In(data.current[0][row]).first;
    if (before.verdict == Verdict::kError || !data.past.back().contains(row)) return;
    data.current[0][row][metric] = {NAN};
    trial.WriteCurrent(data);
    const Report after = trial.Judge();

    const auto reads_it = [&](const RuleSpec& rule) {
      return rule.Names(row) &&
             (rule.Gates(data.QuantityOf(metric)) || (rule.where && rule.where->metric == metric));
    };
    const auto is_unrelated = [&](const Finding& finding) {
      const RuleSpec* rule = scenario.RuleNamed(finding.rule);
      const bool pools = rule != nullptr && (rule->where || !rule->aggregate.empty());
      return pools ? !reads_it(*rule) : finding.name != row || finding.metric != metric;
    };
    trial.RequireSame(Objections(before, is_unrelated), Objections(after, is_unrelated),
                      Cat("with no ", metric, " of ", row));
    if (scenario.includes.empty() && std::ranges::none_of(scenario.rules, reads_it))
      trial.RequireSame(testing::Outcome(before), testing::Outcome(after),
                        "no rule reads the cell");
  });
}

}  // namespace
}  // namespace noworse::laws
