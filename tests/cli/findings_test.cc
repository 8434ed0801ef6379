// The gate on a linter's findings.

#include "support/project.h"

namespace noworse::testing {
namespace {

std::string Unused(std::string_view file, int line, std::string_view name) {
  return absl::StrFormat("%s:%d:5: warning: unused '%s' [-Wunused]\n", file, line, name);
}

class FindingsGateTest : public ::testing::Test {
 protected:
  FindingsGateTest() {
    project_.Write("src/a.c", "");
    project_.Write("lint.txt", Unused("src/a.c", 3, "x") + Unused("src/a.c", 9, "y"));
    project_.Do("accept");
  }

  Report With(const std::string& findings) const {
    project_.Write("lint.txt", findings);
    return project_.Gate();
  }

  Project project_{
      "version: 1\nsources: {lint: {files: lint.txt, format: diagnostics}}\ninclude: [{pack: "
      "findings}]\n"};
};

TEST_F(FindingsGateTest, ANewFindingFailsAtItsLineWithItsMessage) {
  const Finding finding = FindingFor(
      "-Wunused",
      With(Unused("src/a.c", 5, "x") + Unused("src/a.c", 7, "z") + Unused("src/a.c", 12, "y")));
  EXPECT_EQ(finding.status, Status::kFail);
  EXPECT_EQ(finding.line, 7);
  EXPECT_HAS(finding.message, "unused 'z'");
  EXPECT_HAS(project_.Run("check --format github").out, "::error file=src/a.c,line=7,");
}

TEST_F(FindingsGateTest, MovedLinesAndAnotherMachinesPathsPass) {
  EXPECT_EQ(Outcome(With(Unused("/ci/work/src/a.c", 30, "x") + Unused("../src/a.c", 90, "y"))),
            "pass");
}

TEST_F(FindingsGateTest, FindingsFollowOnlyAFileThatIsGone) {
  const std::string elsewhere = Unused("src/b.c", 3, "x") + Unused("src/b.c", 9, "y");
  project_.Write("src/b.c", "");
  EXPECT_EQ(Outcome(With(elsewhere)), "fail: -Wunused");
  project_.Shell("rm src/a.c");
  EXPECT_EQ(Outcome(With(elsewhere)), "pass");
  EXPECT_EQ(Outcome(With(Unused("src/b.c", 3, "x"))), "pass");
  EXPECT_EQ(Outcome(With(Unused("src/b.c", 3, "other"))), "fail: -Wunused");
  EXPECT_EQ(FindingFor("-Wunused", With(elsewhere + Unused("src/b.c", 1, "z"))).line, 1);
}

TEST_F(FindingsGateTest, AFixedFindingCannotComeBackAfterAccept) {
  const std::string all = Contents(project_.Path("lint.txt"));
  for (const std::string_view accept : {"accept", "accept --improved"}) {
    EXPECT_EQ(Outcome(With("")), "pass");
    project_.Do(accept);
    EXPECT_EQ(Outcome(project_.Gate()), "pass");
    EXPECT_EQ(Outcome(With(all)), "fail: -Wunused") << accept;
    project_.Do("accept");
  }
}

TEST_F(FindingsGateTest, AFindingInThePlaceOfAFixedOneIsAWarning) {
  const Report report = With(Unused("src/a.c", 3, "x") + Unused("src/a.c", 9, "z"));
  EXPECT_EQ(Outcome(report), "pass");
  EXPECT_HAS(Join(report.warnings, "\n"), "src/a.c:9: \"unused 'z'\" is new");
}

TEST_F(FindingsGateTest, ShardsCountAFindingOnce) {
  project_.Write("noworse.yaml",
                 "version: 1\nsources: {lint: 'lint*.txt'}\n"
                 "rules: [{metric: findings, aggregate: sum, max_regression: 0}, {source: lint, "
                 "match: S*, max: 0}]\n");
  project_.Write("lint2.txt", Unused("src/a.c", 3, "x"));
  EXPECT_EQ(Outcome(project_.Gate()), "pass");
  project_.Write("lint2.txt", Unused("src/b.c", 3, "x"));
  EXPECT_EQ(FindingFor("sum(*)", project_.Gate()).file, "src/b.c");
}

}  // namespace
}  // namespace noworse::testing
