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

}  // namespace
}  // namespace noworse::testing
