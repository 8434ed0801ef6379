// Law 7: the report agrees with itself.

#include <algorithm>
#include <cmath>

#include "laws/trial.h"

namespace noworse::laws {
namespace {

void RequireCountsToAddUp(Trial& trial, const Report& report) {
  size_t failed = 0;
  for (const RuleSummary& rule : report.rules) {
    const auto count = [&](Status status) -> size_t {
      return std::ranges::count_if(report.findings, [&](const Finding& finding) {
        return finding.rule == rule.id && finding.source == rule.source && finding.status == status;
      });
    };
    trial.Require(rule.failed == count(Status::kFail) && rule.warned == count(Status::kWarn) &&
                      rule.inconclusive == count(Status::kInconclusive) &&
                      rule.waived == count(Status::kWaived),
                  Cat("the counts of ", rule.id, " are not those of its findings"));
    const size_t past = std::ranges::count_if(report.findings, [&](const Finding& finding) {
      return finding.rule == rule.id && finding.source == rule.source && finding.threshold;
    });
    trial.Require(past <= rule.checked, Cat(rule.id, " found more than it checked"));
    failed += rule.failed;
  }
  trial.Require((failed > 0) == (report.verdict == Verdict::kFail), "failures and verdict differ");
  if (failed == 0) return;
  // The text has one row for all that a name failed.
  std::set<std::string> rows;
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::kFail) rows.insert(Cat(finding.source, " ", finding.name));
  }
  const std::string text = trial.Run(trial.verb()).out;
  trial.Require(text.starts_with(Cat("FAIL  ", Counted(rows.size(), "failure"))),
                Cat("the headline miscounts: ", text));
}

void RequireFiguresToAgree(Trial& trial, const Finding& finding) {
  if (!finding.baseline || !finding.current) return;
  const auto require = [&](bool holds, std::string_view what) {
    trial.Require(holds, Cat(KeyOf(finding), ": ", what, ": ", finding.message));
  };
  const double gain = *finding.current - *finding.baseline;
  const double loss = finding.better == Better::kHigher ? -gain : gain;
  if (finding.change == Change::kImproved) require(loss < 0, "it did not improve");
  if (finding.change == Change::kRegressed) require(loss > 0, "it did not regress");
  if (finding.change_percent) {
    require(std::abs(*finding.change_percent * *finding.baseline / 100 - gain) <=
                1e-6 * std::max(*finding.baseline, *finding.current),
            "the percentage is not that of the values");
  }
  if (finding.status == Status::kFail && !Contains(finding.message, "tight ratchet")) {
    require((*finding.current > *finding.threshold) == (finding.better != Better::kHigher),
            "it fails within its threshold");
  }
  if (finding.status == Status::kInconclusive && finding.noise && finding.noise->detectable) {
    const double change = finding.unit == "%" ? gain : finding.change_percent.value_or(0);
    require(std::abs(change) <= *finding.noise->detectable, "it is more than it takes to be sure");
  }
}

// Whether the series' own numbers, which for a profile are its counts, are those of every record.
bool IsUntouched(const Finding& finding, const Data& data, const RuleSpec* rule) {
  if (rule != nullptr && (rule->bare || !rule->aggregate.empty() || !rule->under.empty()))
    return false;
  const auto measured = [&](const Sheet& sheet) {
    const double value = data.ValueIn(sheet, finding.name, finding.metric).value_or(NAN);
    return data.is_profile() ? std::round(value * WholeOf(sheet) / 100) : value;
  };
  const auto is_same = [&](const Sheet& run) { return measured(run) == measured(data.past[0]); };
  return data.shape != Shape::kSampled && finding.renamed_from.empty() &&
         std::ranges::all_of(data.past, is_same) && std::ranges::all_of(data.current, is_same);
}

TEST(LawTest, TheReportAgreesWithItself) {
  ForSeeds(150, [](Trial& trial) {
    Dice& dice = trial.dice;
    const Scenario scenario = RandomScenario(RandomShapes(dice.OneIn(10) ? 2 : 1, dice), dice);
    trial.Stage(scenario);
    const Report report = trial.Judge(dice.Of({"", " --all"}));
    if (report.verdict == Verdict::kError) return;
    RequireCountsToAddUp(trial, report);
    for (const Finding& finding : report.findings) {
      RequireFiguresToAgree(trial, finding);
      if (finding.change != Change::kImproved || IsViolation(finding)) continue;
      trial.Require(!IsUntouched(finding, scenario.SourceNamed(finding.source),
                                 scenario.RuleNamed(finding.rule)),
                    Cat(KeyOf(finding), " did not change, and is listed as improved"));
    }
  });
}

TEST(LawTest, WhatItTakesToBeSureFails) {
  ForSeeds(100, [](Trial& trial) {
    Dice& dice = trial.dice;
    Scenario scenario = RandomScenario({Shape::kTimings}, dice);
    scenario.waivers.clear();
    trial.Stage(scenario);
    std::vector<Finding> doubted = trial.Judge().findings;
    Data data = scenario.sources[0];
    std::erase_if(doubted, [&](const Finding& finding) {
      const RuleSpec* rule = scenario.RuleNamed(finding.rule);
      return finding.status != Status::kInconclusive || !finding.noise ||
             !finding.noise->detectable || !data.current[0].contains(finding.name) ||
             (rule != nullptr && (rule->where || rule->limits.ignore_below));
    });
    for (const Finding& finding : doubted) {
      const double step = 1.001 * *finding.noise->detectable / 100;
      const double sure =
          *finding.baseline * (finding.current < finding.baseline ? 1 - step : 1 + step);
      if (sure <= 0) continue;
      data = scenario.sources[0];
      for (Sheet& sheet : data.current) {
        for (double& sample : sheet[finding.name][finding.metric])
          sample *= sure / *finding.current;
      }
      trial.WriteCurrent(data);
      const std::string found = Objections(trial.Judge());
      trial.Require(Contains(found, Cat(KeyOf(finding), ": fail")),
                    absl::StrFormat("%s was to fail from %g%%:\n%s", KeyOf(finding),
                                    *finding.noise->detectable, found));
    }
  });
}

}  // namespace
}  // namespace noworse::laws
