// Only absolute costs acquit a symbol, and exact ones decide.

#include <map>

#include "judge/explain/explain.h"
#include "judge/sides.h"
#include "support/reports.h"

namespace noworse::testing {
namespace {

using Stacks = std::map<std::string, int>;

std::string Sampled(const Stacks& stacks) {
  std::string text;
  for (const auto& [stack, cost] : stacks) absl::StrAppendFormat(&text, "%s %d\n", stack, cost);
  return text;
}

// As Callgrind writes it. No function may have two callers.
std::string InCallgrind(const Stacks& stacks) {
  std::string body;
  int total = 0;
  for (const auto& [stack, cost] : stacks) {
    const std::vector<std::string_view> frames = Split(stack, ';');
    for (size_t i = 0; i + 1 < frames.size(); ++i)
      absl::StrAppendFormat(&body, "fn=%s\ncfn=%s\ncalls=1 1\n1 %d\n", frames[i], frames[i + 1],
                            cost);
    absl::StrAppendFormat(&body, "fn=%s\n1 %d\n", frames.back(), cost);
    total += cost;
  }
  return absl::StrFormat("# callgrind format\nevents: Ir\nfl=a.c\n%stotals: %d\n", body, total);
}

Report Gate(const ComparisonPtr& comparison, const std::string& keys = "max_regression: 2pt") {
  return Explain(Judged(keys, comparison).judgement, {});
}
Report GateCounted(const Stacks& baseline, const Stacks& current,
                   const std::string& keys = "max_regression: 2pt") {
  return Gate(Compare(InCallgrind(baseline), InCallgrind(current)), keys);
}
Report GateSampled(const Stacks& baseline, const Stacks& current,
                   const std::string& keys = "max_regression: 2pt") {
  return Gate(Compare(Sampled(baseline), Sampled(current)), keys);
}

const std::string kOnSelf = "metric: self, max_regression: 2pt";

const Stacks kWhole = {{"m;work", 8001}, {"m;io", 2000}};
const Stacks kSplit = {{"m;work", 5001}, {"m;work;part", 3000}, {"m;io", 2000}};
const Stacks kGrown = {{"m;work", 8001}, {"m;work;part", 3000}, {"m;io", 2000}};

TEST(CountsTest, ANewCalleeIsInliningOnlyIfItsCallerGotCheaper) {
  for (const Report& moved : {GateCounted(kWhole, kSplit), GateSampled(kWhole, kSplit),
                              GateCounted(kSplit, kWhole), GateSampled(kSplit, kWhole)}) {
    EXPECT_EQ(Outcome(moved), "pass");
    EXPECT_HAS(moved.findings[0].note, "the cost only moved here");
  }
  EXPECT_HAS(Outcome(GateCounted(kWhole, kGrown)), "fail: part");
  EXPECT_HAS(Outcome(GateSampled(kWhole, kGrown, kOnSelf)), "inconclusive: part");
}

TEST(CountsTest, InliningDoesNotCoverARiseBesideIt) {
  EXPECT_HAS(Failed(GateCounted(kSplit, {{"m;work", 8500}, {"m;io", 2000}})), "work");
}

TEST(CountsTest, ARiseThatDwarfsItsNeighboursIsNoInlining) {
  const Stacks usual = {{"m;f", 9000}, {"m;f;g", 1000}};
  EXPECT_EQ(Outcome(GateSampled(usual, {{"m;f", 90000}, {"m;f;g", 1000}}, kOnSelf)), "fail: f");
  EXPECT_EQ(Outcome(GateSampled(usual, {{"m;f", 9000}, {"m;f;g", 20000}}, kOnSelf)), "fail: g");
}

TEST(CountsTest, AGreaterRiseOfItsCalleeDoesNotHideACallersOwn) {
  const Stacks grown = {{"m;work", 7001}, {"m;work;part", 30000}, {"m;io", 2000}};
  EXPECT_EQ(Outcome(GateCounted(kSplit, grown, "metric: total, max_regression: 2pt")),
            "fail: part work");
}

TEST(CountsTest, ACostThatMovedOrIsInheritedStillBreaksABound) {
  EXPECT_EQ(Outcome(GateCounted(kWhole, kSplit, kOnSelf + ", match: part, max: 20%")),
            "fail: part");
  const Stacks grown = {{"m;work", 5001}, {"m;work;part", 9000}, {"m;io", 2000}};
  EXPECT_EQ(Outcome(GateCounted(kSplit, grown,
                                "metric: total, exclude: m, max_regression: 2pt, max: 85%")),
            "fail: part work");
}

TEST(CountsTest, AChangeWithinTheNoiseIsNoInlining) {
  const Report report =
      GateSampled({{"m;f", 5}, {"m;f;g", 4}, {"m;h", 70}}, {{"m;f", 9}, {"m;h", 70}});
  EXPECT_EQ(Outcome(report), "inconclusive: f");
}

TEST(CountsTest, ANewWrapperPassesUnlessItAddsCost) {
  const Stacks direct = {{"m;work", 40000}, {"m;io", 60000}};
  const auto wrapped = [](int own) {
    return Stacks{{"m;shim", own}, {"m;shim;work", 40000}, {"m;io", 60000}};
  };
  EXPECT_EQ(Outcome(GateCounted(direct, wrapped(5))), "pass");
  EXPECT_EQ(Outcome(GateSampled(direct, wrapped(5))), "pass");
  EXPECT_HAS(Failed(GateCounted(direct, wrapped(9000))), "shim");
}

Stacks Four(int three, int fourth) {
  return {{"m;a", three + 1}, {"m;b", three}, {"m;c", three}, {"m;d", fourth}};
}

TEST(CountsTest, AnothersGainExcusesAShareOnlyIfTheCountsAgree) {
  EXPECT_EQ(Outcome(GateCounted(Four(5000, 5000), Four(5000, 1000))), "pass");
  EXPECT_EQ(Outcome(GateSampled(Four(5000, 5000), Four(5000, 1000))), "pass");
  EXPECT_HAS(Outcome(GateCounted(Four(5000, 5000), Four(15000, 5000), kOnSelf)), "fail: a b c");
  EXPECT_HAS(Outcome(GateSampled(Four(5000, 5000), Four(15000, 5000), kOnSelf)),
             "inconclusive: a b c");
}

TEST(CountsTest, TheOneSymbolThatDidNotGetCheaperDoesNotFail) {
  EXPECT_EQ(Outcome(GateCounted(Four(5000, 5000), Four(1000, 5000))), "pass");
  EXPECT_EQ(Outcome(GateSampled(Four(5000, 5000), Four(1000, 5000), kOnSelf)), "inconclusive: d");
}

TEST(CountsTest, ExactCountsShowWhatEqualSharesHide) {
  const Report report = GateCounted(Four(5000, 5000), Four(10000, 10000), kOnSelf);
  EXPECT_EQ(Outcome(report), "fail: a b c d");
  EXPECT_NEAR(*FindingFor("d", report).current, 50, 0.01);
  EXPECT_EQ(Outcome(GateCounted(Four(5000, 5000), Four(10000, 10000), "metric: self, max: 30%")),
            "pass");
}

TEST(CountsTest, AnAggregateOfSharesIsJudgedByItsCountsToo) {
  const std::string sum = "metric: self, match: [a, b], aggregate: sum, max_regression: 2pt";
  EXPECT_EQ(Outcome(GateCounted(Four(5000, 5000), Four(5000, 1000), sum)), "pass");
  EXPECT_EQ(GateCounted(Four(5000, 5000), Four(6000, 6000), sum).verdict, Verdict::kFail);
}

TEST(CountsTest, AShareThatFellAtTheSameCostIsNotImproved) {
  const Report report = GateCounted(Four(5000, 5000), Four(5000, 9000));
  EXPECT_EQ(FindingFor("a", report).change, Change::kChanged);
}

TEST(CountsTest, ExactRepeatsMustAgree) {
  const std::string usual = InCallgrind(Four(500000, 500000));
  const auto with_repeat = [&](int cost) {
    return Outcome(
        Gate(Compare(SidesOf({usual}, {usual, InCallgrind(Four(500000, cost)), usual}))));
  };
  EXPECT_EQ(with_repeat(500040), "pass");
  EXPECT_HAS(with_repeat(600000), "so the two are no repeats of one run");
}

TEST(CountsTest, TheBasesOwnProfileCountsAgainstASlowerHistory) {
  Texts history(8, Sampled(Four(5000, 9000)));
  history.push_back(Sampled(Four(5000, 5000)));
  EXPECT_EQ(Outcome(Gate(Compare(SidesOf(history, {history[0]})), kOnSelf)), "fail: d");
}

TEST(SymbolNamesTest, AFewSamplesAreNoRename) {
  const ComparisonPtr comparison = Compare("m;a 60\nm;gc;lock 1\n", "m;a 60\nm;gc;sweep 1\n");
  EXPECT_TRUE(comparison->renamed().empty());
}

TEST(SymbolNamesTest, PatternsAlsoMatchTheBareName) {
  const auto profile = [](int hot) {
    return Stacks{{"m;int lib::Sort<int>(int*)", hot}, {"m;app::Go[abi:cxx11](lib::Job)", 900}};
  };
  const std::string limit = "metric: self_cost, max_regression: 1%, ";
  EXPECT_HAS(Failed(GateCounted(profile(100), profile(200), limit + "match: 'lib::*'")), "Sort");
  EXPECT_EQ(Outcome(GateCounted(profile(100), profile(200), limit + "match: 'app::Go'")), "pass");
}

}  // namespace
}  // namespace noworse::testing
