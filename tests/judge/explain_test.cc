#include "judge/explain/explain.h"

#include "judge/sides.h"
#include "support/reports.h"

namespace noworse::testing {
namespace {

// A hundred rows, of which the first `grown` are larger by their number.
std::string Sizes(int grown) {
  std::string text = "name,size\n";
  for (int row = 1; row <= 100; ++row)
    absl::StrAppendFormat(&text, "f%d,%d\n", row, 1000 + (row <= grown ? row : 0));
  return text;
}

TEST(ExplainTest, SaysWhatHappenedAndWhatWouldClearIt) {
  const Judged judged("max_regression: 5%, message: ask first", Compare(Sizes(0), Sizes(51)));
  const Finding finding = Explain(judged.judgement, {.testbed = "arm"}).findings[0];
  EXPECT_EQ(finding.message, "size of f51 rose from 1,000 to 1,051 (+5.1%), past the limit of 5%.");
  EXPECT_EQ(finding.remedy, "bring it down to 1,050");
  EXPECT_EQ(finding.advice, "ask first");
  EXPECT_EQ(finding.testbed, "arm");
}

TEST(ExplainTest, ListsMoreWhenAskedButCountsTheSame) {
  const Judged judged("max_regression: 5%", Compare(Sizes(0), Sizes(60)));
  const Report some = Explain(judged.judgement, {});
  const Report all = Explain(judged.judgement, {.all = true});
  EXPECT_EQ(some.findings.size(), 10U + 40);
  EXPECT_EQ(some.omitted_findings, 10U);
  EXPECT_EQ(all.findings.size(), 100U);
  for (const Report* report : {&some, &all}) {
    EXPECT_EQ(report->rules[0].checked, 100U);
    EXPECT_EQ(report->rules[0].failed, 10U);
  }
}

TEST(ExplainTest, DrawsTreesOnlyWhenAsked) {
  const Judged judged("max_regression: 2pt", Compare("m;a 10\nm;b 10\n", "m;a 10\nm;b 11\n"));
  EXPECT_TRUE(Explain(judged.judgement, {}).sources[0].profiles[0].tree.empty());
  EXPECT_EQ(Explain(judged.judgement, {.pictures = true}).sources[0].profiles[0].tree.size(), 3U);
}

TEST(ExplainTest, GivesTheWholeShareOfFunctionsThatTheTreeLeavesOut) {
  std::string stacks = "m;big 90000\n";
  for (int i = 0; i < 1000; ++i) absl::StrAppendFormat(&stacks, "m;c%d;spread 10\n", i);
  const Judged judged("max_regression: 2pt", Compare(stacks, stacks));
  const ProfileSummary profile =
      Explain(judged.judgement, {.pictures = true}).sources[0].profiles[0];
  EXPECT_EQ(std::ranges::count(profile.tree, "spread", &TreeFrame::name), 0);
  ASSERT_EQ(profile.functions.size(), 1003U);
  EXPECT_EQ(profile.functions[2].name, "spread");
  EXPECT_DOUBLE_EQ(profile.functions[2].current, 10);
}

TEST(ExplainTest, NamesEveryPartThatWorsenedASum) {
  const Judged judged("aggregate: sum, max_regression: 0%", Compare(Sizes(0), Sizes(12)));
  EXPECT_EQ(Explain(judged.judgement, {}).findings[0].causes.size(), 12U);
}

// Twelve benchmarks, of which the first `slowed` take half as long again.
std::string SlowedSuite(int slowed) {
  std::string text;
  for (int row = 0; row < 12; ++row)
    absl::StrAppendFormat(&text, "BenchmarkB%d-2 100 %d ns/op\n", row, row < slowed ? 150 : 100);
  return text;
}

TEST(ExplainTest, SaysWhenAWholeSuiteMoved) {
  const auto alerts = [](int slowed) {
    const Judged judged("max_regression: 5%", Compare(SlowedSuite(0), SlowedSuite(slowed)));
    return Join(Explain(judged.judgement, {}).alerts, "\n");
  };
  EXPECT_EQ(alerts(11),
            "code: the whole suite moved: time is worse in 11 of 12 benchmarks, by 50% at the "
            "median; look for one cause, in code that they share or in the machine");
  EXPECT_EQ(alerts(6), "");
}

TEST(ExplainTest, WithNothingGatedABadCellOnlyWarns) {
  const ComparisonPtr comparison = Compare(Sizes(0), ReplaceAll(Sizes(2), "1001", "n/a"));
  const Report report = ExplainChanges(*comparison, SelectSeries(comparison, {}, {}).value, {});
  EXPECT_FALSE(report.gated);
  EXPECT_EQ(Outcome(report), "pass");
  EXPECT_HAS(Join(report.warnings, ""), "size of \"f1\"");
  EXPECT_EQ(NamesWith(Status::kInfo, report), "f2");
}

}  // namespace
}  // namespace noworse::testing
