#include "support/project.h"

namespace noworse::testing {
namespace {

constexpr std::string_view kRatchetRules =
    "sources: {code: code.txt}\n"
    "rules: [{id: simple, source: code, metric: complexity, max: 10, ratchet: true}]\n";

// A line as pmccabe writes it.
std::string Function(std::string_view name, int complexity, std::string_view file, int line) {
  return absl::StrFormat("%d\t%d\t%d\t%d\t%d\t%s(%d): %s\n", complexity, complexity, 3 * complexity,
                         line, 5 * complexity, file, line, name);
}

std::string WithOthers(const std::string& lines) {
  return Cat(Function("main", 2, "src/main.c", 3), Function("usage", 1, "src/main.c", 30), lines);
}

TEST(RenamesTest, AMovedFunctionKeepsItsAllowance) {
  const Project project(kRatchetRules);
  project.Write("code.txt", WithOthers(Function("parse", 22, "src/a.c", 10)));
  project.Do("accept");
  for (const std::string_view file : {"src/a.c", "src/b.c"}) {
    project.Write("code.txt", WithOthers(Function("parse", 22, file, 14)));
    EXPECT_EQ(Outcome(project.Gate()), "pass");
  }
  project.Write("code.txt", WithOthers(Function("parse", 23, "src/b.c", 14)));
  const Finding grown = FindingFor("parse", project.Gate());
  EXPECT_EQ(grown.status, Status::kFail);
  EXPECT_EQ(grown.baseline, 22);
  EXPECT_EQ(grown.file, "src/b.c");
  EXPECT_EQ(grown.line, 14U);
}

TEST(RenamesTest, ARenamedFunctionKeepsItsAllowanceButACopyGetsNone) {
  const Project project(kRatchetRules);
  project.Write("code.txt", WithOthers(Function("parse", 22, "src/a.c", 10)));
  project.Do("accept");
  project.Write("code.txt", WithOthers(Function("decode", 22, "src/a.c", 10)));
  const Report renamed = project.Gate();
  EXPECT_EQ(Outcome(renamed), "pass");
  EXPECT_EQ(FindingFor("decode", renamed).renamed_from, "parse");

  project.Write("code.txt", WithOthers(Function("decode", 22, "src/a.c", 10) +
                                       Function("encode", 22, "src/a.c", 200)));
  EXPECT_EQ(Outcome(project.Gate()), "fail: decode encode");
}

TEST(RenamesTest, ANewNamesakeTakesNobodysBaseline) {
  const Project project(kRatchetRules);
  const std::string old = Function("init", 22, "src/b.c", 10);
  project.Write("code.txt", WithOthers(old));
  project.Do("accept");
  project.Write("code.txt", WithOthers(Function("init", 15, "src/a.c", 1) + old));
  const Report report = project.Gate();
  EXPECT_EQ(Outcome(report), "fail: init");
  EXPECT_EQ(FindingFor("init", report).group, "src/a.c");
}

TEST(RenamesTest, ABenchmarksRenameIsSuggestedAndThenConfirmed) {
  const std::string rules = "rules: [{id: speed, source: bench, max_regression: 10%}]\n";
  const auto results = [](std::string_view name, std::string_view nanoseconds) {
    return Cat("test a ... bench: 5 ns/iter (+/- 0)\ntest b ... bench: 6 ns/iter (+/- 0)\ntest ",
               name, " ... bench: ", nanoseconds, " ns/iter (+/- 0)\n");
  };
  const Project project("sources: {bench: bench.txt}\n" + rules);
  project.Write("bench.txt", results("old::parse", "10,000,000"));
  project.Do("accept");
  project.Write("bench.txt", results("ci::parse", "15,000,000"));
  const Report unsure = project.Gate();
  EXPECT_EQ(Outcome(unsure), "pass");
  EXPECT_EQ(FindingFor("old::parse", unsure).change, Change::kRemoved);
  EXPECT_EQ(FindingFor("ci::parse", unsure).change, Change::kAdded);
  EXPECT_HAS(Join(unsure.warnings, ""), R"(rename: {"old::parse": "ci::parse"})");

  project.Write(
      "noworse.yaml",
      "sources: {bench: {files: bench.txt, rename: {'old::parse': 'ci::parse'}}}\n" + rules);
  const Report told = project.Gate();
  EXPECT_EQ(Outcome(told), "fail: ci::parse");
  EXPECT_EQ(FindingFor("ci::parse", told).change_percent, 50);
}

TEST(RenamesTest, AGoNameThatEndsInANumberPairsWhateverStandsBesideIt) {
  const Project project;
  project.Write("old", "BenchmarkPut/keys-100 \t9\t 800 ns/op\n");
  project.Write("new", "BenchmarkPut/keys-100 \t9\t 8000 ns/op\nBenchmarkOpen \t9\t 90 ns/op\n");
  EXPECT_EQ(Outcome(project.Gate("diff old new --max-regression 10%")), "fail: Put/keys-100");
}

}  // namespace
}  // namespace noworse::testing
