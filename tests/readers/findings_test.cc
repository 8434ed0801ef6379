#include "readers/tables/reading.h"

namespace noworse::testing::tables {
namespace {

using ::testing::HasSubstr;

std::string SarifRun(std::string_view members) {
  return Cat(R"({"version": "2.1.0", "runs": [{"tool": {"driver": {"rules": [{"id": "R0"}]}}, )",
             members, "}]}");
}

TEST(SarifTest, CountsOpenResultsByRuleAndFile) {
  EXPECT_EQ(
      RowsOf(SarifRun(R"("artifacts": [{"location": {"uri": "file:///my%20src/a.py"}}], "results": [
    {"ruleIndex": 0, "suppressions": [], "locations": [{"physicalLocation": {"artifactLocation": {"index": 0}}}]},
    {"ruleId": "R1", "suppressions": [{"kind": "inSource"}]},
    {"ruleId": "R2", "suppressions": [{"status": "rejected"}]},
    {"ruleId": "R3", "kind": "pass"}, {"ruleId": "R4", "baselineState": "absent"},
    {"ruleId": "warning"}, {"ruleId": "note"}])")),
      "R0 (/my src/a.py): findings=1\nR2: findings=1\n(no rule): findings=1\n");
}

TEST(SarifTest, AToolThatFailedGaveNoCleanRun) {
  EXPECT_EQ(RowsOf(SarifRun(R"("results": [])")), "");
  EXPECT_THAT(RowsOf(SarifRun(R"("results": null)")), HasSubstr("its tool did not finish"));
  EXPECT_THAT(RowsOf(SarifRun(R"("results": [], "invocations": [{"executionSuccessful": false}])")),
              HasSubstr("the tool says that it failed"));
  EXPECT_EQ(
      RowsOf(SarifRun(
          R"("results": [], "invocations": [{"toolConfigurationNotifications": [{"level": "error"}]}])")),
      "(tool error): findings=1\n");
}

TEST(EslintTest, CountsMessagesButNotSuppressedOnes) {
  EXPECT_EQ(RowsOf(R"([{"filePath": "a.js", "suppressedMessages": [{"ruleId": "x"}],
    "messages": [{"ruleId": null}, {"ruleId": "eqeqeq"}, {"ruleId": "eqeqeq"}]}])"),
            "(no rule) (a.js): findings=1\neqeqeq (a.js): findings=2\n");
  EXPECT_EQ(RowsOf("[]\n", {.format = "eslint-json"}), "");
}

TEST(DiagnosticsTest, ReadsEachToolsLine) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"a b.c:1:2: warning: bad [x] format [-Wformat=]", "-Wformat= (a b.c)"},
      {"C:\\a.c:1:2: error: unused [-Werror,-Wunused]", "-Wunused (C:\\a.c)"},
      {"a.cc:1:2: warning: narrow [bugprone-a,cert-b]", "bugprone-a (a.cc)"},
      {"a.c:4: warning: \"A\" redefined", "(no rule) (a.c)"},
      {"a.py:9:1:9:5: error: Expected list[int]  [arg-type]", "arg-type (a.py)"},
      {"run:2:7: note: Double quote. [SC2086]", "SC2086 (run)"},
      {"a.ts(3,7): error TS2322: Type is wrong.", "TS2322 (a.ts)"},
      {"a.py:1:8: F401 [*] `os` imported but unused", "F401 (a.py)"},
      {"bin/deploy:2:1: F401 unused", "F401 (bin/deploy)"},
      {"web:types: a.ts(3,7): error TS2322: Type is wrong.", "TS2322 (a.ts)"},
      {"1>x.h(18) : warning C4101: unused", "C4101 (x.h)"},
      {"[WARNING] /a/X.java:[12,39] raw type (rawtypes)", "rawtypes (/a/X.java)"},
      {"    [javac] X.java:12: warning: raw type", "(no rule) (X.java)"},
      {"a.py:1:0: W0611: Unused import os (unused-import)", "W0611 (a.py)"},
      {"[WARNING] /a/X.java:[12,5] [rawtypes] found raw type: List", "rawtypes (/a/X.java)"},
      {"[WARN] /a/X.java:12:5: '7' is a magic number. [MagicNumber]", "MagicNumber (/a/X.java)"},
      {"/p/a.py\n  /p/a.py:3:5 - error: \"y\" is not defined (reportUndefinedVariable)",
       "reportUndefinedVariable (/p/a.py)"},
      {"  /p/a.py:3:5 - error: Wrong type\n  \u00a0\u00a0\"int\" is no \"str\" "
       "(reportAssignmentType)",
       "reportAssignmentType (/p/a.py)"},
      {"a.ts:3:7 - error TS2322: Type is wrong.", "TS2322 (a.ts)"},
      {"plot.ipynb:cell 2:1:8: F401 [*] `re` imported but unused", "F401 (plot.ipynb)"},
      {"CSC : warning CS8032: An analyzer did not load [Shop.csproj]", "CS8032 (CSC)"},
      {"sum.f90:3:16:\n\n    3 |   integer :: k\n      |    1\nWarning: Unused variable 'k' "
       "declared at (1) [-Wunused-variable]",
       "-Wunused-variable (sum.f90)"},
      {"vet: a.go:7:13: cannot use x", "(no rule) (a.go)"},
      {"a.go:5:2: value is never used (SA4006)", "SA4006 (a.go)"},
      {"# example.com/a\n./a.go:5:2: unreachable code", "(no rule) (./a.go)"},
  };
  for (const auto& [line, row] : cases)
    EXPECT_EQ(RowsOf(Cat(line, "\n")), Cat(row, ": findings=1\n"));
}

TEST(DiagnosticsTest, ALineThatLooksLikeAFindingIsNeverSkipped) {
  for (const std::string_view line :
       {"  --> src/lib.rs:2:5", "  12:5  error  Unexpected var  no-var",
        "::warning file=a.py,line=1::Unused", "a.py:part2:1:8: odd"})
    EXPECT_THAT(RowsOf(Cat("a.py:1:1: F401 unused\n", line, "\n"), {.format = "diagnostics"}),
                HasSubstr("looks like a finding"))
        << line;
}

TEST(LintersTest, ReadsCargosMessagesOnceAndOnlyOfAWholeBuild) {
  const std::string message =
      R"({"reason":"compiler-message","message":{"message":"length is zero","code":{"code":"clippy::len_zero"},"level":"warning",)"
      R"("spans":[{"file_name":"/rustc/macros.rs","line_start":9,"is_primary":true,"expansion":{"span":{"file_name":"src/lib.rs","line_start":2}}}]}})"
      "\n";
  const std::string sum =
      R"({"reason":"compiler-message","message":{"message":"1 warning emitted","code":null,"level":"warning","spans":[]}})"
      "\n";
  const auto end = [](std::string_view success) {
    return Cat(R"({"reason":"build-finished","success":)", success, "}\n");
  };
  EXPECT_EQ(RowsOf(message + sum + message + end("true")),
            "clippy::len_zero (src/lib.rs): findings=1\n");
  EXPECT_EQ(RowsOf(end("true")), "");
  EXPECT_THAT(RowsOf(message), HasSubstr("cut off"));
  EXPECT_THAT(RowsOf(message + end("false")), HasSubstr("the build failed"));
}

TEST(LintersTest, ReadsGolangciLint) {
  const auto report = [](std::string_view linter, std::string_view error) {
    return RowsOf(
        Cat(R"({"Issues":[{"FromLinter":")", linter,
            R"(","Text":"Words","Pos":{"Filename":"io.go","Line":7}}],"Report":{"Error":")", error,
            R"("}})"));
  };
  EXPECT_EQ(report("errcheck", ""), "errcheck (io.go): findings=1\n");
  EXPECT_THAT(report("typecheck", ""), HasSubstr("does not compile"));
  EXPECT_THAT(report("errcheck", "timeout"), HasSubstr("says that it failed"));
  EXPECT_EQ(RowsOf(R"({"Issues":null,"Report":{"Linters":[]}})"), "");
}

TEST(LintersTest, ReadsCheckstyle) {
  EXPECT_EQ(
      RowsOf(
          R"(<checkstyle><file name="A.java"><error line="3" message="m" source="com.puppycrawl.tools.checkstyle.checks.coding.MagicNumberCheck"/>)"
          R"(<error severity="ignore" message="m"/></file><file name="B.java"><exception>Broken</exception></file></checkstyle>)"),
      "MagicNumber (A.java): findings=1\n(tool error) (B.java): findings=1\n");
  EXPECT_EQ(RowsOf("<checkstyle version='10'></checkstyle>"), "");
}

TEST(LintersTest, AKnownToolsJsonGetsTheFlagToUse) {
  EXPECT_THAT(RowsOf(R"([{"code":"F401","filename":"a.py","noqa_row":1}])"),
              HasSubstr("--output-format sarif"));
  EXPECT_THAT(RowsOf(R"({"version":"1","generalDiagnostics":[]})"),
              HasSubstr("without --outputjson"));
}

TEST(LintersTest, SarifFollowsItsBasesAndMayLeaveOutNoResults) {
  const auto run = [](std::string_view rest) {
    return RowsOf(Cat(R"({"version":"2.1.0","runs":[{"tool":{"driver":{}},)", rest, "}]}"));
  };
  EXPECT_EQ(run(R"("invocations":[{"executionSuccessful":true}])"), "");
  EXPECT_EQ(
      run(R"("originalUriBaseIds":{"TOP":{"uri":"file:///p/"},"SRC":{"uri":"src/","uriBaseId":"TOP"}},)"
          R"("results":[{"ruleId":"R","locations":[{"physicalLocation":{"artifactLocation":{"uri":"a.c","uriBaseId":"SRC"}}}]}])"),
      "R (src/a.c): findings=1\n");
}

TEST(DiagnosticsTest, CountsARepeatOnceAndNoContext) {
  const std::string warning =
      "In file included from a.c:1:\na.h: In function 'f':\na.c:3:1:   required from here\n"
      "a.h:2:5: warning: unused [-Wunused]\n    2 | int x; // b.c:1:1: error: no\na.h:1:1: note: "
      "declared here\n";
  EXPECT_EQ(RowsOf(warning + warning), "-Wunused (a.h): findings=1\n");
}

TEST(DiagnosticsTest, AToolThatDidNotFinishHasFoundNothing) {
  const std::string finding = "a.py:1:1: F401 'os' imported but unused\n";
  for (const std::string_view end :
       {"Traceback (most recent call last):", "sh: 1: flake8: not found", "Killed",
        "Segmentation fault (core dumped)", "bash: line 1:  4711 Killed     mypy .",
        "Found 1 error in 1 file (errors prevented further checking)",
        "b.c:1:10: fatal error: z.h: No such file", "panic: runtime error: index out of range",
        "FATAL ERROR: Reached heap limit"})
    EXPECT_THAT(RowsOf(Cat(finding, end, "\n")), HasSubstr("fix that, and run it again")) << end;
  EXPECT_EQ(RowsOf(finding + "make: *** [Makefile:2: lint] Error 1\n"),
            "F401 (a.py): findings=1\n");
  const auto sarif = [](std::string_view runs) {
    return RowsOf(Cat(R"({"version": "2.1.0", "runs": [)", runs, "]}"));
  };
  EXPECT_THAT(
      sarif(R"({"results": [{"ruleId": "r"}], "invocations": [{"executionSuccessful": false}]})"),
      HasSubstr("says that it failed"));
  EXPECT_THAT(sarif(""), HasSubstr("it has no run"));
}

TEST(DiagnosticsTest, NothingFoundIsCleanOnlyIfTheToolRan) {
  const ReadOptions named = {.format = "diagnostics"};
  EXPECT_EQ(RowsOf("", named), "");
  EXPECT_THAT(DoubtsOf("cc -c a.c\n", named), HasSubstr("t:1: taken for a clean run"));
  EXPECT_THAT(DoubtsOf("", {.format = "sarif"}), HasSubstr("a tool that finishes writes sarif"));
  EXPECT_EQ(RowsOf("Success: no issues found in 3 source files\n"), "");
  EXPECT_THAT(RowsOf(""), HasSubstr("give the source its `format`"));
  for (const std::string_view text :
       {"sh: 1: mypy: not found\n", "cc1: fatal error: a.c: No such file\n", "Found 2 errors.\n",
        "Killed\n", "warning in a.c:1:2, unused\n", "Traceback (most recent call last):\n",
        "{\"a\": 1}\n", "E1 bad\n --> a.py:1:1\n"})
    EXPECT_THAT(RowsOf(text, named), ::testing::StartsWith("t:")) << text;
}

TEST(DiagnosticsTest, WarningsDoNotHideTheResultsAfterThem) {
  std::string log;
  for (int i = 0; i < 1000; ++i) log += "a.c:1:1: warning: unused variable [-Wunused]\n";
  EXPECT_EQ(FormatOf(log + "BenchmarkSort-8 \t 100\t 12.5 ns/op\nPASS\n"), "go-bench");
}

}  // namespace
}  // namespace noworse::testing::tables
