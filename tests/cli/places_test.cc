// What a report quotes from the project's files, and what it says beside a finding.

#include <gmock/gmock.h>

#include "absl/strings/str_format.h"
#include "git/patch.h"
#include "render/render.h"
#include "support/project.h"

namespace noworse::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::string Counts(std::string_view file, int line, int cost) {
  return absl::StrFormat(
      R"({"noworse_measured": 1, "benchmarks": [{"name": "b", "instructions": {"value": %1$d,
          "tolerance": 0, "functions": [{"name": "fill", "self": %1$d, "total": %1$d,
          "lines": [{"file": "%2$s", "line": %3$d, "cost": %1$d}]}]}}]})",
      cost, file, line);
}

std::string Markdown(const Report& report, std::string files_address = "") {
  std::ostringstream text;
  Render(report, Format::kMarkdown, {.files_address = std::move(files_address)}, text);
  return text.str();
}

class PlacesTest : public ::testing::Test {
 protected:
  // The change edits the second line of "a b.c", and the counts blame that line of `file`.
  Report Regress(std::string_view file) {
    project_.Write("a b.c", "int n;\nfill(1);\n");
    project_.Write("counts.json", Counts(file, 2, 100));
    project_.Shell("git init -qb main; printf '1\\nsecret\\n' > .env; ln -s .env link.c");
    project_.Write(".gitignore", ".env\ncounts.json\n");
    project_.Do("accept");
    project_.Shell("git add .; git commit -qm base");
    project_.Write("a b.c", "int n;\nfill(3); // ``` @me\n");
    project_.Write("counts.json", Counts(file, 2, 300));
    return project_.Gate();
  }

  Project project_{"sources: {s: counts.json}\nrules: [{id: r, max_regression: 1%}]\n"};
};

TEST_F(PlacesTest, TheLineIsQuotedWithItsChangeAndLinked) {
  Report report = Regress("a b.c");
  EXPECT_THAT(report.findings.at(0).causes.at(0).patch,
              ElementsAre(" int n;", "-fill(1);", "+fill(3); // ``` @me"));
  EXPECT_THAT(project_.Run("check").out,
              HasSubstr("2 │ fill(3); // ``` @me    +200 instructions, 100% of the increase"));
  const std::string comment = Markdown(report, "https://host.invalid/o/r/blob/");
  EXPECT_THAT(comment,
              HasSubstr(Cat("([`a b.c:2`](https://host.invalid/o/r/blob/", report.head,
                            "/a%20b.c#L2), changed) runs 300 instructions where it ran 100.")));
  EXPECT_THAT(comment, HasSubstr("``````diff\n int n;\n-fill(1);\n"));
  EXPECT_THAT(comment, HasSubstr("<summary>If this is intended</summary>"));
  report.head = "x) [go](https://evil.invalid";
  EXPECT_THAT(Markdown(report, "https://host.invalid/o/r/blob/"), Not(HasSubstr("https:")));
}

TEST_F(PlacesTest, TheDiffTellsWhatEachLineWas) {
  project_.Shell("git init -qb main; seq 20 > n; git add .; git commit -qm base");
  project_.Shell("sed -i -e '3s/$/ edited/' -e '3a new' -e '12,13d' n");
  const Patch patch(*Git::Open(project_.root()), "HEAD", "", "n");
  std::vector<uint32_t> before;
  for (const uint32_t line : {2, 3, 4, 5, 12, 13, 19}) before.push_back(patch.LineBefore(line));
  EXPECT_THAT(before, ElementsAre(2, 3, 0, 4, 11, 14, 20));
}

TEST_F(PlacesTest, AnIgnoredFileIsNotQuoted) {
  EXPECT_EQ(Regress(".env").findings.at(0).causes.at(0).file, ".env");
  EXPECT_THAT(project_.Run("check --format json").out, Not(HasSubstr("secret")));
}

TEST_F(PlacesTest, AFileIsNotQuotedThroughALink) {
  EXPECT_EQ(Regress("link.c").verdict, Verdict::kFail);
  EXPECT_THAT(project_.Run("check --format json").out, Not(HasSubstr("secret")));
}

TEST_F(PlacesTest, OneFlagWaivesAllTheFailuresOfAName) {
  project_.Write(
      "noworse.yaml",
      "sources: {s: counts.json}\nrules: [{id: r, max_regression: 1%}, {id: q, max: 200}]\n");
  EXPECT_THAT(Regress("a b.c").next_steps.back(), HasSubstr("add `--waive '*:b' --reason"));
  project_.Do("check --waive *:b --reason intended");
}

TEST(CommentTest, CoverageIsGivenWhereItHeldAndItsLinesAreQuotedWhereNot) {
  const Project project("sources: {s: c.info}\ninclude: [{pack: coverage}]\n");
  project.Write("a.c", "one();\ntwo();\n");
  project.Write("c.info", "SF:a.c\nDA:1,1\nDA:2,0\nend_of_record\n");
  project.Shell("git init -qb main; echo c.info > .gitignore");
  project.Do("accept");
  project.Shell("git add .; git commit -qm base");
  EXPECT_THAT(Markdown(project.Gate()), HasSubstr("**Coverage**: 50.00% of the code (unchanged)."));
  project.Write("a.c", "one();\ntwo();\nthree();\n");
  project.Write("c.info", "SF:a.c\nDA:1,1\nDA:2,0\nDA:3,0\nend_of_record\n");
  const Report report = project.Gate();
  EXPECT_THAT(Markdown(report),
              HasSubstr("33.33% of the code (-16.67pt), 0.00% of the changed code."));
  const SourceLine& line = report.findings.at(0).excerpts.at(0).lines.back();
  EXPECT_EQ(std::tuple(line.line, line.text, line.changed), std::tuple(3, "three();", true));
}

TEST(HotTest, AFunctionThatGrewWithinItsLimitIsSaidToBeHot) {
  const Project project(
      "sources: {code: code.txt, cpu: cpu.txt}\n"
      "include: [{pack: complexity, source: code}, {pack: profile, source: cpu}]\n");
  project.Write("cpu.txt", "main;hot 9000\nmain;other 3000\n");
  project.Write("code.txt", "12\t12\t9\t2\t3\ta.c(2): hot\n");
  project.Do("accept");
  project.Write("code.txt", "15\t15\t9\t2\t3\ta.c(2): hot\n");
  EXPECT_THAT(project.Run("check").out, HasSubstr("`hot` is hot too: it takes 75% of the profile"));
}

TEST(WholeProfileTest, EvenGrowthIsSaid) {
  const Project project;
  project.Write("old.txt", "main;a 5000\nmain;b 5000\n");
  project.Write("near.txt", "main;a 5500\nmain;b 5500\n");
  project.Write("new.txt", "main;a 15000\nmain;b 15000\n");
  EXPECT_THAT(project.Gate("diff old.txt near.txt").warnings, IsEmpty());
  EXPECT_THAT(project.Gate("diff old.txt new.txt").warnings,
              ElementsAre(HasSubstr("the whole profile grew by 200%, from 10,000 to 30,000")));
}

TEST(HelpTest, FlagsAreGroupedAndFormatsAreNotListed) {
  const std::string help = Project().Run("check --help").out;
  EXPECT_THAT(help, HasSubstr("Letting a regression in:\n  --waive "));
  EXPECT_THAT(help, Not(HasSubstr("gbench-json")));
}

}  // namespace
}  // namespace noworse::testing
