// Law 5: `check`, `diff`, `run`, `backtest` and `accept` agree on rules, overrides, direction and
// base.

#include <algorithm>

#include "io/json.h"
#include "laws/trial.h"

namespace noworse::laws {
namespace {

void RequireAgreement(Trial& trial, const Report& check, const Report& other,
                      std::string_view verb) {
  trial.RequireSame(NameOf(check.verdict), NameOf(other.verdict), Cat("check and ", verb));
  trial.RequireSame(Objections(check), Objections(other), Cat("check and ", verb));
}

TEST(LawTest, DiffAgreesWithCheck) {
  ForSeeds(40, [](Trial& trial) {
    Scenario scenario = RandomScenario(RandomShapes(1, trial.dice), trial.dice);
    trial.StageRecords(scenario);
    trial.WriteRuns("old", scenario.sources[0], scenario.sources[0].past);
    RequireAgreement(trial, trial.Judge(), trial.Gate("diff old/s0 new/s0 --rules noworse.yaml"),
                     "diff");
  });
}

TEST(LawTest, RunAgreesWithCheckOnExactSources) {
  ForSeeds(8, [](Trial& trial) {
    Scenario scenario =
        RandomScenario({trial.dice.Of({Shape::kTable, Shape::kCounted})}, trial.dice);
    Data& data = scenario.sources[0];
    data.past.resize(1);
    trial.StageRecords(scenario);
    const Report check = trial.Judge();
    // The main branch moves on after the fork, which is the base all the same.
    trial.WriteRuns("made", data, data.past);
    trial.WriteRuns("next", data, data.current);
    trial.Write("new/s0/.keep", "");
    trial.Shell(
        "rm -r baselines; git init -qb main; git add noworse.yaml made new/s0/.keep;"
        "git commit -qm fork; cp next/s0/* made/s0; git commit --allow-empty -qam next;"
        "git checkout -qb topic HEAD~; cp next/s0/* made/s0");
    RequireAgreement(trial, check, trial.Gate("run --base main"), "run");
  });
}

// By rule: how many records failed, and how many were inconclusive.
using Tallies = std::map<std::string, std::pair<double, double>>;

Tallies Backtest(Trial& trial) {
  Tallies tallies;
  const auto add = [&](Json rule) {
    tallies[std::string(rule["id"].text())] = {*rule["failures"].Number(),
                                               *rule["inconclusive"].Number()};
    return absl::OkStatus();
  };
  const auto visit = [&](Json root) { return ForEachItem(root["rules"], add); };
  EXPECT_EQ(testing::ErrorOf(ParseJson("backtest", trial.Run("backtest --format json").out, visit)),
            "");
  return tallies;
}

// `backtest` takes no waivers, and replays a limit that only warns as if it could fail.
Scenario WithoutLeniency(Scenario scenario) {
  const auto harden = [](LimitSpec& limits) {
    if (limits.severity == "warn") limits.severity = "fail";
  };
  scenario.waivers.clear();
  for (RuleSpec& rule : scenario.rules) {
    harden(rule.limits);
    for (OverrideSpec& other : rule.overrides) harden(other.limits);
  }
  return scenario;
}

TEST(LawTest, BacktestAgreesWithCheck) {
  ForSeeds(30, [](Trial& trial) {
    const Scenario scenario = RandomScenario(RandomShapes(1, trial.dice), trial.dice);
    trial.StageRecords(WithoutLeniency(scenario));
    const Report check = trial.Judge();
    if (check.verdict == Verdict::kError) return;
    trial.WriteRules(scenario);
    Tallies before = scenario.sources[0].past.size() > 1 ? Backtest(trial) : Tallies();
    trial.Run("record");
    Tallies after = Backtest(trial);
    for (const RuleSummary& rule : check.rules) {
      before[rule.id].first += rule.failed > 0 ? 1 : 0;
      before[rule.id].second += rule.failed == 0 && rule.inconclusive > 0 ? 1 : 0;
      trial.Require(before[rule.id] == after[rule.id],
                    Cat("backtest judges the last record otherwise by ", rule.id));
    }
  });
}

bool IsPlainBound(const Finding& finding) {
  return (finding.limit.starts_with("max") || finding.limit.starts_with("min")) &&
         !Contains(finding.limit, "ratchet");
}

bool StillObjects(const Report& report, const Finding& like) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return KeyOf(finding) == KeyOf(like) && StatusOf(finding, report) <= Status::kInconclusive;
  });
}

TEST(LawTest, AcceptAgreesWithCheck) {
  ForSeeds(90, [](Trial& trial) {
    Scenario scenario = RandomScenario(RandomShapes(1, trial.dice), trial.dice);
    Data& data = scenario.sources[0];
    data.past.erase(data.past.begin(), data.past.end() - 1);
    data.current.resize(1);
    scenario.waivers.clear();
    trial.StageRecords(scenario);
    const Report before = trial.Judge();
    if (before.verdict == Verdict::kError) return;

    trial.Require(trial.Run("accept --improved").status == 0, "accept refuses what check judged");
    const Report improved = trial.Judge();
    for (const Finding& finding : before.findings) {
      if (finding.status != Status::kFail || finding.change != Change::kRegressed) continue;
      // A gain that is taken may move a row out of what `where` selects.
      const RuleSpec* rule = scenario.RuleNamed(finding.rule);
      if (rule != nullptr && rule->where && !data.is_profile()) continue;
      trial.Require(improved.verdict == Verdict::kError || StillObjects(improved, finding),
                    Cat("accept --improved took the regression ", KeyOf(finding)));
    }

    trial.Require(trial.Run("accept").status == 0, "accept refuses what check judged");
    const auto needs_baseline = [](const Finding& finding) { return !IsPlainBound(finding); };
    trial.RequireSame(Objections(trial.Judge(), needs_baseline), "", "after accept");
  });
}

}  // namespace
}  // namespace noworse::laws
