// `record`, `history` and `backtest` with the folder store.

#include "support/project.h"

namespace noworse::testing {
namespace {

class HistoryTest : public ::testing::Test {
 protected:
  // One commit and one record for each time. Returns the commits.
  std::vector<std::string> RecordTimes(const std::vector<double>& times) const {
    project_.Shell("git init -q -b main");
    std::vector<std::string> commits;
    for (const double time : times) {
      commits.push_back(project_.Shell("git commit -q --allow-empty -m next; git rev-parse HEAD"));
      Measure(time);
      project_.Do("record");
    }
    return commits;
  }
  void Measure(double time) const {
    project_.Write("out.txt", absl::StrFormat("BenchmarkWork-2 9 %g ns/op\n", time));
  }

  const Project project_{
      "sources: {bench: out.txt}\nrules: [{id: speed, source: bench, max_regression: 5%}]\n"};
};

TEST_F(HistoryTest, NamesTheCommitOfAStep) {
  const std::vector<std::string> commits =
      RecordTimes({100, 101, 99, 100, 100.5, 130, 131, 129, 130});
  const CliResult history = project_.Run("history");
  EXPECT_EQ(history.status, 0);
  EXPECT_HAS(history.out, commits[5].substr(0, 7));
  EXPECT_HAS(history.out, "+30.0%");

  Measure(131);
  EXPECT_EQ(Outcome(project_.Gate()), "pass");
  Measure(150);
  EXPECT_EQ(Outcome(project_.Gate()), "fail: Work");
}

// The labels of the points at which the gate's history of the benchmark has a step.
std::vector<std::string> StepsIn(const Report& report) {
  std::vector<std::string> labels;
  for (const HistoryPoint& point : report.findings.at(0).history) {
    if (point.step) labels.push_back(point.label);
  }
  return labels;
}

TEST_F(HistoryTest, AFindingOnAFlatSeriesHasNoStep) {
  RecordTimes({100, 101, 99, 100, 100.5, 100, 101, 99, 100, 100.5, 99.5, 100, 101});
  Measure(150);
  const Report report = project_.Gate();
  EXPECT_EQ(report.findings.at(0).history.size(), 13U);
  EXPECT_THAT(StepsIn(report), ::testing::IsEmpty());
}

TEST_F(HistoryTest, AFindingHasTheStepAtItsCommitHoweverOldItIs) {
  const std::vector<std::string> commits = RecordTimes(
      {100, 101, 99, 100, 130, 131, 129, 130, 130.5, 130, 131, 129, 130, 130.5, 129.5, 130});
  Measure(190);
  const std::vector<std::string> steps = StepsIn(project_.Gate());
  ASSERT_EQ(steps.size(), 1U);
  EXPECT_HAS(steps[0], commits[4].substr(0, 7));
}

TEST_F(HistoryTest, AnErrorReplacesTheFilesOfAnEarlierRun) {
  RecordTimes({100, 101});
  for (const std::string_view verb : {"history --report html=a", "backtest --report markdown=a"}) {
    project_.Do(verb);
    const CliResult result = project_.Run(Cat(verb, " --source absent"));
    EXPECT_EQ(result.status, 2);
    EXPECT_HAS(result.err, "absent");
    EXPECT_HAS(project_.Shell("cat a"), "could not judge");
    EXPECT_HAS(project_.Shell("cat a"), "absent");
  }
}

TEST_F(HistoryTest, PruneRemovesNothingWhenTheNewestRecordIsDamaged) {
  RecordTimes({100, 101, 99});
  project_.Shell("truncate -s 40 $(ls baselines/bench.history/* | tail -n 1)");
  EXPECT_EQ(project_.Run("prune --source bench --keep 1").status, 2);
  EXPECT_EQ(project_.Shell("ls baselines/bench.history | wc -l"), "3\n");
}

TEST_F(HistoryTest, WarnsOfADrift) {
  RecordTimes({100, 110, 121, 133, 146, 161, 177, 195});
  EXPECT_HAS(project_.Run("history").out, "went from 110 ns to 195 ns with no step");
}

TEST_F(HistoryTest, WarnsOfAJumpInTheNewestRecord) {
  RecordTimes({100, 101, 99, 100, 500});
  EXPECT_HAS(project_.Run("history --commit HEAD").out, "went from 100 ns to 500 ns with no step");
  EXPECT_EQ(project_.Run("history --commit HEAD~").out.find("no step:"), std::string::npos);
}

TEST_F(HistoryTest, BacktestCountsFailuresThatDidNotPersist) {
  const std::vector<std::string> commits =
      RecordTimes({100, 101, 99, 100, 100.5, 100, 118, 100, 99.5, 100, 150, 151, 150, 149});
  const std::string json = ReplaceAll(project_.Run("backtest --format json").out, " ", "");
  EXPECT_HAS(json, R"("failures":2,"false_alarms":1)");
  EXPECT_HAS(json, commits[6].substr(0, 10));
  EXPECT_HAS(json, R"("proposed_limit":"18%")");
}

TEST_F(HistoryTest, WithoutRecordsEachSaysWhatToDo) {
  for (const std::string_view verb : {"history", "backtest"}) {
    const CliResult result = project_.Run(verb);
    EXPECT_EQ(result.status, 2);
    EXPECT_HAS(result.err, "noworse record");
  }
}

TEST(HistoryOfCommitsTest, RanksALastingStepAboveALargerSpike) {
  const Project project("sources: {m: m.csv}\n");
  for (int record = 0; record < 10; ++record) {
    project.Write("m.csv", absl::StrFormat("name,size\nflat,7\nspike,%d\nstep,%d\nwide,%d\n",
                                           record == 4 ? 900 : 100, record < 6 ? 100 : 110,
                                           record == 1 || record == 2 ? 300 : 100));
    project.Do("record");
  }
  const std::string json = project.Run("history --all --format json").out;
  EXPECT_LT(json.find(R"("name": "step")"), json.find(R"("name": "spike")"));
  EXPECT_LT(json.find(R"("name": "spike")"), json.find(R"("name": "wide")"));
  EXPECT_LT(json.find(R"("name": "wide")"), json.find(R"("name": "flat")"));
  EXPECT_HAS(json, R"("name": "flat")");
}

TEST(HistoryOfCommitsTest, SaysWhatACommitMovedAndLeavesOutSmallSteps) {
  const Project project("sources: {m: m.csv}\n");
  project.Shell("git init -qb main; git remote add web git@example.invalid:o/r.git");
  for (const std::string_view sizes : {"a,1000\nb,1000", "a,1001\nb,2000", "", "a,1500\nb,2000"}) {
    project.Shell("git commit -q --allow-empty -m 'a subject'");
    if (sizes.empty()) continue;
    project.Write("m.csv", Cat("name,size\n", sizes, "\n"));
    project.Do("record");
  }
  EXPECT_TRUE(project.Run("history").out.starts_with("2 steps"));
  EXPECT_TRUE(project.Run("history --all").out.starts_with("3 steps"));
  const std::string moved = project.Run("history --commit HEAD~2").out;
  EXPECT_TRUE(Contains(moved, "moved 1 series") && Contains(moved, "+100%") &&
              Contains(moved, "a subject"))
      << moved;
  const std::string unrecorded = project.Run("history --commit HEAD~1").out;
  EXPECT_TRUE(Contains(unrecorded, "+49.9%") && Contains(unrecorded, "has no record"))
      << unrecorded;
  EXPECT_EQ(project.Run("history --commit HEAD~3").status, 2);
  EXPECT_TRUE(
      Contains(project.Run("history --format json").out, "https://example.invalid/o/r/commit/"));
}

}  // namespace
}  // namespace noworse::testing
