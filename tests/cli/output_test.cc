#include <filesystem>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "render/render.h"
#include "support/cli.h"
#include "support/files.h"

// What the verbs print about real files. tests/scripts/terminal_test.py covers what needs a
// terminal.
namespace noworse::testing::output_test {
namespace {

size_t TimesIn(std::string_view text, std::string_view part) {
  return (text.size() - ReplaceAll(text, part, "").size()) / part.size();
}

#define EXPECT_HOLDS(text, part) EXPECT_TRUE(Contains(text, part)) << (text)

class OutputTest : public ::testing::Test {
 protected:
  CliResult Run(const std::vector<std::string>& arguments) const {
    return RunCli(arguments, scratch_.root());
  }

  CliResult Diff(std::string_view before, std::string_view after,
                 const std::vector<std::string>& flags = {}) const {
    scratch_.Write("old", before);
    scratch_.Write("new", after);
    std::vector<std::string> arguments = {"diff", "old", "new"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return Run(arguments);
  }

  // Saves the report of a job in which the size of `app` went from 100 to `size`.
  void SaveJob(const std::string& path, int size, const std::string& testbed = "") const {
    std::vector<std::string> flags = {"--max-regression", "10%", "--report", "json=" + path};
    if (!testbed.empty()) flags.insert(flags.end(), {"--testbed", testbed});
    Diff("name,size\napp,100\n", Cat("name,size\napp,", std::to_string(size), "\n"), flags);
  }

  Scratch scratch_;
};

TEST_F(OutputTest, TheExampleReadsAsItsGoldens) {
  const std::string example = SourcePath("examples/regressed");
  const CliResult text = RunCli({"check", "--tree"}, example);
  EXPECT_EQ(text.status, 1);
  ExpectGolden("output/example.txt", text.out);
  ExpectGolden("output/example.md", RunCli({"check", "--format", "markdown"}, example).out);
}

TEST_F(OutputTest, ASavedReportRendersAsTheRunDid) {
  const std::string saved = scratch_.Path("saved.json");
  for (const std::string_view name : OutputFormatNames()) {
    const std::string format(name);
    if (format == "gitlab-metrics") continue;  // It has values that no saved report does.
    const CliResult direct =
        RunCli({"check", "--tree", "--format", format, "--report", "json=" + saved},
               SourcePath("examples/regressed"));
    const CliResult again = Run({"report", saved, "--tree", "--format", format});
    EXPECT_EQ(again.status, 1);
    EXPECT_EQ(again.out, direct.out) << format;
  }
}

TEST_F(OutputTest, APlainDiffNamesEveryMetricThatMoved) {
  const CliResult result = Diff("name,complexity,lines\nf,20,100\ng,8,50\n",
                                "name,complexity,lines\nf,23,150\ng,4,50\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_HOLDS(result.out, "1 worse and 1 improved in 4 series\n");
  EXPECT_HOLDS(result.out, "+15.0%\n    also   lines +50.0%\n");
}

TEST_F(OutputTest, NoiseIsCountedAndNotListedInAGate) {
  const std::string_view before = "main;a 500\nmain;b 500\n";
  const std::string_view after = "main;a 505\nmain;b 495\n";
  const std::string gated = Diff(before, after, {"--max-regression", "2pt"}).out;
  EXPECT_HOLDS(gated, "\n--all lists 2 changes within the limits or the noise.\n");
  EXPECT_EQ(TimesIn(gated, "+0.50pt"), 0);
  EXPECT_HOLDS(Diff(before, after, {"--max-regression", "2pt", "--all"}).out, "+0.50pt");
  EXPECT_HOLDS(Diff(before, after).out, "\nWithin noise ");
}

TEST_F(OutputTest, AChangeOfManyTimesItsNoiseIsNotCalledNoise) {
  const std::string out =
      RunCli({"diff", "before/profile.txt", "after/profile.txt", "--metric", "self"},
             SourcePath("examples/regressed"))
          .out;
  EXPECT_LT(out.find("\nSet aside"), out.find("-22.30pt"));
  EXPECT_LT(out.find("-22.30pt"), out.find("\nWithin noise"));
  EXPECT_HOLDS(out, "it is larger than the noise, but a share also moves when others do");
}

TEST_F(OutputTest, NoRulePassesWhereAValueCannotBeJudged) {
  for (const char* format : {"text", "markdown", "html"}) {
    const CliResult result = Diff("name,size\na,1\nb,1\n", "name,size\na,1\nb,nan\n",
                                  {"--max-regression", "5%", "--format", format});
    EXPECT_EQ(result.status, 2);
    EXPECT_HOLDS(result.out, "none failed so far");
    EXPECT_EQ(TimesIn(result.out, "✓"), 0);
  }
}

TEST_F(OutputTest, TheTreeLeadsWithTheBranchThatGrew) {
  const std::string text =
      Diff("main;big 8000\nmain;small;leaf 2000\n", "main;big 8000\nmain;small;leaf 4000\n",
           {"--max-regression", "2pt", "--tree"})
          .out;
  EXPECT_HOLDS(text,
               " 100.00%  100.00%            • main\n"
               "  20.00%   33.33%  +13.33pt    ├ small\n"
               "  20.00%   33.33%  +13.33pt    │ leaf ← grew here\n"
               "  80.00%   66.67%  -13.33pt    └ big\n");
  EXPECT_EQ(TimesIn(text, "Improved"), 0) << "big only lost share to leaf";
  EXPECT_HOLDS(Diff("name,size\na,1\n", "name,size\na,2\n", {"--tree"}).out, "No call tree");
}

TEST(LongListTest, ATerminalShowsAndCountsTheSameThoughItDescribesOnlyTheWorst) {
  const Project project;
  std::array<std::string, 2> tables = {"name,size,complexity,lines\n",
                                       "name,size,complexity,lines\n"};
  for (int row = 0; row < 5000; ++row) {
    absl::StrAppendFormat(&tables[0], "f%d,100,100,100\n", row);
    absl::StrAppendFormat(&tables[1], "f%d,%d,%d,%d\n", row, 100 + row % 97, 100 + row % 31,
                          100 + row % 301);
  }
  project.Write("a.csv", tables[0]);
  project.Write("b.csv", tables[1]);
  project.Write("rules.yaml",
                "rules: [{id: a, metric: size, max_regression: 5%}, {id: b, metric: complexity, "
                "max_regression: 20%}, {id: c, metric: lines, max: 390, severity: warn}]\n");
  const std::string text = project.Run("diff a.csv b.csv --rules rules.yaml").out;
  EXPECT_HAS(text, "FAIL");
  EXPECT_EQ(text, project.Run("diff a.csv b.csv --rules rules.yaml --report json=all.json").out);
}

TEST_F(OutputTest, ACommentOnThousandsOfLongNamesKeepsItsFailures) {
  std::string before = "name,size\n";
  std::string after = before;
  for (int i = 0; i < 5000; ++i) {
    const std::string name = absl::StrFormat("%s%04d", std::string(196, 'n'), i);
    before += Cat(name, ",100\n");
    after += Cat(name, i < 4997 ? ",105\n" : ",150\n");
  }
  const CliResult result =
      Diff(before, after, {"--max-regression", "10%", "--format", "markdown", "--all"});
  EXPECT_EQ(result.status, 1);
  EXPECT_LT(result.out.size(), 65'536);
  EXPECT_EQ(TimesIn(result.out, "**+50.0%**"), 3);
  EXPECT_HOLDS(result.out, WithThousands(5000 - TimesIn(result.out, "\n| `nnn")));
  EXPECT_HOLDS(result.out, " rows left out.");
}

// Returns how many lines a CI runner would take for commands.
size_t CommandsIn(const std::string& text) {
  size_t commands = 0;
  for (const std::string_view line : Split(text, '\n')) {
    EXPECT_EQ(Printable(line), line);
    const bool command = TrimLeft(line).starts_with("::");
    commands += command || Contains(line, "##[") ? 1 : 0;
  }
  return commands;
}

// JSON is the one input that can put any character in a name.
std::string BenchmarkNamed(std::string_view name, int time) {
  return absl::StrFormat(
      R"({"benchmarks": [{"name": "%s", "real_time": %d, "cpu_time": %d, "time_unit": "ns"}]})",
      name, time, time);
}

TEST_F(OutputTest, HostileNamesStayTextInEveryFormat) {
  for (const std::string_view name :
       {"::error::forged", R"(a\n::add-mask::x\r::warning::y)", "a ##[error]b",
        R"(\u001b[2J\u001b]0;title\u0007\u009b31m\u202e)", "</script><!-- @octocat a|b"}) {
    SCOPED_TRACE(name);
    for (const std::string_view format : OutputFormatNames()) {
      const CliResult result = Diff(BenchmarkNamed(name, 10), BenchmarkNamed(name, 90),
                                    {"--max-regression", "5%", "--format", std::string(format)});
      EXPECT_EQ(result.status, 1) << result.out;
      EXPECT_EQ(CommandsIn(result.out + result.err), format == "github" ? 1 : 0) << result.out;
      if (format == "html") {
        EXPECT_EQ(TimesIn(result.out, "</script"), 2);
      }
    }
    EXPECT_EQ(CommandsIn(Run({"show", "new"}).out), 0);
    const CliResult refused =
        Diff(BenchmarkNamed(name, 10), BenchmarkNamed("other", 10), {"--max-regression", "5%"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_EQ(CommandsIn(refused.out + refused.err), 0);
  }
}

TEST_F(OutputTest, HostilePathsAndFlagsStayTextOnStandardError) {
  const std::string hostile = "x\n::error::forged ##[group]\x1b[2J";
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{hostile},
                                             {"show", hostile},
                                             {"show", "--" + hostile},
                                             {"diff", hostile, hostile},
                                             {"check", "--config", hostile},
                                             {"history", hostile},
                                             {"report", hostile}}) {
    const CliResult result = Run(arguments);
    EXPECT_EQ(result.status, 2);
    EXPECT_HOLDS(result.err, "noworse: ");
    EXPECT_EQ(CommandsIn(result.out + result.err), 0) << result.err;
  }
}

TEST_F(OutputTest, AMatrixHasTheWorstVerdictOfItsJobs) {
  SaveJob("results/arm/r.json", 100, "arm");
  SaveJob("results/x86/r.json", 105, "x86");
  EXPECT_EQ(Run({"report", "results", "--expect", "2"}).status, 0);
  SaveJob("results/mac/r.json", 150, "mac");
  const CliResult result = Run({"report", "results", "--expect", "3"});
  EXPECT_EQ(result.status, 1);
  EXPECT_HOLDS(result.out, "FAIL  1 failure in 3 checks\n");
  EXPECT_HOLDS(result.out, "✗ app [mac] ");
}

TEST_F(OutputTest, JobsWithNoTestbedAreToldApartByTheirFiles) {
  SaveJob("a.json", 150);
  SaveJob("b.json", 170);
  const std::string text = Run({"report", "a.json", "b.json"}).out;
  EXPECT_HOLDS(text, "✗ app [a.json] ");
  EXPECT_HOLDS(text, "✗ app [b.json] ");
}

TEST_F(OutputTest, AMissingOrDamagedJobCannotPass) {
  SaveJob("good.json", 100);
  const std::string good = Contents(scratch_.Path("good.json"));
  scratch_.Write("cut.json", good.substr(0, good.size() / 2));
  scratch_.Write("edited.json", ReplaceAll(good, R"("pass")", R"("fail")"));
  scratch_.Write("copy.json", good);
  scratch_.Write("none/notes.txt", "");
  std::filesystem::create_symlink("good.json", scratch_.Path("link.json"));
  Run({"diff", "old", "absent", "--report", "json=erred.json"});
  const std::pair<std::vector<std::string>, std::string_view> cases[] = {
      {{"--expect", "2"}, "expected 2 reports and got 1; a job"},
      {{"./good.json", "--expect", "2"}, "expected 2 reports and got 1; a job"},
      {{"link.json", "--expect", "2"}, "expected 2 reports and got 1; a job"},
      {{"copy.json", "--expect", "1"}, "expected 1 report and got 2; some"},
      {{"cut.json"}, "the JSON is cut off"},
      {{"edited.json"}, "edited.json: its verdict is fail, but"},
      {{"erred.json"}, "erred.json: absent: "},
      {{"absent.json"}, "absent.json: "},
      {{"none"}, "none: the folder holds no .json file"},
      {{"new"}, "new:1: not valid JSON"}};
  for (const auto& [more, error] : cases) {
    std::vector<std::string> arguments = {"report", "good.json"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const CliResult result = Run(arguments);
    EXPECT_EQ(result.status, 2) << error;
    EXPECT_HOLDS(result.err, error);
  }
}

TEST_F(OutputTest, TheSameReportTwiceCountsOnce) {
  SaveJob("a.json", 150);
  const CliResult result = Run({"report", "a.json", "a.json"});
  EXPECT_HOLDS(result.out, "FAIL  1 failure in 1 check\n");
  EXPECT_HOLDS(result.out, "a.json: given more than once, and counted once");
}

TEST_F(OutputTest, AReportSavedOnWindowsIsRead) {
  SaveJob("a.json", 150);
  scratch_.Write("b.json",
                 Cat("\xEF\xBB\xBF", ReplaceAll(Contents(scratch_.Path("a.json")), "\n", "\r\n")));
  EXPECT_EQ(Run({"report", "b.json"}).out, Run({"report", "a.json"}).out);
}

}  // namespace
}  // namespace noworse::testing::output_test
