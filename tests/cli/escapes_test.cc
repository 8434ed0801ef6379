// Ways in which a regression could slip past its rule, or a verb could disagree with `check`.

#include "support/project.h"

namespace noworse::testing {
namespace {

// A project with one source, m.csv, whose baseline is accepted.
class Gated : public Project {
 public:
  Gated(std::string_view rule, std::string_view baseline, std::string_view source_keys = "")
      : Project(Cat("sources: {m: {files: m.csv", source_keys, "}}\nrules: [{", rule, "}]\n")) {
    Write("m.csv", baseline);
    Do("accept");
  }
  std::string OutcomeOf(std::string_view current, std::string_view line = "check") const {
    Write("m.csv", current);
    return Outcome(Gate(line));
  }
};

TEST(LostMetricTest, IsAnErrorWhateverElseIsWrong) {
  const std::string both = "name,lines,depth\nf,10,1\ng,20,2\nh,30,3\n";
  for (const char* rule : {"metric: depth, max_regression: 0", "max_regression: 0, exclude: h",
                           "metric: depth, max_regression: 0, on_removed: ignore"}) {
    const Gated project(rule, both);
    EXPECT_HAS(project.OutcomeOf("name,lines\nf,10\ng,20\nh,n/a\n"), "has no metric \"depth\"")
        << rule;
    EXPECT_EQ(project.OutcomeOf("name,lines,depth,more\nf,10,1,9\ng,20,2,9\nh,30,3,9\n"), "pass");
  }
}

TEST(NothingCheckedTest, IsNoPass) {
  Project project("sources: {a: a.csv, b: b.csv}\nrules: [{metric: sise, max: 10}]\n");
  project.Write("a.csv", "name,size\nf,99\n");
  EXPECT_HAS(Outcome(project.Gate("check --source a")), "nothing was checked");
  for (const char* keys : {"where: size > 100", "ignore_below: 100"}) {
    const Gated narrow(Cat("metric: size, max_regression: 0, ", keys), "name,size\nf,5\n");
    EXPECT_HAS(narrow.OutcomeOf("name,size\nf,6\n"), "nothing was checked");
  }
}

TEST(NothingCheckedTest, TheWarningOfARemovedBenchmarkIsNoCheck) {
  const Gated project("metric: time, max_regression: 5%, ignore_below: 1s",
                      "BenchmarkA-2 9 10 ns/op\nBenchmarkB-2 9 20 ns/op\n");
  EXPECT_HAS(project.OutcomeOf("BenchmarkA-2 9 10 ns/op\n"), "nothing was checked");
}

TEST(AddedLimitTest, InAnotherUnitLeavesTheOthersInForce) {
  const Gated project("metric: '*', max_regression: 5%, max: 1h", "name,time (ms),calls\nf,10,3\n");
  EXPECT_EQ(project.OutcomeOf("name,time (ms),calls\nf,10,30\n"), "fail: f");
}

TEST(AddedLimitTest, AFloorHoldsOnlyWhereItFits) {
  const std::string header = "name,time (ms),size (B)\n";
  for (const char* metric : {"'*'", "[time, size]"}) {
    const Gated project(Cat("metric: ", metric, ", max_regression: [10%, 5ms]"),
                        header + "f,10,100\ng,10,100\n");
    project.Write("old.csv", header + "f,10,100\ng,10,100\n");
    for (const char* line : {"check", "diff old.csv m.csv --max-regression 10%,5ms"})
      EXPECT_EQ(project.OutcomeOf(header + "f,14,100\ng,10,900\n", line), "fail: g") << line;
  }
  const Gated each("max_regression: [10%, 5ms, 50B]", header + "f,10,100\ng,10,100\n");
  EXPECT_EQ(each.OutcomeOf(header + "f,14,140\ng,10,160\n"), "fail: g");
}

TEST(AddedLimitTest, ARuleThatSelectsByUnitSaysWhatNothingGates) {
  const std::string table = "name,time (ms),size (B)\nf,10,100\n";
  const Gated alone("max_regression: [10%, 5ms]", table);
  EXPECT_HAS(Join(alone.Gate().warnings, ""), "no rule gates \"size\"");
  const Gated both("id: a, max_regression: [10%, 5ms]}, {id: b, max_regression: 1KiB", table);
  EXPECT_EQ(Join(both.Gate().warnings, ""), "");
}

TEST(LostMetricTest, OfAConditionIsAnError) {
  const Gated project("metric: depth, where: lines > 50, max: 15", "name,depth,lines\nf,1,60\n");
  for (const char* line : {"check", "check --partial"}) {
    EXPECT_HAS(project.OutcomeOf("name,depth,loc\nf,1,60\nn,99,900\n", line),
               "no longer has the metric \"lines\"");
  }
}

TEST(VanishedTest, AnotherSourceDoesNotStandIn) {
  for (const char* rules :
       {"rules: [{metric: self, match: f, max: 90%}]", "include: [{pack: profile, match: f}]"}) {
    const Project project(Cat("sources: {a: a.txt, b: b.txt}\n", rules, "\n"));
    for (const char* file : {"a.txt", "b.txt"}) project.Write(file, "m;f 101\nm;g 900\n");
    project.Do("accept");
    project.Write("a.txt", "m;other 701\nm;g 900\n");
    for (const char* line : {"check", "check --source a"})
      EXPECT_HAS(Outcome(project.Gate(line)), "in source \"a\", all that it matched is gone");
    EXPECT_EQ(Outcome(project.Gate("check --source b")), "pass");
  }
}

TEST(VanishedTest, OneOfSeveralNamesInATableIsWarnedOf) {
  const Gated project("match: [f, g], max: 15", "name,complexity\nf,10\ng,1\nh,2\n");
  EXPECT_EQ(project.OutcomeOf("name,complexity\nother,99\ng,1\nh,2\n"), "pass");
  EXPECT_HAS(Join(project.Gate().warnings, ""), "all that \"f\" matched is gone");
}

TEST(RenameTest, LeavesNeitherExcludeNorALenientOverride) {
  const std::string table = "name,complexity,lines,tokens\ntest_read_line,20,90,800\ng,1,2,3\n";
  for (const char* keys : {"exclude: 'test_*'", "overrides: [{match: 'test_*', max: 50}]"}) {
    const Gated project(Cat("metric: complexity, max: 10, ", keys), table);
    EXPECT_EQ(project.OutcomeOf(ReplaceAll(table, "_line,", "_lines,")), "pass");
    EXPECT_EQ(project.OutcomeOf(ReplaceAll(table, "test_", "")), "fail: read_line");
  }
}

TEST(RenameTest, ALikeNameWithOtherValuesIsAskedAbout) {
  const Gated project("max_regression: 0", "name,complexity,lines\nread_line,3,9\ng,1,2\nh,1,2\n");
  project.Write("m.csv", "name,complexity,lines\nread_lines,30,90\ng,1,2\nh,1,2\n");
  EXPECT_HAS(Join(project.Gate().warnings, ""), "was \"read_line\" renamed to \"read_lines\"?");
}

TEST(RenameTest, FilesPairWhateverTheirContentHash) {
  const Gated project("max_regression: 5%",
                      "file,size\napp.3f9a01bc.js,500\nchunk-B7KQ2MXD.js,10\nchunk-ZZ3A5TTR.js,90\n"
                      "main-Cx_9-bQa.css,70\nicons-outlined.svg,5\n");
  EXPECT_EQ(
      project.OutcomeOf("file,size\napp.77e0d2aa.js,501\nchunk-HH2LPW4C.js,90\n"
                        "chunk-QRSTUVWX.js,30\nmain-D0pL3k2s.css,140\nicons-coloured.svg,50\n"),
      "fail: chunk-QRSTUVWX.js main-D0pL3k2s.css");
}

TEST(RenameTest, TakesAPattern) {
  const Gated project("max_regression: 5%", "file,size\nlib-1.2.so,100\na,1\nb,1\n",
                      ", rename: {'lib-*.so': lib.so}");
  EXPECT_EQ(project.OutcomeOf("file,size\nlib-2.0.so,700\na,1\nb,1\n"), "fail: lib-2.0.so");
}

TEST(AggregateEscapesTest, APartialRunStillSeesWhatWasAdded) {
  const Gated project("aggregate: max, max: 20", "name,depth\na,3\nb,4\n");
  EXPECT_EQ(project.OutcomeOf("name,depth\na,3\nc,99\n", "check --partial"), "fail: max(*)");
}

TEST(AggregateEscapesTest, NewSeriesCountTowardsABoundAndNotTowardsAChange) {
  for (const char* keys :
       {"aggregate: mean", "aggregate: p95", "aggregate: geomean", "aggregate: mean, ratchet: true",
        "aggregate: mean, max_regression: 0"}) {
    const Gated project(Cat("max: 12, ", keys), "name,size\nf,10\ng,5\n");
    EXPECT_HAS(project.OutcomeOf("name,size\nf,10\ng,5\nn,500\n"), "fail: ") << keys;
    EXPECT_EQ(project.OutcomeOf("name,size\nf,10\ng,5\nn,11\n"), "pass") << keys;
  }
  const Gated only_new("aggregate: mean, where: size > 50, max: 60, ratchet: true",
                       "name,size\nf,10\n");
  EXPECT_HAS(only_new.OutcomeOf("name,size\nf,10\nn,500\n"), "fail: mean");
}

TEST(AggregateEscapesTest, ItsPartsAreHeldToOnRemoved) {
  const Gated project("aggregate: sum, max_regression: 5%, on_removed: fail",
                      "name,size\na,1\nb,1\nc,1\n");
  EXPECT_EQ(project.OutcomeOf("name,size\na,1\nb,2\n"), "fail: c");
}

TEST(AggregateEscapesTest, AGeomeanDoesNotDropALossThatReachesZero) {
  const Gated rate("aggregate: geomean, better: higher, max_regression: 5%",
                   "name,score\na,9\nb,9\n");
  EXPECT_HAS(rate.OutcomeOf("name,score\na,0\nb,9\n"), "a geomean cannot take a zero");
  const Gated cost("aggregate: geomean, max_regression: 5%", "name,size\na,0\nb,9\nc,9\n");
  EXPECT_HAS(cost.OutcomeOf("name,size\na,7\nb,9\nc,9\n"), "a geomean cannot take a zero");
  EXPECT_EQ(cost.OutcomeOf("name,size\na,0\nb,0\nc,9\n"), "pass");
}

TEST(SlackTest, LetsOnlyWhatIsPastTheBoundGrowALittle) {
  const Gated project("max: 15, ratchet: true, slack: 2, overrides: [{match: tight, slack: 0}]",
                      "name,complexity\nold,20\nedge,15\ntight,20\n");
  EXPECT_EQ(project.OutcomeOf("name,complexity\nold,22\nedge,15\ntight,20\n"), "pass");
  EXPECT_EQ(project.OutcomeOf("name,complexity\nold,23\nedge,16\ntight,21\n"),
            "fail: edge old tight");
  project.Write("noworse.yaml", "sources: {m: m.csv}\nrules: [{max: 15, slack: 2}]\n");
  EXPECT_HAS(Outcome(project.Gate()), "has slack but no ratchet");
}

TEST(AcceptAgreesTest, ImprovedTakesTheRulesDirection) {
  for (const char* rule : {"metric: grade, better: higher, max_regression: 5%",
                           "metric: grade, min: 500, ratchet: true"}) {
    const Gated project(rule, "name,grade\na,100\nb,100\n");
    project.Write("m.csv", "name,grade\na,10\nb,200\n");
    project.Do("accept --improved");
    EXPECT_EQ(Outcome(project.Gate()), "fail: a") << rule;
    EXPECT_EQ(project.OutcomeOf("name,grade\na,100\nb,100\n"), "fail: b") << rule;
  }
}

TEST(AcceptAgreesTest, TakesWhatOnRemovedLetsPass) {
  const Gated project("max_regression: 0, on_removed: ignore", "name,todo\na,1\nb,2\nc,3\n");
  EXPECT_EQ(project.OutcomeOf("name,todo\na,1\n"), "pass");
  project.Do("accept");
}

TEST(TagTest, ATopicBranchCannotTagItselfWithNoBaseGiven) {
  const Gated project("against: {tag: 'v*'}, max_regression: 5%", "name,size\na,100\n");
  project.Shell(
      "git init -q -b main; git add -A; git commit -qm one; git tag v1; git switch -qc topic");
  project.Write("m.csv", "name,size\na,200\n");
  project.Do("accept");
  project.Shell("git commit -qam two; git tag v2");
  EXPECT_EQ(Outcome(project.Gate()), "fail: a");
}

class RecordedTest : public ::testing::Test {
 protected:
  void Record(std::string_view rule, const std::vector<std::string>& files) const {
    project.Write("noworse.yaml", Cat("sources: {m: m.out}\nrules: [{", rule, "}]\n"));
    for (const std::string& file : files) {
      project.Write("m.out", file);
      project.Do("record");
    }
  }
  std::string Backtest() const {
    return ReplaceAll(project.Run("backtest --format json").out, " ", "");
  }

  const Project project;
};

TEST_F(RecordedTest, AFileThatWasCutOffIsNotRecorded) {
  Record("max_regression: 0", {"name,size\na,1\nb,1\nc,1\nd,1\n"});
  project.Write("m.out", "name,size\na,1\n");
  EXPECT_HAS(project.Run("record").err, "pass --force");
  project.Write("m.out", "name,size\na,1\nb,1\nc,1\nd,5\n");
  EXPECT_EQ(Outcome(project.Gate()), "fail: d");
}

TEST_F(RecordedTest, ARowThatWasDeletedStaysDeleted) {
  Record("aggregate: sum, max_regression: 0",
         {"name,size\na,1\nb,1\nc,90\n", "name,size\na,1\nb,1\n"});
  project.Write("m.out", "name,size\na,1\nb,1\nc,90\n");
  EXPECT_EQ(Outcome(project.Gate()), "fail: sum(*)");
}

TEST_F(RecordedTest, SlackDoesNotAddUp) {
  const auto of = [](int value) { return absl::StrFormat("name,complexity\nf,%d\n", value); };
  const auto gate = [&](int value) {
    project.Write("m.out", of(value));
    return project.Gate();
  };
  const std::string_view rule = "metric: complexity, max: 15, ratchet: true, slack: 2";
  Record(rule, {of(16), of(17)});
  EXPECT_EQ(Outcome(gate(18)), "pass");
  Record(rule, std::vector(35, of(18)));
  EXPECT_EQ(Outcome(gate(18)), "pass");
  EXPECT_EQ(FindingFor("f", gate(19)).baseline, 16);
  EXPECT_EQ(Outcome(gate(19)), "fail: f");
  Record(rule, {of(25)});
  EXPECT_EQ(Outcome(gate(25)), "pass");
}

TEST_F(RecordedTest, AnExactRegressionThatWasRevertedIsNoFalseAlarm) {
  const std::string usual = "name,size\nf,100\n";
  Record("max_regression: 1%", {usual, usual, "name,size\nf,120\n", usual, usual, usual});
  EXPECT_HAS(Backtest(), R"("failures":1,"false_alarms":0)");
}

TEST_F(RecordedTest, BacktestTakesTheAcceptedFileOfEachRecordsCommit) {
  Record("max_regression: 5%", {});
  project.Shell("git init -q -b main");
  for (const auto& [size, accepts] :
       {std::pair(100, true), {200, false}, {200, false}, {50, true}, {50, false}}) {
    project.Write("m.out", absl::StrFormat("name,size\nf,%d\n", size));
    if (accepts) project.Do("accept");
    project.Shell("git add -A; git commit -q --allow-empty -m next");
    project.Do("record");
  }
  EXPECT_HAS(Backtest(), R"("failures":2,"false_alarms":0)");
}

TEST_F(RecordedTest, BacktestOutsideGitTakesTheAcceptedFile) {
  Record("max_regression: 5%", {"name,size\nf,200\n", "name,size\nf,201\n"});
  project.Write("m.out", "name,size\nf,100\n");
  project.Do("accept");
  EXPECT_HAS(Backtest(), R"("failures":2,"false_alarms":0)");
}

TEST_F(RecordedTest, TheProposedLimitRaisesNoFalseAlarm) {
  const std::string usual = "m;a 5003\nm;b 5009\n";
  Record("metric: self, max_regression: 10%",
         {usual, usual, usual + "m;c 1001\n", usual, usual, usual});
  EXPECT_HAS(Backtest(), R"("false_alarms":1)");
  EXPECT_HAS(Backtest(), R"("proposed_limit":"9.1pt")");
  Record("metric: self, max_regression: 9.1pt", {});
  EXPECT_HAS(Backtest(), R"("false_alarms":0)");
}

TEST_F(RecordedTest, BacktestTakesAnOverrideThatWarnsAsItTakesARuleThatDoes) {
  Record("max_regression: 5%, overrides: [{match: f, severity: warn}]",
         {"name,size\nf,100\n", "name,size\nf,120\n"});
  EXPECT_HAS(Backtest(), R"("failures":1)");
}

}  // namespace
}  // namespace noworse::testing
