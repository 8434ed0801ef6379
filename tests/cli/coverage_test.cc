// The gate on coverage, and the rules that see only what a change touched.

#include "support/project.h"

namespace noworse::testing {
namespace {

// `lines` has a character for each line: 1 if it ran, 0 if not, and a space if it has no code.
std::string Lcov(std::string_view file, std::string_view lines) {
  std::string text = Cat("SF:", file, "\n");
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i] != ' ') text += absl::StrFormat("DA:%d,%c\n", i + 1, lines[i]);
  }
  return text + "end_of_record\n";
}

class ChangeGateTest : public ::testing::Test {
 protected:
  ChangeGateTest() {
    project_.Shell(
        "mkdir -p web/src admin/src; seq 10 > web/src/a.js; seq 10 > web/src/b.js; seq 3 > "
        "admin/src/a.js;"
        "git init -qb main; git add .; git commit -qm base; git checkout -qb change");
  }

  Report With(std::string_view rule, const std::string& report,
              std::string_view path = "web/out/report") const {
    project_.Write("noworse.yaml",
                   Cat("version: 1\nsources: {s: 'web/out/*'}\nrules: [{", rule, "}]\n"));
    project_.Write(std::string(path), report);
    return project_.Gate("check --base main");
  }

  static constexpr std::string_view kNewCode =
      "metric: coverage, changed: true, aggregate: total, min: 80%";
  Project project_;
};

TEST_F(ChangeGateTest, TheTotalIsWeightedAndSeesANewFile) {
  constexpr std::string_view kTotal = "metric: coverage, aggregate: total, max_regression: 0.5pt";
  With(kTotal, Lcov("src/a.js", "1111111110") + Lcov("src/b.js", "01"));
  project_.Do("accept");
  const Finding finding =
      FindingFor("total(*)", With(kTotal, Lcov("src/a.js", "1111111110") + Lcov("src/b.js", "11") +
                                              Lcov("src/c.js", "0000")));
  EXPECT_EQ(finding.status, Status::kFail);
  EXPECT_DOUBLE_EQ(finding.baseline.value_or(0), 100.0 * 10 / 12);
  EXPECT_DOUBLE_EQ(finding.current.value_or(0), 100.0 * 11 / 16);
  EXPECT_EQ(finding.causes.at(0).name, "src/c.js");
  EXPECT_EQ(NamesWith(Status::kWarn, With(kTotal, Lcov("src/a.js", "1111111110"))), "web/src/b.js");
}

TEST_F(ChangeGateTest, ShardsMergeLineByLineUnderTheRepositorysPaths) {
  constexpr std::string_view kWhole = "metric: coverage, min: 100%";
  EXPECT_EQ(Outcome(With(kWhole, Lcov("src/a.js", "10"))), "fail: web/src/a.js");
  EXPECT_EQ(Outcome(With(kWhole, Lcov("C:\\ci\\web\\src\\a.js", "01"), "web/out/second")), "pass");
}

TEST_F(ChangeGateTest, AFileFromElsewhereIsNotTakenForItsNamesake) {
  EXPECT_EQ(
      Outcome(With("metric: coverage, min: 100%",
                   Lcov("src/a.js", "1") + Lcov("src/b.js", "1") + Lcov("generated/b.js", "0"))),
      "fail: generated/b.js");
}

TEST_F(ChangeGateTest, OnlyTouchedLinesCountAndTheUncoveredAreAnnotated) {
  EXPECT_EQ(Outcome(With(kNewCode, Lcov("src/a.js", "0000000000"))), "pass");
  project_.Shell("sed -i '2,5s/$/;/; 9s/$/;/' web/src/a.js");
  EXPECT_EQ(Outcome(With(kNewCode, Lcov("src/a.js", "0111 00010"))), "pass");
  const Finding finding =
      FindingFor("total(changed)", With(kNewCode, Lcov("src/a.js", "1001 11101")));
  EXPECT_EQ(finding.current, 25);
  EXPECT_EQ(finding.locations.size(), 2);
  const std::string annotations = project_.Run("check --base main --format github").out;
  EXPECT_HAS(annotations, "::error file=web/src/a.js,line=2,endLine=3,");
  EXPECT_HAS(annotations, "::error file=web/src/a.js,line=9,");
}

TEST_F(ChangeGateTest, CommentsAndMovesAreNoNewCode) {
  project_.Shell(
      "echo '*.js -diff' > .gitattributes; sed -i '2i // Why.' web/src/a.js; mv web/src/b.js "
      "web/src/c.js");
  const std::string uncovered = Lcov("src/a.js", "00000000000") + Lcov("src/c.js", "0000000000");
  EXPECT_EQ(Outcome(With(kNewCode, uncovered)), "pass");
  project_.Shell("sed -i '4s/$/;/' web/src/c.js");
  EXPECT_EQ(FindingFor("total(changed)", With(kNewCode, uncovered)).line, 4);
  EXPECT_HAS(project_.Shell("git status --short"), "?? web/src/c.js");
}

TEST_F(ChangeGateTest, AChangedFileMayNotLeaveTheReportNorOutdateIt) {
  With(kNewCode, Lcov("src/a.js", "1") + Lcov("src/b.js", "1"));
  project_.Do("accept");
  project_.Shell("echo 11 >> web/src/b.js; touch -d '1 hour ago' web/out/report");
  EXPECT_HAS(Outcome(project_.Gate()), "is stale: web/src/");
  EXPECT_HAS(Outcome(With(kNewCode, Lcov("src/a.js", "1"))), "which the baseline has");
}

TEST_F(ChangeGateTest, GosBlocksCountByTheirStatements) {
  project_.Shell("seq 9 > web/k.go");
  EXPECT_EQ(FindingFor(
                "total(changed)",
                With(kNewCode,
                     "mode: set\nexample.com/m/k.go:1.1,3.2 3 1\nexample.com/m/k.go:5.1,6.2 1 0\n"))
                .current,
            75);
}

TEST_F(ChangeGateTest, WhatCannotBeToldIsSaid) {
  project_.Shell("seq 3 > web/src/c.js");
  EXPECT_HAS(Join(With(kNewCode, Lcov("src/a.js", "1")).warnings, ""),
             "lacks the changed web/src/c.js");
  EXPECT_HAS(Outcome(With(kNewCode, Lcov("other.js", "1"))), "names no file of this repository");
  project_.Shell("git branch -m main develop");
  EXPECT_HAS(Outcome(project_.Gate()), "give --base");
  project_.Shell("rm -rf .git");
  EXPECT_HAS(Outcome(project_.Gate()), "`changed` needs the change's lines");
}

TEST_F(ChangeGateTest, FunctionsAreSelectedByTheirOwnLines) {
  constexpr std::string_view kSimple = "metric: complexity, changed: true, max: 5";
  const std::string functions =
      "9\t9\t1\t1\t4\tsrc/a.js(1): first\n9\t9\t1\t7\t4\tsrc/a.js(7): second\n";
  project_.Shell("sed -i '6s/$/;/' web/src/a.js");
  EXPECT_EQ(Outcome(With(kSimple, functions)), "pass");
  project_.Shell("sed -i 8d web/src/a.js");
  EXPECT_EQ(Outcome(With(kSimple, functions)), "fail: second");
}

TEST_F(ChangeGateTest, FindingsAreSelectedByTheirLine) {
  const std::string findings = "src/a.js:2:1: warning: old [a]\nsrc/a.js:6:1: warning: new [b]\n";
  EXPECT_EQ(Outcome(With("metric: findings, changed: true, max: 0", findings)), "pass");
  project_.Shell("sed -i '6s/$/;/' web/src/a.js");
  EXPECT_EQ(Outcome(With("metric: findings, changed: true, max: 0", findings)), "fail: b");
}

}  // namespace
}  // namespace noworse::testing
