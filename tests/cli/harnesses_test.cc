// Sources with `measure`. The harnesses are scripts that print made-up times.

#include "support/project.h"

namespace noworse::testing {
namespace {

// Each line of the file `times` has a name, a wall time, a CPU time, and perhaps another time for a
// run of its own length. It logs what it is asked to run. With the file `alone` it fails when it
// shares a core.
constexpr std::string_view kFakeGbench = R"sh(
for flag; do case $flag in
  --benchmark_list_tests=*) echo starting >&2; while read -r name _; do echo "$name"; done < times; exit ;;
  --benchmark_filter=*) wanted=${flag#*=} ;;
  --benchmark_min_time=*) is_brief=yes ;;
  --benchmark_out=*) out=${flag#*=} ;;
esac; done
if [ -e alone ] && [ "$(nproc)" = 1 ]; then exit 1; fi
while read -r name wall cpu own; do
  [ "^$name\$" = "$wanted" ] || continue
  echo "$name" >> ran
  [ "$wall" != hang ] || sleep 600
  [ -z "$own" ] || [ "$is_brief" ] || { wall=$own; cpu=$own; }
  [ "$wall" = "$cpu" ] || sleep 0.02
  printf '{"benchmarks": [{"name": "%s", "iterations": 1e9, "real_time": %s, "cpu_time": %s}]}' \
    "$name" "$wall" "$cpu" > "$out"
done < times
)sh";

class FakeHarnessTest : public ::testing::Test {
 protected:
  FakeHarnessTest() {
    WriteRules("");
    project_.Write("bench.sh", kFakeGbench);
    project_.Write("times", "a 100 100\nb 200 200\n");
    project_.Shell("git init -q -b main; git add .; git commit -qm base");
  }

  void WriteRules(std::string_view keys) const {
    project_.Write(
        "noworse.yaml",
        Cat("sources: {s: {measure: {command: sh bench.sh, harness: gbench, instruments: time}}}\n"
            "rules: [{id: speed, metric: time, max_regression: 5%",
            keys, "}]\n"));
  }
  Report With(std::string_view times, std::string_view line = "run --base main") const {
    project_.Write("times", times);
    project_.Write("ran", "");
    return project_.Gate(line);
  }
  size_t RunsOf(char name) const {
    return std::ranges::count(Contents(project_.Path("ran")), name);
  }

  const Project project_;
};

TEST_F(FakeHarnessTest, AGlobMeasuresEachProgramThatItMatches) {
  const auto measure = [&](std::string_view what) {
    project_.Write("noworse.yaml", Cat("sources: {s: {measure: ", what,
                                       "}}\nrules: [{metric: time, max_regression: 5%}]\n"));
  };
  measure("{command: 'nice ./*/run | cat', harness: gbench, instruments: time}");
  project_.Shell(
      R"(for each in one two; do mkdir $each; cp times $each; printf '#!/bin/sh\ncd %s; . ../bench.sh' $each > $each/run; done;)"
      "chmod +x */run; git add .; git commit -qm programs; printf 'a 100 100\nb 300 300\n' > "
      "two/times");
  EXPECT_EQ(Outcome(project_.Gate("run --base main")), "fail: two/run.b");
  measure("./*/run");
  EXPECT_HAS(project_.Run("measure").err, "matches several programs");
}

TEST_F(FakeHarnessTest, MeasuringWhatNothingMatchesSaysSo) {
  EXPECT_HAS(project_.Run("measure --match c").err,
             "--match: no benchmark of source \"s\" matches");
}

TEST_F(FakeHarnessTest, SpendsPairsOnlyOnWhatIsUnsettled) {
  const Report report = With("a 100 100\nb 210.4 210.4\n");
  EXPECT_EQ(Outcome(report), "fail: b");
  EXPECT_LT(RunsOf('a'), RunsOf('b') / 2);
  const Interval interval = FindingFor("b", report).interval.value_or(Interval());
  EXPECT_GT(interval.low, 5);
  EXPECT_LT(interval.high, 5.4);
  EXPECT_HAS(Join(report.notes, "\n"), "a, b: both sides ran at once on one core");
}

TEST_F(FakeHarnessTest, AnAddedWaitIsMeasuredInTurnsAndFails) {
  const Report report = With("a 100 100\nb 90000 200\n");
  EXPECT_EQ(Outcome(report), "fail: b");
  EXPECT_HAS(Join(report.notes, "\n"),
             "b: the sides ran in turns, which is less precise, since a side waits");
}

TEST_F(FakeHarnessTest, ProgramsThatCollideTakeTurns) {
  if (project_.Shell("nproc") == "1\n") GTEST_SKIP() << "it takes two cores";
  project_.Write("alone", "");
  const Report report = With("a 150 150\nb 200 200\n");
  EXPECT_EQ(Outcome(report), "fail: a");
  EXPECT_HAS(Join(report.notes, "\n"), "failed beside the other");
}

TEST_F(FakeHarnessTest, ABenchmarkWithNoResultIsAnErrorUnlessItIsLeftOut) {
  EXPECT_HAS(Outcome(With("a 100 100\nb\n")), "error: ");
  EXPECT_EQ(Outcome(With("a 100 100\nb\n", "run --base main --match a")), "pass");
  EXPECT_EQ(RunsOf('b'), 0U);
}

TEST_F(FakeHarnessTest, ABenchmarkThatHangsIsAnErrorWhicheverSideRunsFirst) {
  for (int i = 0; i < 4; ++i)
    EXPECT_HAS(Outcome(With("a 100 100\nb hang\n", "run --base main --budget 0.5s")),
               "within the budget");
}

TEST_F(FakeHarnessTest, ACostThatOnlyALongRunShowsIsKept) {
  const Report report = With("a 100 100\nb 200 200 240\n");
  EXPECT_EQ(Outcome(report), "fail: b");
  EXPECT_HAS(Join(report.notes, "\n"), "b: brief samples differed");
  project_.Do("measure");
  EXPECT_HAS(Contents(project_.Path(".noworse/s.json")),
             R"("time":[240.0,240.0,240.0,240.0,240.0])");
}

TEST_F(FakeHarnessTest, ASpentBudgetKeepsItsFindingsAndIsNoPass) {
  project_.Write("times", "a 100 100\nb 200 200\nc 1 1\n");
  project_.Shell("git commit -qam more");
  const Report report = With("a 900 900\nb hang\nc hang\n", "run --base main --budget 3s");
  EXPECT_HAS(Outcome(report), "1 of 3 benchmarks had a first look");
  EXPECT_EQ(FindingFor("a", report).change, Change::kRegressed);
}

TEST_F(FakeHarnessTest, MatchHidesNoRemoval) {
  WriteRules(", on_removed: fail");
  EXPECT_EQ(Outcome(With("a 100 100\n", "run --base main --match *")), "fail: b");
}

TEST_F(FakeHarnessTest, ShardsShareTheSuiteAndAMissingOneIsNoticed) {
  WriteRules(", match: b");
  project_.Write("times", "a 100 100\nb 400 400\n");
  EXPECT_EQ(project_.Run("run --base main --shard 1/2 --report json=1.json").status, 0);
  EXPECT_EQ(RunsOf('b'), 0U);
  EXPECT_EQ(project_.Run("run --base main --shard 2/2 --report json=2.json").status, 1);
  const Report merged = project_.Gate("report 1.json 2.json");
  EXPECT_EQ(Outcome(merged), "fail: b");
  EXPECT_EQ(merged.sources.size(), 1U);
  EXPECT_HAS(Outcome(project_.Gate("report 1.json")), "shard 2/2 is missing");
  project_.Shell("git switch -qc later; git commit -q --allow-empty -m later");
  project_.Do("run --base main --shard 1/2 --report json=1.json");
  EXPECT_HAS(Outcome(project_.Gate("report 1.json 2.json")), "shards are of different commits");
  WriteRules(", match: misspelt");
  EXPECT_HAS(Outcome(project_.Gate("run --base main --shard 1/2")), "selects nothing");
  EXPECT_HAS(Outcome(project_.Gate("run --base main --shard 0/2")), "counted from 1");
}

TEST_F(FakeHarnessTest, AMeasuredShardIsCheckedButNotRecorded) {
  project_.Do("accept --measure");
  project_.Write("times", "a 100 100\nb 400 400\n");
  project_.Do("measure --shard 2/2");
  const Report report = project_.Gate();
  EXPECT_EQ(Outcome(report), "fail: b");
  EXPECT_EQ(report.shard, "2/2");
  EXPECT_HAS(project_.Run("record").err, "was measured with --shard");
}

// Both ways to judge a shard: in pairs with the base, and against a stored baseline.
class ShardsTest : public FakeHarnessTest, public ::testing::WithParamInterface<bool> {
 protected:
  ShardsTest() {
    project_.Write("times", "a 1 1\nb 2 2\nc 3 3\nd 4 4\ne 5 5\n");
    project_.Shell("git commit -qam five");
    if (is_stored()) project_.Do("accept --measure");
  }

  static bool is_stored() { return GetParam(); }

  void Judge(int number, int count, std::string_view flags = "") const {
    const std::string shard = absl::StrFormat(" --shard %d/%d%s", number, count, flags);
    const std::string report = absl::StrFormat(" --report json=out/%d.json", number);
    if (is_stored()) project_.Do(Cat("measure", shard));
    project_.Run(is_stored() ? Cat("check", report) : Cat("run --base main", shard, report));
  }
  std::string Merged() const { return Outcome(project_.Gate("report out")); }
  std::string InShards(std::string_view times, int count) const {
    project_.Write("times", times);
    project_.Shell("rm -rf out; mkdir out");
    for (int number = 1; number <= count; ++number) Judge(number, count);
    return Merged();
  }
};

TEST_P(ShardsTest, TheOrderOfTheListDoesNotMatter) {
  project_.Shell("git rm -q --cached times; echo times > .git/info/exclude");
  EXPECT_EQ(InShards("a 1 1\nb 2 2\nc 3 3\nd 8 8\ne 5 5\n", 2), "fail: d");
  project_.Write("times", "d 8 8\na 1 1\nb 2 2\nc 3 3\ne 5 5\n");
  Judge(2, 2);
  EXPECT_EQ(Merged(), "fail: d");
}

TEST_P(ShardsTest, ARemovalIsJudgedAsInTheWholeSuite) {
  EXPECT_EQ(InShards("a 1 1\nb 2 2\nc 3 3\nx 4 4\ny 5 5\n", 5), "pass");
  EXPECT_HAS(InShards("a 1 1\nb 2 2\n", 2), "6 of the baseline's 10 series are gone");
  WriteRules(", on_removed: fail");
  EXPECT_EQ(InShards("a 1 1\nb 2 2\nc 3 3\ne 5 5\n", 2), "fail: d");
  WriteRules(", match: d, on_removed: fail");
  EXPECT_EQ(InShards("a 1 1\nb 2 2\nc 3 3\ne 5 5\n", 2), "fail: d");
}

TEST_P(ShardsTest, BothNamesOfARenameAreInOneShard) {
  project_.Shell("sed -i 's/{measure:/{rename: {b: z}, metrics: time, measure:/' noworse.yaml");
  EXPECT_EQ(InShards("a 1 1\nc 3 3\nd 4 4\ne 5 5\nz 4 4\n", 3), "fail: z");
}

TEST_P(ShardsTest, ShardsOfOtherBenchmarksOrEditsAreNoSet) {
  EXPECT_EQ(InShards("a 1 1\nb 2 2\nc 3 3\nd 4 4\ne 5 5\n", 2), "pass");
  Judge(1, 2, " --match a --match b --match c");
  EXPECT_HAS(Merged(), "--match");
  Judge(1, 2);
  project_.Write("times", "a 9 9\nb 2 2\nc 3 3\nd 4 4\ne 5 5\n");
  Judge(2, 2);
  EXPECT_HAS(Merged(), "uncommitted edits");
}

TEST_P(ShardsTest, ARuleMustFindItsMetricInSomeShard) {
  const auto with = [&](std::string_view rule) {
    WriteRules(Cat("}, {id: more, max: 9, ", rule));
    return InShards("a 1 1\nb 2 2,\"rows\":10\nc 3 3\nd 4 4\ne 5 5\n", 2);
  };
  EXPECT_EQ(with("metric: rows"), "fail: b");
  EXPECT_HAS(with("metric: rowz, match: '*'"), "it selects nothing in any shard");
  EXPECT_HAS(with("metric: [rows, rowz]"), "no shard has the metric \"rowz\"");
}

TEST_P(ShardsTest, SomeShardMustCheckSomething) {
  WriteRules(", where: time > 4.5ns");
  EXPECT_EQ(InShards("a 1 1\nb 2 2\nc 3 3\nd 4 4\ne 5 5\n", 2), "pass");
  WriteRules(", where: time > 1s");
  EXPECT_HAS(InShards("a 1 1\nb 2 2\nc 3 3\nd 4 4\ne 5 5\n", 2), "nothing was checked");
}

TEST_P(ShardsTest, AnErrorNamesTheFileOfItsShard) {
  EXPECT_HAS(InShards("a 1 1\nb\nc 3 3\nd 4 4\ne 5 5\n", 2), "out/2.json: ");
}

INSTANTIATE_TEST_SUITE_P(Stored, ShardsTest, ::testing::Bool());

TEST_F(FakeHarnessTest, AFailedSetupLeavesNoOldResults) {
  project_.Do("measure");
  project_.Do("accept");
  project_.Write("noworse.yaml",
                 "sources: {s: {setup: exit 1, measure: {command: sh bench.sh, harness: gbench}}}\n"
                 "rules: [{id: speed, metric: time, max_regression: 5%}]\n");
  EXPECT_EQ(RunCli({"measure"}, project_.root()).status, 2);
  EXPECT_HAS(Outcome(project_.Gate()), "did not finish");
}

TEST_F(FakeHarnessTest, APartNeverStandsForTheWhole) {
  project_.Do("accept --measure");
  project_.Write("times", "a 50 50\nb 200 200\n");
  project_.Do("measure --match a");
  EXPECT_HAS(Outcome(project_.Gate()), "was measured with --match");
  EXPECT_EQ(Outcome(project_.Gate("check --partial")), "pass");
  EXPECT_HAS(project_.Run("record").err, "was measured with --match");
  project_.Do("accept");
  project_.Write("times", "a 100 100\nb 400 400\n");
  project_.Do("measure");
  EXPECT_EQ(Outcome(project_.Gate()), "fail: a b");
}

TEST_F(FakeHarnessTest, CheckMeasuresAndSettlesInOneStep) {
  project_.Write("times", "a 50 50\nb 100 100\n");
  project_.Do("accept --measure");
  project_.Shell(
      "git checkout -q times; rm ran; git add .; git commit -qm baseline; git switch -qc topic");
  // Both have doubled since the baseline, but only one of them since the base.
  EXPECT_EQ(Outcome(With("a 100 100\nb 220 220\n", "check --measure")), "fail: b");
}

TEST_F(FakeHarnessTest, SeesAddedAndRemovedBenchmarksAndAggregates) {
  WriteRules(", on_removed: fail, max: 500ns");
  EXPECT_EQ(Outcome(With("a 100 100\nc 900 900\n")), "fail: b c");
  WriteRules(", aggregate: geomean");
  EXPECT_EQ(Outcome(With("a 100 100\nb 300 300\n")), "fail: geomean(*)");
  EXPECT_EQ(Outcome(With("a 90 90\nb 220 220\n")), "pass");
}

TEST_F(FakeHarnessTest, MeasureWritesFilesThatCanBeStoredAndSettled) {
  EXPECT_HAS(Outcome(project_.Gate()), "run `noworse measure` first");
  project_.Do("measure");
  project_.Do("accept");
  project_.Shell("rm ran; git add .; git commit -qm baseline");
  EXPECT_EQ(project_.Shell("git ls-files .noworse"), "");
  project_.Write("times", "a 100 100\nb 400 400\n");
  project_.Do("measure");
  EXPECT_EQ(Outcome(project_.Gate()), "fail: b");
  // The machine was only busy.
  EXPECT_EQ(Outcome(With("a 100 100\nb 200 200\n", "check --settle --base main --assume-fresh")),
            "pass");
  EXPECT_EQ(RunsOf('a'), 0U);
  const Report settled =
      With("a 100 100\nb 220 220\n", "check --settle --base main --assume-fresh");
  EXPECT_EQ(Outcome(settled), "fail: b");
  EXPECT_NEAR(FindingFor("b", settled).change_percent.value_or(0), 10, 1e-6);
}

TEST(GoHarnessTest, RunsOneSubBenchmarkAtATime) {
  const Project project;
  const auto fake = [&](std::string_view name, std::string_view time) {
    project.Write(name, Cat(R"sh(case "$*" in
      *-test.bench=.*) printf 'pkg: x\nBenchmarkSort/n+1 \t1\t9 ns/op\nPASS\n' ;;
      *'-test.bench=^BenchmarkSort$/^n\+1$ '*) printf 'BenchmarkSort/n+1-2 \tlog\n 50\t)sh",
                            time, " ns/op\\n' ;;\nesac\n"));
  };
  fake("old", "100");
  fake("new", "200");
  const CliResult result = RunCli({"run", "sh old", "sh new", "--harness=go", "--in-turns",
                                   "--instrument=time", "--metric=time", "--max-regression=5%"},
                                  project.root());
  EXPECT_EQ(result.status, 1) << result.out << result.err;
  EXPECT_HAS(result.out, "Sort/n+1");
  EXPECT_HAS(result.out, "+100.0%");
}

TEST(PlainCommandTest, PrepareRunsBeforeEachStartAndNothingMayBeLeftRunning) {
  const auto measure = [](std::string_view keys) {
    return Project(Cat("sources: {s: {measure: {", keys, "}}}\nrules: [{max_regression: 5%}]\n"))
        .Run("measure");
  };
  EXPECT_EQ(measure("command: mkdir once").status, 2);
  EXPECT_EQ(measure("command: mkdir once, prepare: rm -rf once").status, 0);
  EXPECT_HAS(measure("command: 'true', prepare: exit 3").err, "`prepare` exited with status 3");
  EXPECT_HAS(measure("command: 'sleep 600 &'").err, "left work running");
}

TEST(PlainCommandTest, AFailureThatThePipeHidesIsNotTimedAsAFastRun) {
  const auto measure = [](std::string_view line) {
    return Project(Cat("sources: {s: {measure: '", line, "'}}\nrules: [{max_regression: 5%}]\n"))
        .Run("measure --instrument time");
  };
  EXPECT_HAS(measure("(exit 3) | cat").err, "exited with status 3");
  EXPECT_HAS(measure("absent/go test -bench . | cat").err, "exited with status 127");
  EXPECT_HAS(measure("absent/program || true").err, "exited with status 127");
  EXPECT_EQ(measure("(exit 3) | cat || true").status, 0);
  EXPECT_EQ(measure("yes | head -1 | grep n | cat").status, 0);
}

TEST(PlainCommandTest, ItsPeakMemoryIsNotNoworses) {
  const std::vector<char> ballast(size_t{128} << 20, 1);
  const Project project(
      "sources: {s: {measure: 'true'}}\nrules: [{metric: peak_memory, max: 32MiB}]\n");
  EXPECT_EQ(Outcome(project.Gate("check --measure")), "pass");
  EXPECT_EQ(ballast.back(), 1);
}

TEST(PlainCommandTest, ResultsThatItPrintsAreJudgedAndNotItsLength) {
  const Project project(
      "sources: {s: {measure: cat log}}\nrules: [{metric: time, max_regression: 10%}]\n");
  project.Write("log", "test parse ... bench:         100 ns/iter (+/- 1)\n");
  project.Shell("git init -qb main; git add .; git commit -qm base; sed -i s/100/150/ log");
  const Report report = project.Gate("run --base main");
  EXPECT_EQ(Outcome(report), "fail: parse");
  EXPECT_HAS(Join(report.notes, ""), "the program times itself");
  project.Write("log", "  name  hz  min  max\n  sort  1  2  3\n");
  EXPECT_HAS(Outcome(project.Gate("run --base main")), "Vitest's console output");
}

TEST(StoredCountsTest, ThoseOfAnotherCpuBlameNobodyAndFewerAreNotFaster) {
  const Project project("sources: {s: s.json}\nrules: [{max_regression: 1%}]\n");
  const auto write = [&](std::string_view cpu, std::string_view count) {
    project.Write("s.json",
                  Cat(R"({"noworse_measured":1,"cpu":")", cpu,
                      R"(","benchmarks":[{"name":"a","instructions":[)", count, "]}]}\n"));
  };
  write("one", "1000");
  project.Do("accept");
  write("other", "1130");
  EXPECT_HAS(Outcome(project.Gate()), "from another CPU model");
  write("one", "1130");
  EXPECT_EQ(Outcome(project.Gate()), "fail: a");
  write("one", "860");
  EXPECT_EQ(FindingFor("a", project.Gate("check --all")).change, Change::kChanged);
}

TEST(TwoProgramsTest, ACommandThatFailsIsAnError) {
  const Project project;
  EXPECT_HAS(Outcome(project.Gate("run true false")), "exited with status 1");
  EXPECT_HAS(Outcome(project.Gate("run false true")), "\"false\" could not be measured");
  EXPECT_HAS(Outcome(project.Gate("run true")), "takes two commands");
}

// The benchmark prints the time that the file `cost` has.
class PrintedCostTest : public ::testing::Test {
 protected:
  void Start(std::string_view limit) const {
    project_.Write("noworse.yaml", Cat("sources: {s: {measure: sh bench.sh}}\n",
                                       "rules: [{metric: time, max_regression: ", limit, "}]\n"));
    project_.Write("bench.sh", "echo BenchmarkA 1000 $(cat cost) ns/op\n");
    project_.Shell("echo 100 > cost; git init -qb main; git add .; git commit -qm base");
  }

  const Project project_;
};

TEST_F(PrintedCostTest, ABaselineFromASlowDayHidesNothingUnderATightLimit) {
  Start("3%");
  project_.Shell("echo 109 > cost");
  project_.Do("accept --measure");
  project_.Shell("git switch -qc topic; echo 107 > cost");
  EXPECT_EQ(Outcome(project_.Gate("check --measure")), "fail: A");
}

TEST_F(PrintedCostTest, ACommitOnTheDefaultBranchIsPairedWithThatOfTheBaseline) {
  Start("3%");
  project_.Shell("echo 109 > cost");
  project_.Do("accept --measure");
  project_.Shell(
      "echo 100 > cost; git add .; git commit -qm gate; echo 107 > cost; git commit -qam slow");
  EXPECT_EQ(Outcome(project_.Gate("check --measure")), "fail: A");
}

TEST_F(PrintedCostTest, MaxRegressionStandsInForTheRules) {
  Start("50%");
  project_.Shell("echo 120 > cost");
  EXPECT_EQ(Outcome(project_.Gate("run --base main --max-regression 5%")), "fail: A");
  project_.Shell("echo 170 > cost");
  EXPECT_EQ(Outcome(project_.Gate("run --base main --max-regression 90%")), "pass");
}

}  // namespace
}  // namespace noworse::testing
