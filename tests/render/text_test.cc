#include <cmath>
#include <memory>
#include <set>

#include "base/text.h"
#include "model/run_builder.h"
#include "render/samples.h"
#include "render/text/terminal.h"
#include "render/wording.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::vector<std::string> LinesWith(const std::string& text, std::string_view part) {
  std::vector<std::string> lines;
  for (const std::string_view line : Split(text, '\n')) {
    if (Contains(line, part)) lines.emplace_back(line);
  }
  return lines;
}

std::vector<std::string> Texts(Figures figures) {
  return {std::move(figures.baseline), std::move(figures.current), std::move(figures.change)};
}

TEST(TextTest, MatchesGoldens) {
  ExpectGolden("render/fail.txt", Rendered(FailingReport(), Format::kText, {.tree = true}));
  ExpectGolden("render/fail_all.txt", Rendered(FailingReport(), Format::kText, {.all = true}));
  ExpectGolden("render/fail_narrow.txt", Rendered(FailingReport(), Format::kText, {.width = 64}));
  ExpectGolden("render/pass.txt", Rendered(PassingReport(), Format::kText));
  ExpectGolden("render/ungated.txt", Rendered(UngatedReport(), Format::kText));
  ExpectGolden("render/history.txt", Rendered(SampleHistory(), Format::kText));
  ExpectGolden("render/backtest.txt", Rendered(SampleBacktest(), Format::kText));
}

TEST(TextTest, HasColourOnlyWhenAsked) {
  EXPECT_THAT(Rendered(FailingReport(), Format::kText, {.colour = true}),
              StartsWith("\x1b[31mFAIL"));
  EXPECT_THAT(Rendered(FailingReport(), Format::kText), Not(HasSubstr("\x1b")));
}

TEST(TextTest, FitsEveryWidth) {
  Report report = FailingReport();
  report.findings[0].name = std::string(300, 'n');
  for (size_t width = 64; width <= 130; ++width) {
    for (const std::string& line :
         LinesWith(Rendered(report, Format::kText, {.width = width, .tree = true}), "")) {
      EXPECT_LE(DisplayWidth(line), width) << line;
    }
  }
}

TEST(TextTest, DistinctNamesNeverLookAlike) {
  const std::string padding(60, 'x');
  const Report report = ReportOf({FailureOf(padding + "A" + padding),
                                  FailureOf(padding + "B" + padding), FailureOf(padding + "end")});
  const std::string text = Rendered(report, Format::kText, {.width = 90});
  EXPECT_THAT(text, HasSubstr(padding + "A" + padding));
  EXPECT_THAT(text, HasSubstr(padding + "B" + padding));
  EXPECT_EQ(LinesWith(text, "…").size(), 1);
}

TEST(TextTest, NamesakesShowTheirSourceAndTestbed) {
  Report report = ReportOf({FailureOf("f"), FailureOf("f")});
  report.findings[0].testbed = "arm";
  report.findings[1].source = "other";
  const std::string text = Rendered(report, Format::kText);
  EXPECT_THAT(text, HasSubstr("✗ code: f [arm] "));
  EXPECT_THAT(text, HasSubstr("✗ other: f "));
}

TEST(TextTest, AlignsWideAndCombiningCharacters) {
  EXPECT_EQ(DisplayWidth("解析e\u0301🔥"), 7);
  EXPECT_EQ(Shortened("解析解析解析解析", 8), "解析…析");
  const std::string text = Rendered(
      ReportOf({FailureOf("解析器"), FailureOf("cafe\u0301"), FailureOf("plain")}), Format::kText);
  std::multiset<size_t> widths;
  for (const std::string& line : LinesWith(text, "✗")) widths.insert(DisplayWidth(line));
  EXPECT_EQ(widths.count(*widths.begin()), 3);
}

TEST(TextTest, CutsLongListsWithACount) {
  std::vector<Finding> findings;
  findings.reserve(100);
  for (int i = 0; i < 100; ++i) findings.push_back(FailureOf(Cat("f", std::to_string(i))));
  const Report report = ReportOf(findings);
  const std::string text = Rendered(report, Format::kText);
  EXPECT_THAT(text, StartsWith("FAIL  100 failures\n"));
  EXPECT_EQ(LinesWith(text, "✗").size(), 25);
  EXPECT_THAT(text, HasSubstr("… 75 more (--all)"));
  EXPECT_EQ(LinesWith(Rendered(report, Format::kText, {.all = true}), "✗").size(), 100);
}

TEST(TextTest, AnErrorIsNeverAPass) {
  Report report{.gated = false, .errors = {"run.sh failed:\nline one\n\tline two\n"}};
  Conclude(report);
  EXPECT_EQ(
      Rendered(report, Format::kText),
      "ERROR  could not judge\n\nerror: run.sh failed:\n       line one\n           line two\n");
}

TEST(TextTest, ACallerWhoseCalleeIsNotListedKeepsItsRow) {
  Finding caller = FailureOf("caller");
  caller.status = Status::kInfo;
  caller.caused_by = "absent";
  EXPECT_THAT(Rendered(ReportOf({caller}), Format::kText), HasSubstr("    cause  absent\n"));
}

TEST(TextTest, ATreeOfImpossibleDepthsIsStillDrawn) {
  Report report = PassingReport();
  report.sources[0].profiles = {{.tree = {{"a", 4'000'000'000, 1, 9}, {"b", 7, 1, 9}}}};
  EXPECT_THAT(LinesWith(Rendered(report, Format::kText, {.tree = true}), "+8.00pt"),
              ElementsAre(HasSubstr("• a"), HasSubstr("  b")));
}

TEST(TextTest, WhatHoldsForEveryRowIsSaidOnce) {
  std::vector<Finding> findings = {FailureOf("a"), FailureOf("b"), FailureOf("c")};
  for (Finding& finding : findings) finding.note = "the same";
  findings[0].remedy = findings[1].remedy = "not for c";
  const std::string text = Rendered(ReportOf(findings), Format::kText);
  EXPECT_THAT(text, HasSubstr("  for each of these\n    note   the same\n"));
  EXPECT_EQ(LinesWith(text, "the same").size(), 1);
  EXPECT_EQ(LinesWith(text, "not for c").size(), 2);
}

TEST(TextTest, WhatWasAlreadySaidLeavesNoEmptyHeading) {
  std::vector<Finding> findings = {FailureOf("a"), FailureOf("b"), FailureOf("c"), FailureOf("d")};
  for (Finding& finding : findings) {
    finding.status = finding.name == "a" ? Status::kFail : Status::kWarn;
    finding.advice = "split it";
  }
  const std::string text = Rendered(ReportOf(findings), Format::kText);
  EXPECT_EQ(LinesWith(text, "split it").size(), 1);
  EXPECT_EQ(LinesWith(text, "for each of these").size(), 0);
}

TEST(WordingTest, NoiseIsSaidOnceAndInSensibleFigures) {
  Finding finding = FailureOf("f");
  finding.status = Status::kInconclusive;
  finding.noise = Noise{.baseline_runs = 1, .current_runs = 1, .spread = 924.2, .detectable = 2e6};
  EXPECT_EQ(NoiseText(finding),
            "±924%, from 1 baseline run and 1 new; not even a tenfold change would be sure");
  finding.noise = Noise{.baseline_runs = 1, .current_runs = 1};
  EXPECT_EQ(NoiseText(finding), "unknown, from 1 baseline run and 1 new");
  finding.note = "the noise is unknown";
  EXPECT_EQ(NoiseText(finding), "");
}

TEST(WordingTest, OnlyLongNamesLoseTheirTemplateArguments) {
  EXPECT_EQ(BriefName("std::_Rb_tree<int, std::pair<int const, long> >::_M_erase<true>"),
            "std::_Rb_tree<…>::_M_erase<…>");
  for (const std::string_view name : {"max<int>", "accounting::ledger::detail::Money::operator<",
                                      "<alloc::string::String as core::fmt::Write>::write_str"}) {
    EXPECT_EQ(BriefName(name), name);
  }
}

TEST(FiguresTest, UseReadableUnits) {
  EXPECT_THAT(Texts(FiguresOf(950, 1900, "ns")), ElementsAre("950 ns", "1.9 µs", "+100%"));
  EXPECT_THAT(Texts(FiguresOf(42.83, 47.1, "%")), ElementsAre("42.83%", "47.10%", "+4.27pt"));
  EXPECT_THAT(Texts(FiguresOf(0, 3, "")), ElementsAre("0", "3", "+3"));
  EXPECT_THAT(Texts(FiguresOf(-10, -12, "")), ElementsAre("-10", "-12", "-20.0%"));
}

TEST(FiguresTest, DifferentValuesNeverReadTheSame) {
  EXPECT_THAT(Texts(FiguresOf(1048576, 1048577, "bytes")),
              ElementsAre("1,048,576 B", "1,048,577 B", "+1 B"));
  EXPECT_THAT(Texts(FiguresOf(1.001, 1.002, "%")), ElementsAre("1.00%", "1.00%", "~"));
  const Finding failed = {.status = Status::kFail,
                          .unit = "%",
                          .baseline = 1.001,
                          .current = 1.002,
                          .threshold = 1.001};
  EXPECT_THAT(Texts(FiguresOf(failed)), ElementsAre("1.001%", "1.002%", "up by under 0.01pt"));
  for (const std::string_view unit : {"", "ns", "bytes", "ops/s"}) {
    for (const double value : {1e-300, 1e-7, 0.3, 12.0, 4.82e6, 1e15, 1e300}) {
      const Figures figures = FiguresOf(value, std::nextafter(value, INFINITY), unit);
      EXPECT_NE(figures.baseline, figures.current);
      EXPECT_THAT(figures.change, StartsWith("+"));
    }
  }
}

TEST(FiguresTest, JustPastTheLimitDoesNotReadAsTheLimit) {
  Finding finding = FailureOf("f");
  finding.current = 22.001;
  EXPECT_THAT(Texts(FiguresOf(finding)), ElementsAre("20.000", "22.001", "+10.01%"));
}

TEST(FiguresTest, ChangeIsInTheTermsOfTheLimit) {
  Finding finding = FailureOf("f");
  finding.limit = "max 22";
  EXPECT_EQ(FiguresOf(finding).change, "+3");
  finding.limit = "10%";
  finding.unit = "%";
  EXPECT_EQ(FiguresOf(finding).change, "+3.00pt (+15.0%)");
}

Listing SampleListing() {
  RunBuilder bench("bench.json");
  const ColumnId time = bench.AddColumn(MetricFor("time", "ns", Kind::kBenchmark));
  const ColumnId rate = bench.AddColumn(MetricFor("throughput", "bytes/s", Kind::kBenchmark));
  const RowId parse = bench.Row({"BM_Parse", "text", "(int)"});
  for (const double sample : {1500.0, 1400.0, 1650.0}) bench.Add(parse, time, sample);
  bench.Add(parse, rate, NAN);
  bench.SetPlace(parse, "src/parse.cc", 12);
  bench.AddFlaw(parse, rate, "bench.json:9", "expected a number, found \"n/a\"");
  bench.Add(bench.Row({"::BM_Global"}), time, 20);
  bench.AddFlaw(bench.Row({"BM_Gpu"}), Flaw::kWholeRow, "bench.json:14", "was skipped: no GPU");
  bench.Warn("bench.json: CPU scaling is on");
  RunBuilder profile("cpu.folded");
  const ColumnId total = profile.AddColumn(MetricFor(kTotal, "%", Kind::kProfile));
  profile.Add(profile.Row({"leaf"}), total, 25);
  profile.Add(profile.Row({"main"}), total, 100);
  profile.AddProfile({.event = "cycles", .samples = 4000});
  Run runs[] = {*std::move(bench).Finish(), *std::move(profile).Finish()};
  runs[0].format = "gbench-json";
  runs[1].format = "folded";
  return {.runs = {std::make_shared<Run>(runs[0]), std::make_shared<Run>(runs[1])},
          .errors = {"notes.txt: no format fits"}};
}

TEST(ListingTest, MatchesGoldens) {
  ExpectGolden("render/show.txt", Rendered(SampleListing(), Format::kText));
  ExpectGolden("render/show.json", Rendered(SampleListing(), Format::kJson));
}

TEST(ListingTest, WrapsColumnsThatDoNotFit) {
  EXPECT_THAT(LinesWith(Rendered(SampleListing(), Format::kText, {.width = 44}), "  name"),
              ElementsAre(HasSubstr("time"), HasSubstr("throughput"), HasSubstr("total")));
}

TEST(ListingTest, RefusesFormatsThatItLacks) {
  EXPECT_EQ(Rendered(SampleListing(), Format::kSarif),
            "`show` has no sarif output; use text, json or csv");
  EXPECT_EQ(Rendered(SampleBacktest(), Format::kHtml),
            "`backtest` has no html output; use text, json or markdown");
}

}  // namespace
}  // namespace noworse::testing
