// Law 4: output flags, waivers and the order of rules never change what is found to be a
// regression.

#include "laws/trial.h"

namespace noworse::laws {
namespace {

// Gives each waived finding the status that it has in `unwaived`, unless that is none.
Report WithWaiversLifted(Report report, const Report& unwaived) {
  for (Finding& finding : report.findings) {
    for (const Finding& other : unwaived.findings) {
      if (finding.status == Status::kWaived && other.status != Status::kInfo &&
          KeyOf(other) == KeyOf(finding) && other.limit == finding.limit)
        finding.status = other.status;
    }
  }
  return report;
}

TEST(LawTest, PresentationNeverJudges) {
  ForSeeds(80, [](Trial& trial) {
    Dice& dice = trial.dice;
    Scenario scenario = RandomScenario(RandomShapes(dice.OneIn(6) ? 2 : 1, dice), dice);
    trial.Stage(scenario);
    const Report plain = trial.Judge();
    const auto require_same = [&](const Report& other, std::string_view what) {
      trial.RequireSame(NameOf(plain.verdict), NameOf(other.verdict), what);
      trial.RequireSame(Objections(plain), Objections(other), what);
    };
    require_same(trial.Judge(" --all"), "with --all");
    require_same(trial.Judge(dice.Of({" --jobs 1", " --jobs 3 --tree"})), "with --jobs");
    const std::string format = dice.Of({"text", "markdown", "html", "sarif", "junit"});
    trial.Require(trial.Run(Cat(trial.verb(), " --format ", format)).status == ExitStatus(plain),
                  Cat("another exit status as ", format));

    dice.Shuffle(scenario.rules);
    dice.Shuffle(scenario.includes);
    dice.Shuffle(scenario.waivers);
    trial.WriteRules(scenario);
    require_same(trial.Judge(), "with the rules in another order");

    scenario.waivers.clear();
    trial.WriteRules(scenario);
    const Report unwaived = trial.Judge();
    trial.RequireSame(Objections(WithWaiversLifted(plain, unwaived)), Objections(unwaived),
                      "without its waivers");
    if (unwaived.findings.empty()) return;
    scenario.waivers = {
        Cat("{rule: '*', reason: known, match: '", unwaived.findings[0].name, "'}")};
    trial.WriteRules(scenario);
    trial.RequireSame(Objections(WithWaiversLifted(trial.Judge(), unwaived)), Objections(unwaived),
                      "with a waiver of the worst finding");
  });
}

}  // namespace
}  // namespace noworse::laws
