// The findings of a benchmark, a profile and a code table that have one cause.

#include <gmock/gmock.h>

#include "absl/strings/str_format.h"
#include "support/project.h"

namespace noworse::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kStoryRules = R"(
sources: {code: code.txt, bench: bench.txt, cpu: {files: 'cpu/*', group_by: file}}
include: [{pack: complexity, source: code}, {pack: benchmarks, source: bench}, {pack: profile, source: cpu}]
)";

class StoryTest : public ::testing::Test {
 protected:
  // Lex is what gets worse. `caller` is above it in the profile `profile`.
  void Measure(bool worse, std::string_view caller, std::string_view profile = "app") {
    const int complexity = worse ? 20 : 6;
    project_.Write(
        "code.txt",
        absl::StrFormat("%d\t%d\t9\t2\t3\tsrc/lex.c(2): Lex\n2\t2\t9\t6\t3\tsrc/lex.c(6): Emit\n",
                        complexity, complexity));
    project_.Write(
        "bench.txt",
        absl::StrFormat("BenchmarkParse/small-2 100 %d ns/op\nBenchmarkEmit-2 100 %d ns/op\n",
                        worse ? 200 : 100, worse ? 150 : 100));
    project_.Write(Cat("cpu/", profile, ".folded"),
                   absl::StrFormat("main;%s;Lex[abi:cxx11] %d\nmain;Emit 8000\n", caller,
                                   worse ? 8000 : 2000));
  }

  Report Regress(std::string_view caller, std::string_view profile = "app", int edited_line = 3) {
    project_.Shell("git init -qb main; mkdir src; seq 9 > src/lex.c");
    Measure(false, caller, profile);
    project_.Do("accept");
    project_.Shell(absl::StrFormat("git add .; git commit -qm base; sed -i '%ds/$/0/' src/lex.c",
                                   edited_line));
    Measure(true, caller, profile);
    return project_.Gate();
  }

  static Finding Named(const Report& report, std::string_view part) {
    const auto found = std::ranges::find_if(
        report.findings, [&](const Finding& each) { return Contains(each.name, part); });
    return found == report.findings.end() ? Finding() : *found;
  }

  Project project_{kStoryRules};
};

TEST_F(StoryTest, ACallPathLinksABenchmarkAndNoOther) {
  const Report report = Regress("Parse");
  const Finding linked = Named(report, "Parse/small");
  EXPECT_THAT(
      linked.story,
      HasSubstr(
          "Parse/small` is 2.0 times slower, because `Lex` at `src/lex.c:2`, which this change "
          "touched, went from 20% to 50% of the profile, and its complexity from 6 to 20."));
  ASSERT_EQ(linked.causes.size(), 1);
  EXPECT_EQ(linked.causes[0].name, "Lex");
  EXPECT_TRUE(linked.causes[0].changed);
  EXPECT_EQ(Named(report, "Lex[abi").story, linked.story);
  EXPECT_THAT(project_.Run("check --format github").out,
              HasSubstr("file=src/lex.c,line=2,title=Failed benchmark-time"));

  const Finding other = Named(report, "Emit");
  EXPECT_EQ(other.source, "bench");
  EXPECT_TRUE(other.causes.empty());
  EXPECT_THAT(other.story, HasSubstr("changed together with `Lex`, but no call path links them"));
}

TEST_F(StoryTest, AProfileOfItsOwnLinksABenchmark) {
  EXPECT_EQ(Named(Regress("serve", "BenchmarkParse"), "Parse/small").causes.size(), 1);
}

TEST_F(StoryTest, WithoutALinkNothingIsBlamed) {
  const Report report = Regress("serve");
  for (const Finding& finding : report.findings)
    EXPECT_THAT(finding.story, Not(HasSubstr("because")));
  EXPECT_TRUE(Named(report, "Parse/small").causes.empty());
}

TEST_F(StoryTest, AnEditElsewhereInTheFileIsNoTouch) {
  const Finding linked = Named(Regress("Parse", "app", 7), "Parse/small");
  ASSERT_EQ(linked.causes.size(), 1);
  EXPECT_FALSE(linked.causes[0].changed);
  EXPECT_THAT(linked.story, Not(HasSubstr("touched")));
}

TEST_F(StoryTest, AnEditDoesNotChooseBetweenNamesakes) {
  const auto measure = [&](bool worse) {
    Measure(worse, "Parse");
    project_.Write("code.txt", absl::StrFormat("2\t2\t9\t2\t3\tsrc/lex.c(2): Lex\n"
                                               "2\t2\t9\t2\t%d\tsrc/other.c(2): Lex\n",
                                               worse ? 4 : 3));
  };
  measure(false);
  project_.Do("accept");
  measure(true);
  const Finding linked = Named(project_.Gate(), "Parse/small");
  ASSERT_EQ(linked.causes.size(), 1);
  EXPECT_EQ(linked.causes[0].file, "");
}

TEST_F(StoryTest, TheRulesAddUpToTheHeadline) {
  Regress("Parse");
  const std::string text = project_.Run("check").out;
  size_t sum = 0;
  for (const std::string_view line : Split(text, '\n')) {
    if (line.ends_with(" failed")) sum += line[line.size() - 8] - '0';
  }
  EXPECT_THAT(text, HasSubstr(Cat("FAIL  ", Counted(sum, "failure"))));
  EXPECT_THAT(text, Not(HasSubstr("abi:")));
}

}  // namespace
}  // namespace noworse::testing
