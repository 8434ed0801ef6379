#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <set>

#include "base/text.h"
#include "base/utf8.h"
#include "base/version.h"
#include "render/markdown/document.h"
#include "render/samples.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

size_t Occurrences(std::string_view text, std::string_view part) {
  return (text.size() - ReplaceAll(text, part, "").size()) / part.size();
}

std::vector<Format> AllFormats() {
  std::vector<Format> formats;
  for (const std::string_view name : OutputFormatNames()) {
    formats.push_back(*ParseOutputFormat(name));
  }
  return formats;
}

TEST(FormatsTest, MatchGoldens) {
  ExpectGolden("render/fail.json", Rendered(FailingReport(), Format::kJson));
  ExpectGolden("render/fail.md", Rendered(FailingReport(), Format::kMarkdown));
  ExpectGolden("render/pass.md", Rendered(PassingReport(), Format::kMarkdown));
  ExpectGolden("render/ungated.md", Rendered(UngatedReport(), Format::kMarkdown));
  ExpectGolden("render/fail.xml", Rendered(FailingReport(), Format::kJunit));
  ExpectGolden("render/fail.sarif", ReplaceAll(Rendered(FailingReport(), Format::kSarif),
                                               Cat("\"", Version(), "\""), "\"VERSION\""));
  ExpectGolden("render/fail_annotations.txt",
               Rendered(FailingReport(), Format::kGithub)
                   .substr(Rendered(FailingReport(), Format::kText).size()));
  ExpectGolden("render/history.json", Rendered(SampleHistory(), Format::kJson));
  ExpectGolden("render/history.md", Rendered(SampleHistory(), Format::kMarkdown));
  ExpectGolden("render/backtest.json", Rendered(SampleBacktest(), Format::kJson));
  ExpectGolden("render/backtest.md", Rendered(SampleBacktest(), Format::kMarkdown));
}

TEST(JsonReportTest, ReadBackRendersIdentically) {
  Finding unbounded = FailureOf("from_nothing");
  unbounded.baseline = 0;
  unbounded.change_percent = unbounded.rank = INFINITY;
  unbounded.samples = {1, NAN};
  std::vector<Report> reports = {FailingReport(), PassingReport(), UngatedReport(),
                                 ReportOf({FailureOf("a"), unbounded})};
  for (const std::string& name : HostileNames()) reports.push_back(ReportFullOf(name));
  for (const Report& report : reports) {
    absl::StatusOr<Report> read = ParseJsonReport("r.json", Rendered(report, Format::kJson));
    ASSERT_EQ(ErrorOf(read), "");
    if (report.gated) Conclude(*read);
    for (const Format format : AllFormats()) {
      // A fingerprint, a URI, a label and an order are made of bytes, and JSON holds no invalid
      // ones.
      const bool of_bytes = format == Format::kSarif || format == Format::kGitlabQuality ||
                            format == Format::kGitlabMetrics || format == Format::kJunit;
      if (of_bytes && Contains(Join(report.errors, ""), "\xff")) continue;
      EXPECT_EQ(Rendered(*read, format, {.tree = true}), Rendered(report, format, {.tree = true}));
    }
  }
}

TEST(JsonReportTest, EveryCutIsRefused) {
  const std::string whole = Rendered(ReportOf({FailureOf("f")}), Format::kJson);
  for (size_t size = 0; size + 1 < whole.size(); ++size) {
    EXPECT_FALSE(ParseJsonReport("r.json", whole.substr(0, size)).ok()) << size;
  }
}

TEST(JsonReportTest, TakesCountsWrittenAsFloats) {
  const absl::StatusOr<Report> report =
      ParseJsonReport("r.json", R"({"schema": 1.0, "verdict": "pass",
      "errors": [], "findings": [], "omitted_findings": 7.0})");
  ASSERT_EQ(ErrorOf(report), "");
  EXPECT_EQ(report->omitted_findings, 7);
}

TEST(JsonReportTest, SaysWhatIsWrong) {
  const std::string whole = Rendered(ReportOf({FailureOf("f")}), Format::kJson);
  const std::pair<std::string, std::string> cases[] = {
      {" \n", "r.json: the file is empty;"},
      {"{\n\"schema\": 1,\n", "r.json:2: the JSON is cut off;"},
      {whole + whole, "more of it follows the document's end"},
      {whole + '\0' + whole, "more of it follows the document's end"},
      {std::string(1'000'000, '['), "more than 10,000 levels of nesting"},
      {whole.substr(0, whole.find("complexity") + 3), "r.json:21: the JSON is cut off;"},
      {ReplaceAll(whole, R"("rules": [])", R"("findings": [])"),
       R"(the key "findings" comes twice)"},
      {R"({"benchmarks": []})", "r.json: this is not a noworse report;"},
      {R"({"schema": 1, "series": []})", "r.json: this is not a noworse report;"},
      {R"({"schema": 2, "verdict": "pass"})", "has schema \"2\", and this noworse reads schema 1;"},
      {R"({"schema": 1, "verdict": "pass", "errors": []})", R"(r.json:1: "findings" is missing;)"},
      {ReplaceAll(whole, R"("status": "fail")", R"("status": "fine")"),
       R"(r.json:21: expected a word that this version knows in "status", found "fine";)"},
      {"{\n\"schema\": 1,\n}\n", "r.json:3: not valid JSON at"},
      {ReplaceAll(whole, R"("line": null)", R"("line": -1)"), R"(expected a count in "line")"},
      {ReplaceAll(whole, R"("line": null)", R"("line": 4294967296)"), "expected a count"},
      {ReplaceAll(whole, R"("noise": null)", R"("noise": {"spread": NaN})"), "expected a number"},
      {ReplaceAll(whole, R"("errors": [])", R"("errors": null)"), R"(an array in "errors")"}};
  for (const auto& [text, error] : cases) {
    EXPECT_THAT(ErrorOf(ParseJsonReport("r.json", text)), HasSubstr(error));
  }
}

Report ManyMetrics(size_t failing) {
  std::vector<Finding> findings;
  for (size_t i = 0; i < 5000; ++i) {
    findings.push_back(FailureOf(absl::StrFormat("%s%04d", std::string(196, 'n'), 4999 - i)));
    if (i >= failing) findings.back().status = i % 2 == 0 ? Status::kInfo : Status::kWarn;
  }
  return ReportOf(findings);
}

TEST(MarkdownTest, DropsWholeRowsAndKeepsFailures) {
  for (const bool all : {false, true}) {
    const std::string text = Rendered(ManyMetrics(3), Format::kMarkdown, {.all = all});
    EXPECT_LT(text.size(), 65'536);
    EXPECT_EQ(Occurrences(text, "**+15.0%**"), 3);
    EXPECT_EQ(Occurrences(text, "<details>"), Occurrences(text, "</details>"));
    const size_t rows = Occurrences(text, "\n| `");
    EXPECT_EQ(Occurrences(text, "` | complexity | 20 | 23 | "), rows);
    EXPECT_THAT(text, HasSubstr(WithThousands(5000 - rows) + " rows left out. The full report:"));
  }
}

TEST(MarkdownTest, CutsFailuresOnlyWhenNothingElseIsLeft) {
  const std::string text = Rendered(ManyMetrics(1000), Format::kMarkdown);
  EXPECT_LT(text.size(), 65'536);
  EXPECT_GT(text.size(), 60'000);
  EXPECT_THAT(text, Not(HasSubstr("Warned")));
  EXPECT_EQ(Occurrences(GithubSummary(ManyMetrics(900)), "**+15.0%**"), 900);
}

TEST(MarkdownTest, CountsTheFindingsLeftOutApartFromNotes) {
  Report report = ManyMetrics(3000);
  report.notes = {"one", "two"};
  const std::string text = Rendered(report, Format::kMarkdown);
  EXPECT_THAT(text, HasSubstr(WithThousands(5000 - Occurrences(text, "\n| `")) + " rows and "));
  EXPECT_THAT(text, HasSubstr(" notes left out."));
}

TEST(MarkdownTest, StaysUnderTheLimitWhateverTheText) {
  Report report = ReportFullOf(std::string(100'000, '\x01') + " @a");
  report.errors = report.alerts = std::vector(100, report.errors[0]);
  const std::string text = Rendered(report, Format::kMarkdown);
  EXPECT_LT(text.size(), 65'536);
  EXPECT_THAT(text, HasSubstr("| Failed |"));
}

TEST(MarkdownTest, PutsWhatCouldActInCodeSpans) {
  using markdown::Code;
  using markdown::Prose;
  EXPECT_EQ(Prose("f is 5% slower: ask @team, see #12."),
            "f is 5% slower: ask `@team`, see `#12`.");
  EXPECT_EQ(Prose("GH-3 www.a.org https://a.org :tada: vector<int> __init__"),
            "`GH-3` `www.a.org` `https://a.org` `:tada`: `vector<int>` `__init__`");
  EXPECT_EQ(Prose("run `noworse accept`, or `a`@b"), "run `noworse accept`, or `` `a`@b ``");
  EXPECT_EQ(Code("a``b"), "``` a``b ```");
  EXPECT_EQ(markdown::TableRow({Code("operator|"), "x"}), "| `operator\\|` | x |");
}

TEST(GithubTest, KeepsToTenAnnotationsALevel) {
  const std::string text = Rendered(ManyMetrics(30), Format::kGithub);
  EXPECT_EQ(Occurrences(text, "\n::error "), 10);
  EXPECT_EQ(Occurrences(text, "\n::warning "), 10);
  EXPECT_THAT(text, HasSubstr("\n::error title=noworse::21 more: see the report\n"));
}

TEST(GithubTest, EscapesProperties) {
  Finding finding = FailureOf("ns::f");
  finding.file = "a,b%.cc";
  EXPECT_THAT(Rendered(ReportOf({finding}), Format::kGithub),
              HasSubstr("::error file=a%2Cb%25.cc,title=Failed stay-simple%3A ns%3A%3Af::"));
}

TEST(GithubTest, OutputsCountCauses) {
  EXPECT_EQ(GithubOutputs(FailingReport()),
            "verdict=fail\nfailures=3\nfindings=6\nerrors=0\npolicy_changes=1\n");
}

TEST(JunitTest, IsWellFormedWithDistinctCases) {
  for (const std::string& name : HostileNames()) {
    pugi::xml_document xml;
    ASSERT_TRUE(xml.load_string(Rendered(ReportFullOf(name), Format::kJunit).c_str()));
    std::set<std::string> cases;
    for (const pugi::xpath_node test : xml.select_nodes("/testsuites/testsuite/testcase")) {
      cases.insert(Cat(test.node().attribute("classname").value(), "/",
                       test.node().attribute("name").value()));
    }
    EXPECT_EQ(cases.size(), xml.child("testsuites").attribute("tests").as_uint());
    EXPECT_EQ(xml.select_nodes("//failure").size(), 1);
    EXPECT_EQ(xml.select_nodes("//error").size(), 1);
  }
}

TEST(StrictTest, InconclusiveFailsInEveryFormat) {
  Finding finding = FailureOf("f");
  finding.status = Status::kInconclusive;
  Report report = ReportOf({finding});
  report.strict = true;
  EXPECT_THAT(Rendered(report, Format::kText), HasSubstr("which fails under --strict"));
  EXPECT_THAT(Rendered(report, Format::kGithub), HasSubstr("\n::error "));
  EXPECT_THAT(Rendered(report, Format::kSarif), HasSubstr(R"("level": "error")"));
  EXPECT_THAT(Rendered(report, Format::kJunit), HasSubstr("<failure "));
}

// Returns how many lines are workflow commands.
size_t ExpectInert(const std::string& text) {
  size_t commands = 0;
  for (const std::string_view line : Split(text, '\n')) {
    EXPECT_EQ(Printable(line), line);
    const std::string visible = ReplaceAll(ReplaceAll(line, "\u00a0", ""), "\u200b", "");
    commands += TrimLeft(visible).starts_with("::") ? 1 : 0;
  }
  return commands;
}

TEST(HostileTextTest, StaysTextInEveryFormat) {
  const size_t own_commands = ExpectInert(Rendered(ReportFullOf("plain"), Format::kGithub));
  for (const std::string& name : HostileNames()) {
    SCOPED_TRACE(Printable(name));
    HistoryReport history = SampleHistory();
    history.series[0].name = history.series[0].points[5].label = history.warnings[0] = name;
    const BacktestReport backtest{{{name, name, name, 1, 1, 1, 1, {name}, name}}, {name}};
    for (const Format format : AllFormats()) {
      for (const size_t width : {0, 30}) {
        const RenderOptions options{.width = width, .tree = true};
        EXPECT_EQ(ExpectInert(Rendered(ReportFullOf(name), format, options)),
                  format == Format::kGithub ? own_commands : 0);
        EXPECT_EQ(ExpectInert(Rendered(history, format, options)), 0);
        EXPECT_EQ(ExpectInert(Rendered(backtest, format, options)), 0);
      }
    }
    EXPECT_EQ(ExpectInert(SafeForLog(name)), 0);
    const std::string page = Rendered(ReportFullOf(name), Format::kHtml);
    EXPECT_EQ(Occurrences(page, "</script"), 2);
    EXPECT_THAT(page, Not(HasSubstr("<!--")));
  }
}

TEST(HostileTextTest, LogsKeepTheirLines) {
  EXPECT_EQ(SafeForLog("one\r\n  ::two\rthree\n"), "one\n  \\::two\\x0dthree\n");
  EXPECT_THAT(SafeForLog("ns::f"), StartsWith("ns::f"));
}

}  // namespace
}  // namespace noworse::testing
