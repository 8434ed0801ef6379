// `diff` as a table of benchmarks, `show --sort`, and CSV.

#include <gmock/gmock.h>

#include "absl/strings/str_format.h"
#include "support/project.h"

namespace noworse::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

// Ten samples of each, within 1%.
std::string GoSamples(std::initializer_list<std::pair<std::string_view, double>> times) {
  std::string text;
  for (const auto& [name, time] : times) {
    for (int i = 0; i < 10; ++i)
      text += absl::StrFormat("Benchmark%s-2 100 %.2f ns/op\n", name, time * (1 + (i - 4.5) / 450));
  }
  return text;
}

class TableOfBenchmarksTest : public ::testing::Test {
 protected:
  TableOfBenchmarksTest() {
    project_.Write("a", GoSamples({{"N10", 100}, {"N2", 400}, {"Near", 100}, {"Gone", 5}}));
    project_.Write("b", GoSamples({{"N10", 200}, {"N2", 400.1}, {"Near", 102}}));
    project_.Write("c", GoSamples({{"N10", 50}, {"N2", 400}, {"Near", 100}}));
  }
  Project project_;
};

TEST_F(TableOfBenchmarksTest, HasEveryBenchmarkByNameAndTheirGeomean) {
  const std::string text = project_.Run("diff a b").out;
  EXPECT_THAT(text,
              ContainsRegex("Gone .*removed\n"
                            ".*N2 +400 ns +±0.6% +400.1 ns +±0.6% +~\n"
                            ".*N10 +100 ns +±0.6% +200 ns +±0.6% +\\+100% +\\+98.5% to \\+102%\n"
                            ".*Near .* \\+2.0%\\? +\\+1.2% to \\+2.8%\n"
                            "geomean of 3 +158.7 ns +201.3 ns +\\+26.8%\n"));
  EXPECT_THAT(project_.Run("diff a b --format markdown").out, HasSubstr("**+100%**"));
}

TEST_F(TableOfBenchmarksTest, FurtherInputsStandBesideAndAreGatedToo) {
  EXPECT_THAT(project_.Run("diff a b c").out,
              ContainsRegex("N10 +100 ns .* 200 ns .*\\+100% .* 50 ns .*-50.0%"));
  project_.Write("c", GoSamples({{"N10", 100}, {"N2", 400}, {"Near", 100}, {"Gone", 5}}));
  const Report report = project_.Gate("diff a c b --max-regression 10% --partial");
  EXPECT_EQ(report.verdict, Verdict::kFail);
  EXPECT_EQ(report.findings[0].testbed, "b");
}

TEST(SmallChangeTest, IsNotImprovedAndDoesNotReadAsZero) {
  const Project project;
  for (const auto& [before, after] :
       std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"BenchmarkA-2 1 100 ns/op 1000000 B/op\n", "BenchmarkA-2 1 91 ns/op 999999 B/op\n"},
           {"events: Ir\nfn=a\n1 50000000\nfn=b\n1 50000000\ntotals: 100000000\n",
            "events: Ir\nfn=a\n1 49999996\nfn=b\n1 50000000\ntotals: 99999996\n"}}) {
    project.Write("a", before);
    project.Write("b", after);
    for (const Finding& finding : project.Gate("diff a b --all").findings)
      EXPECT_NE(finding.change, Change::kImproved);
    for (const std::string_view format : {"text", "markdown", "json"})
      EXPECT_THAT(project.Run(Cat("diff a b --all --format ", format)).out,
                  Not(ContainsRegex("[-+]0[.0]*(%|pt)|0\\.000[0-9]*(%|pt)")));
  }
}

TEST(CsvTest, NamesStayText) {
  const Project project;
  project.Write(
      "a.json",
      R"j([{"name": "=SUM(A1)", "value": 2, "unit": "B"}, {"name": "1/2", "value": 3, "unit": "B"},
    {"name": "f(a, \"b\")\n@x", "value": -1, "unit": "B"}])j");
  project.Write("runs/1", project.Shell("cat a.json"));
  for (const std::string_view verb : {"show a.json", "diff a.json a.json", "history runs"}) {
    const std::string csv = project.Run(Cat(verb, " --format csv")).out;
    EXPECT_EQ(std::ranges::count(csv, '\n'), 4) << csv;
    for (const std::string_view cell : {"\n'=SUM(A1),", "\n'1/2,", "\n\"f(a, \"\"b\"\")", ",-1,"})
      EXPECT_THAT(csv, HasSubstr(cell));
  }
}

TEST(ShowTest, ListsTheWorstFirst) {
  const Project project;
  project.Write("a.csv", "name,size,coverage (%)\na,1,50\nb,3,90\nc,2,10\n");
  EXPECT_THAT(project.Run("show a.csv --sort size --top 2").out,
              ContainsRegex("b +3 .*\n +c +2 [^\n]*\n$"));
  EXPECT_THAT(project.Run("show a.csv --sort coverage --top 1 --format csv").out,
              ContainsRegex("path\nc,[^\n]*\nc,[^\n]*\n$"));
  EXPECT_EQ(project.Run("show a.csv --sort speed").status, 2);
}

}  // namespace
}  // namespace noworse::testing
