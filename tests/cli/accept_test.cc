// `check` and `accept` with the folder store.

#include <random>

#include "support/project.h"

namespace noworse::testing {
namespace {

class AcceptTest : public ::testing::Test {
 protected:
  AcceptTest() {
    Measure("a,10 b,10 c,10 d,10");
    project_.Do("accept");
  }

  void Measure(std::string_view rows) const {
    project_.Write("code.csv", Cat("name,complexity\n", ReplaceAll(rows, " ", "\n"), "\n"));
  }
  std::string Stored() const { return Contents(project_.Path("baselines/code.txt")); }
  std::string Check(std::string_view rows, std::string_view line = "check") const {
    Measure(rows);
    return Outcome(project_.Gate(line));
  }

  const Project project_{
      "sources: {code: code.csv}\nrules: [{id: r, source: code, max_regression: 0}]\n"};
};

TEST_F(AcceptTest, MakesAFailurePass) {
  EXPECT_EQ(Outcome(project_.Gate()), "pass");
  EXPECT_EQ(Check("a,11 b,10 c,10 d,10"), "fail: a");
  EXPECT_HAS(Join(project_.Gate().next_steps, "\n"), "`noworse accept`");
  project_.Do("accept");
  EXPECT_EQ(Outcome(project_.Gate()), "pass");
}

TEST_F(AcceptTest, SaysWhatFailuresItLetsIn) {
  Measure("a,11 b,12 c,9 d,10");
  const std::string said = project_.Run("accept").out;
  EXPECT_HAS(said, R"(takes 2 values past a limit, such as "a")");
  EXPECT_FALSE(Contains(project_.Run("accept").out, "past a limit"));

  project_.Write("noworse.yaml",
                 "sources: {code: code.csv}\n"
                 "rules: [{id: all, metric: complexity, aggregate: sum, max_regression: 0}]\n");
  Measure("a,11 b,12 c,9 d,11");
  EXPECT_HAS(project_.Run("accept").out, R"x(such as "sum(*)" under rule all)x");
}

TEST_F(AcceptTest, SparesALaterFormatWhateverFollowsItsNumber) {
  for (const std::string_view later : {"noworse baseline 3.1\n", "noworse baseline 4 zstd\n"}) {
    project_.Write("baselines/code.txt", later);
    EXPECT_HAS(project_.Run("accept").err, "upgrade noworse");
    EXPECT_EQ(Stored(), later);
  }
}

TEST_F(AcceptTest, MatchTakesOnlyThoseNames) {
  Measure("a,11 b,11 c,10 d,10");
  project_.Do("accept --match a");
  EXPECT_EQ(Outcome(project_.Gate()), "fail: b");
  EXPECT_EQ(project_.Run("accept --match nobody").status, 2);
}

TEST_F(AcceptTest, ImprovedTakesOnlyGains) {
  Measure("a,5 b,11 c,10 d,10");
  project_.Do("accept --improved");
  EXPECT_EQ(Check("a,6 b,11 c,10 d,10"), "fail: a b");
}

TEST_F(AcceptTest, ImprovedGoesByTheDirectionOfAnAggregate) {
  project_.Write(
      "noworse.yaml",
      "sources: {code: code.csv}\n"
      "rules: [{metric: complexity, aggregate: sum, better: higher, max_regression: 0}]\n");
  Measure("a,5 b,10 c,10 d,10");
  project_.Do("accept --improved");
  EXPECT_EQ(Outcome(project_.Gate()), "fail: sum(*)");
}

TEST(AcceptProfileTest, ImprovedKeepsOneThatGotWorseUnderACaller) {
  const Project project(
      "sources: {cpu: cpu.txt}\nrules: [{match: copy, metric: self, under: get, max_regression: "
      "2pt}]\n");
  project.Write("cpu.txt", "m;get;copy 5000\nm;put;copy 30000\nm;a 30000\nm;b 30000\n");
  project.Do("accept");
  project.Write("cpu.txt", "m;get;copy 15000\nm;put;copy 5000\nm;a 30000\nm;b 30000\n");
  project.Do("accept --improved");
  EXPECT_EQ(Outcome(project.Gate()), "fail: copy");
}

TEST_F(AcceptTest, PartialKeepsWhatWasNotMeasured) {
  EXPECT_HAS(Check("a,12"), "--partial");
  EXPECT_EQ(Check("a,12", "check --partial"), "fail: a");
  project_.Do("accept --partial");
  EXPECT_EQ(Check("a,12 b,11 c,10 d,10"), "fail: b");
}

TEST_F(AcceptTest, BadInputIsAnErrorAndChangesNoBaseline) {
  const std::string before = Stored();
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", "code.csv:1: the file is empty"},
      {"name,complexity\na,10\nb,10\nc,10\nd\n", "code.csv:5"},
      {"name,complexity\na,10\nb,nan\nc,10\nd,10\n", "code.csv:3"},
      {"name,complexity\na,10\nb,10\nc,high\nd,10\n", "code.csv:4"},
      {"name,complexity\nw,1\nx,2\ny,3\nz,4\n", "another program"},
      {"name,lines\na,10\nb,10\nc,10\nd,10\n", "another program"},
      {"make: *** [all] Error 2\n", "code.csv"},
  };
  for (const auto& [text, error] : cases) {
    project_.Write("code.csv", text);
    EXPECT_HAS(Outcome(project_.Gate()), error);
    const CliResult accept = project_.Run("accept");
    EXPECT_EQ(accept.status, 2) << text;
    EXPECT_HAS(accept.err, error);
  }
  project_.Shell("rm code.csv");
  EXPECT_HAS(Outcome(project_.Gate()), "code.csv");
  EXPECT_EQ(Stored(), before);
}

TEST_F(AcceptTest, DropsMostOfABaselineOnlyByForce) {
  Measure("a,10");
  EXPECT_EQ(project_.Run("accept").status, 2);
  project_.Do("accept --force");
  EXPECT_EQ(Outcome(project_.Gate()), "pass");
}

TEST_F(AcceptTest, AMissingBaselineIsAnErrorUnlessAllowed) {
  EXPECT_HAS(Outcome(project_.Gate("check --testbed arm")), "has no baseline");
  EXPECT_EQ(Outcome(project_.Gate("check --testbed arm --allow-missing-baseline")), "pass");
  EXPECT_EQ(Outcome(project_.Gate("check --testbed arm --allow-missing-baseline=code")), "pass");
}

TEST_F(AcceptTest, AWaiverFlagNeedsAReasonAndARule) {
  const std::string_view grown = "a,11 b,11 c,10 d,10";
  Measure(grown);
  EXPECT_HAS(Join(project_.Gate().next_steps, ""), "--waive r:a --waive r:b --reason");
  EXPECT_EQ(Check(grown, "check --waive r:a --reason needed"), "fail: b");
  EXPECT_EQ(Check(grown, "check --waive r --reason needed"), "pass");
  EXPECT_HAS(Check(grown, "check --waive r"), "go together");
  EXPECT_HAS(Check(grown, "check --waive other --reason needed"), "has no rule \"other\"");
}

TEST_F(AcceptTest, NeighbouringChangesMergeAndAConflictIsReplaced) {
  const auto accept_on = [&](std::string_view branch, std::string_view rows) {
    project_.Shell(Cat("git checkout -q -b ", branch, " main"));
    Measure(rows);
    project_.Do("accept");
    project_.Shell("git commit -qam accept");
  };
  project_.Shell("git init -q -b main; git add baselines; git commit -qm start");
  accept_on("one", "a,10 b,11 c,10 d,10");
  accept_on("rival", "a,10 b,13 c,10 d,10");
  accept_on("two", "a,10 b,10 c,12 d,10");
  project_.Shell("git merge -q --no-edit one");
  EXPECT_EQ(Check("a,10 b,11 c,12 d,10"), "pass");

  project_.Shell("! git merge -q --no-edit rival");
  EXPECT_HAS(Outcome(project_.Gate()), "conflict");
  project_.Do("accept");
  EXPECT_EQ(Outcome(project_.Gate()), "pass");
}

TEST_F(AcceptTest, TheOrderOfRowsChangesNoByte) {
  std::mt19937 random(7);
  std::vector<std::string> rows;
  rows.reserve(200);
  for (int i = 0; i < 200; ++i) {
    rows.push_back(absl::StrFormat("f%d,%.17g", random() % 150, random() / 7.0));
  }
  Measure(Join(rows, " "));
  project_.Do("accept --force");
  const std::string first = Stored();
  for (int round = 0; round < 5; ++round) {
    std::ranges::shuffle(rows, random);
    EXPECT_EQ(Check(Join(rows, " ")), "pass");
    project_.Do("accept");
    EXPECT_EQ(Stored(), first);
  }
}

TEST(ShardsTest, TablesThatRepeatANameNeedGroupByFile) {
  const std::string rules = "rules: [{id: r, source: code, max_regression: 0}]\n";
  const Project project("sources: {code: 'm/*.csv'}\n" + rules);
  project.Write("m/a.csv", "name,complexity\ninit,1\nf,1\n");
  project.Write("m/b.csv", "name,complexity\ninit,2\ng,1\n");
  EXPECT_HAS(project.Run("accept").err, "group_by: file");
  project.Write("noworse.yaml", "sources: {code: {files: 'm/*.csv', group_by: file}}\n" + rules);
  project.Do("accept");
  project.Write("m/b.csv", "name,complexity\ninit,3\ng,1\n");
  EXPECT_HAS(FindingFor("init", project.Gate()).group, "b.csv");
}

TEST(SkippedBenchmarkTest, IsNeitherAGainNorAZeroBaseline) {
  const auto results = [](std::string_view b) {
    return Cat(R"({"benchmarks": [{"name": "a", "real_time": 10, "cpu_time": 10, "time_unit": "ns"},
                                  {"name": "b", "time_unit": "ns", )",
               b, "}]}");
  };
  for (const std::string_view flag : {"skipped", "error_occurred"}) {
    const Project project(
        "sources: {bench: b.json}\nrules: [{id: r, source: bench, max_regression: 5%}]\n");
    const std::string ran = results(R"("real_time": 20, "cpu_time": 20)");
    const std::string did_not =
        results(Cat("\"", flag, R"(": true, "real_time": 0, "cpu_time": 0)"));
    project.Write("b.json", did_not);
    project.Do("accept");
    project.Write("b.json", ran);
    EXPECT_EQ(Outcome(project.Gate()), "pass");
    project.Do("accept");
    project.Write("b.json", did_not);
    EXPECT_HAS(Outcome(project.Gate()), "cannot be judged");
  }
}

}  // namespace
}  // namespace noworse::testing
