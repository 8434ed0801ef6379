// Verdicts on profiles: sampling error, blame, and shares that only seem to rise.

#include "support/project.h"

namespace noworse::testing {
namespace {

constexpr std::string_view kSteadyStacks =
    "main;load;read 20000\nmain;draw;fill 20000\nmain;save;write 20000\nmain;log 10000\n";

Report DiffStacks(std::string_view before, std::string_view after,
                  std::string_view keys = "max_regression: 2pt") {
  const Project project(Cat("rules:\n  - {id: r, ", keys, "}\n"));
  project.Write("before.txt", before);
  project.Write("after.txt", after);
  return project.Gate("diff before.txt after.txt --rules noworse.yaml");
}

// Adds stacks that are the same on both sides.
Report DiffBeside(std::string_view before, std::string_view after, std::string_view keys) {
  return DiffStacks(Cat(kSteadyStacks, before), Cat(kSteadyStacks, after), keys);
}

TEST(ProfileVerdictTest, AProfileAgainstItselfShowsNothing) {
  const Report report = DiffStacks(kSteadyStacks, kSteadyStacks);
  EXPECT_EQ(Outcome(report), "pass");
  EXPECT_TRUE(report.findings.empty());
}

TEST(ProfileVerdictTest, AShareThatRoseBecauseAnotherFellIsNoRegression) {
  const Report report = DiffStacks("main;a 500\nmain;b 500\n", "main;a 500\nmain;b 250\n");
  EXPECT_EQ(Outcome(report), "pass");
  EXPECT_HAS(FindingFor("a", report).note, "only because b got cheaper");
  EXPECT_EQ(Outcome(DiffStacks("main;a 500\nmain;b 500\n", "main;a 1000\nmain;b 500\n",
                               "metric: self, max_regression: 2pt")),
            "fail: a");
}

TEST(ProfileVerdictTest, AShareThatFellBecauseAnotherRoseIsNoGain) {
  const Report report =
      DiffBeside("main;hash 5000\n", "main;hash 50000\n", "metric: self, max_regression: 2pt");
  EXPECT_EQ(Outcome(report), "fail: hash");
  EXPECT_EQ(FindingFor("read", report).change, Change::kChanged);
}

TEST(ProfileVerdictTest, AGainElsewhereHidesNoRegression) {
  EXPECT_EQ(
      Outcome(DiffBeside("main;sort 60000\nmain;hash 5000\n", "main;sort 5000\nmain;hash 15000\n",
                         "metric: self, max_regression: 2pt")),
      "fail: hash");
}

TEST(ProfileVerdictTest, ManySmallCalleesDoNotOutvoteTheRestOfTheProgram) {
  const auto callees = [](int samples) {
    std::string stacks;
    for (int i = 0; i < 10; ++i) stacks += absl::StrFormat("main;parse;step%d %d\n", i, samples);
    return stacks;
  };
  EXPECT_EQ(Outcome(DiffBeside(callees(500), callees(2000), "metric: total, max_regression: 5pt")),
            "fail: parse");
}

TEST(ProfileVerdictTest, ARuleWhoseSubjectIsGoneIsAnError) {
  const std::string_view before = "main;receive;copy 5000\nmain;rare 3\n";
  const std::string_view after = "main;take;copy 25000\n";
  const auto outcome = [&](std::string_view keys) {
    return Outcome(DiffBeside(before, after, Cat("metric: total, max_regression: 2pt, ", keys)));
  };
  EXPECT_HAS(outcome("match: copy, under: receive"), "the caller \"receive\" is gone");
  EXPECT_HAS(outcome("match: receive"), "all that it matched is gone");
  EXPECT_EQ(outcome("match: receive, on_removed: ignore"), "pass");
  EXPECT_EQ(outcome("match: rare"), "pass");
  EXPECT_HAS(outcome("under: [draw, receive]"), "the caller \"receive\" is gone");
  EXPECT_HAS(outcome("match: [draw, receive]"), "all that \"receive\" matched is gone");
  EXPECT_EQ(outcome("under: [draw, rare]"), "pass");
  EXPECT_EQ(outcome("match: [draw, rare]"), "pass");
}

TEST(ProfileVerdictTest, AcceptingASymbolClearsWhatItCausedAndNothingElse) {
  const Project project("sources: {cpu: cpu.txt}\nrules: [{id: r, max_regression: 2pt}]\n");
  const auto measure = [&](int hash, int sort) {
    project.Write("cpu.txt", absl::StrFormat("%smain;parse;hash %d\nmain;sort %d\n", kSteadyStacks,
                                             hash, sort));
  };
  measure(1000, 1000);
  project.Do("accept");
  measure(9000, 1000);
  project.Do("accept --match hash");
  EXPECT_TRUE(project.Gate().findings.empty());
  measure(25000, 15000);
  project.Do("accept --match hash");
  EXPECT_EQ(Outcome(project.Gate()), "fail: sort sort");
}

TEST(ProfileVerdictTest, AHandfulOfSamplesNeverFails) {
  const Report report = DiffStacks("main;a 20\nmain;b 20\n", "main;a 20\nmain;b 20\nmain;c 8\n");
  EXPECT_EQ(Failed(report), "");
  EXPECT_HAS(FindingFor("c", report).note, "about 8 samples");
}

TEST(ProfileVerdictTest, ANewSymbolRoseFromNothing) {
  const Report report = DiffBeside("", "main;spin 9000\n", "metric: self, max_regression: 2pt");
  EXPECT_EQ(Outcome(report), "fail: spin");
  EXPECT_EQ(FindingFor("spin", report).baseline, 0);
}

TEST(BlameTest, NamesTheFrameWhereItEntersAndThePathThatGainedMost) {
  const Report report = DiffBeside("main;serve;parse;hash 2000\nmain;cache;hash 9000\n",
                                   "main;serve;parse;hash 12000\nmain;cache;hash 9000\n",
                                   "metric: total, max_regression: 2pt");
  EXPECT_EQ(Outcome(report), "fail: hash");
  EXPECT_EQ(Join(FindingFor("hash", report).path, ";"), "main;serve;parse;hash");
  EXPECT_EQ(FindingFor("parse", report).caused_by, "hash");
  EXPECT_EQ(FindingFor("serve", report).caused_by, "hash");
}

TEST(BlameTest, ACallerWithARegressionOfItsOwnStaysAccused) {
  EXPECT_EQ(Outcome(DiffBeside("main;parse 2000\nmain;parse;hash 2000\n",
                               "main;parse 12000\nmain;parse;hash 12000\n",
                               "metric: total, max_regression: 2pt")),
            "fail: hash parse");
  EXPECT_EQ(Outcome(DiffBeside("main;parse 2000\nmain;parse;hash 2000\n",
                               "main;parse 9000\nmain;parse;hash 30000\n",
                               "metric: total, max_regression: 2pt")),
            "fail: hash parse");
}

TEST(BlameTest, ACallerIsAccusedWhenItsCalleeIsNotGated) {
  EXPECT_EQ(Outcome(DiffBeside("main;parse;hash 2000\n", "main;parse;hash 12000\n",
                               "metric: total, match: parse, max_regression: 2pt")),
            "fail: parse");
}

TEST(BlameTest, InliningIsSaidAndDoesNotFail) {
  const std::string_view apart = "main;parse 2000\nmain;parse;hash 12000\n";
  const std::string_view inlined = "main;parse 14000\n";
  const Report in = DiffBeside(apart, inlined, "metric: self, max_regression: 2pt");
  EXPECT_EQ(Outcome(in), "pass");
  EXPECT_HAS(FindingFor("parse", in).note, "from its callee hash");
  const Report out = DiffBeside(inlined, apart, "metric: self, max_regression: 2pt");
  EXPECT_EQ(Outcome(out), "pass");
  EXPECT_HAS(FindingFor("hash", out).note, "from its caller parse");
}

TEST(UnderTest, CountsOnlyTheCostReachedThroughTheCaller) {
  const std::string_view before = "main;receive;copy 5000\nmain;send;copy 15000\n";
  const std::string_view after = "main;receive;copy 15000\nmain;send;copy 5000\n";
  const std::string rule = "metric: total, match: copy, max_regression: 2pt";
  EXPECT_EQ(Outcome(DiffBeside(before, after, rule)), "pass");
  EXPECT_EQ(Outcome(DiffBeside(before, after, rule + ", under: send")), "pass");
  const Report report = DiffBeside(before, after, rule + ", under: receive");
  EXPECT_EQ(Outcome(report), "fail: copy");
  EXPECT_NEAR(*FindingFor("copy", report).current, 100 * 15000.0 / 90000, 1e-6);
  EXPECT_HAS(Outcome(DiffBeside(before, after, rule + ", under: draw")), "selects nothing");
}

TEST(ProfileVerdictTest, AnotherProgramIsAnError) {
  const Report report = DiffStacks(kSteadyStacks, "start;x 900\nstart;y 20\n");
  EXPECT_HAS(Outcome(report), "another program");
  EXPECT_TRUE(report.findings.empty() && report.rules.empty());
}

TEST(JoinTest, OnlyHotCodeMustStaySimple) {
  const Project project(
      "sources: {code: code.csv, cpu: cpu.txt}\n"
      "rules:\n"
      "  - {id: hot, source: code, metric: complexity, where: cpu.total >= 1%, max_regression: "
      "0}\n");
  project.Write("cpu.txt", "main;app::parse(char const*) 990\nmain;app::help() 2\n");
  project.Write("code.csv", "name,complexity\napp::parse,5\napp::help,5\napp::unused,5\n");
  project.Do("accept");
  project.Write("code.csv", "name,complexity\napp::parse,6\napp::help,9\napp::unused,9\n");
  EXPECT_EQ(Outcome(project.Gate()), "fail: app::parse");
  EXPECT_EQ(Outcome(project.Gate("check --source code")), "fail: app::parse");

  project.Write("cpu.txt", "start;other 990\n");
  project.Do("accept --source cpu --force");
  EXPECT_HAS(Outcome(project.Gate()), "joins nothing");
}

}  // namespace
}  // namespace noworse::testing
