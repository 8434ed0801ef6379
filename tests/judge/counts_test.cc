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

// As Callgrind writes it. Only a leaf may have two callers.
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

TEST(CountsTest, NestedWrappersAndHelpersPassUnlessTheyAddCost) {
  const auto wrapped = [](int own) {
    return Stacks{{"m;outer;inner;work", 8001}, {"m;outer;inner", own}, {"m;io", 2000}};
  };
  const auto split = [](int deepest) {
    return Stacks{{"m;work", 2001}, {"m;work;a", 3000}, {"m;work;a;b", deepest}, {"m;io", 2000}};
  };
  for (const auto gate : {GateCounted, GateSampled}) {
    for (const char* keys :
         {"metric: self, max_regression: 2pt", "metric: total, max_regression: 2pt"}) {
      EXPECT_EQ(Outcome(gate(kWhole, wrapped(5), keys)), "pass") << keys;
      EXPECT_EQ(Outcome(gate(kWhole, split(3000), keys)), "pass") << keys;
      EXPECT_NE(Outcome(gate(kWhole, wrapped(4000), keys)), "pass") << keys;
      EXPECT_NE(Outcome(gate(kWhole, split(7000), keys)), "pass") << keys;
    }
  }
}

TEST(CountsTest, ARecursiveFunctionThatIsNoLongerInlinedPasses) {
  const auto call = [](std::string_view callee, int cost) {
    return absl::StrFormat("cfn=%s\ncalls=1 1\n1 %d\n", callee, cost);
  };
  const auto profile = [&](int value, const std::string& rest) {
    return absl::StrFormat(
        "# callgrind format\nevents: Ir\nfl=a.c\nfn=m\n1 5000\n%sfn=value'2\n1 4000\n%stotals: "
        "%d\n",
        call("value", value), rest, 5000 + value);
  };
  const std::string inlined = profile(5000, Cat("fn=value\n1 1000\n", call("value'2", 4000)));
  const auto apart = [&](int own) {
    return profile(4990 + own,
                   absl::StrFormat("fn=value\n1 990\n%sfn=array\n1 %d\n%s",
                                   call("array", 4000 + own), own, call("value'2", 4000)));
  };
  EXPECT_EQ(Outcome(Gate(Compare(inlined, apart(12)))), "pass");
  EXPECT_HAS(Failed(Gate(Compare(inlined, apart(900)))), "array");
}

TEST(CountsTest, ACheaperSiblingExcusesNoNewCallee) {
  const Stacks traded = {{"m;work", 5001}, {"m;io", 2000}, {"m;spin", 3000}};
  EXPECT_EQ(Outcome(GateCounted(kWhole, traded, "metric: total, max_regression: 2pt")),
            "fail: spin");
}

TEST(CountsTest, ARecordingOfAFixedLengthExcusesNoNewCallee) {
  const Stacks crowded = {{"m;work", 5601}, {"m;io", 1400}, {"m;spin;wait", 3000}};
  EXPECT_EQ(GateSampled(kWhole, crowded, "metric: total, max_regression: 2pt").verdict,
            Verdict::kFail);
}

TEST(CountsTest, AWaivedCalleeDoesNotCoverItsCallersOwnGain) {
  const Stacks before = {{"m;a;x", 2001}, {"m;a", 1000}, {"m;b", 7000}};
  const Stacks after = {{"m;a;x", 9001}, {"m;a", 2000}, {"m;b", 7000}};
  const Judged judged("metric: total, exclude: m, max_regression: 3pt",
                      Compare(InCallgrind(before), InCallgrind(after)),
                      "waivers: [{rule: r, match: x, reason: known}]\n");
  EXPECT_EQ(judged.Statuses(), "a:fail x:waived");
}

TEST(CountsTest, ACalleeThatGotDearerForAnotherCallerExplainsNothing) {
  const Stacks before = {{"m;a;x", 5001}, {"m;a", 1000}, {"m;b;x", 1000}};
  const Stacks after = {{"m;a;x", 5001}, {"m;a", 2000}, {"m;b;x", 9000}};
  const Judged judged("metric: total, match: [a, x], max_regression: 3pt",
                      Compare(InCallgrind(before), InCallgrind(after)));
  EXPECT_EQ(judged.Statuses(), "a:fail x:fail");
}

TEST(CountsTest, GrowthElsewhereDoesNotDiluteAShareBelowIgnoreBelow) {
  const auto profile = [](int other, int small) {
    return Stacks{{"m;other", other}, {"m;d", 1500}, {"m;e", small}};
  };
  const std::string keys = kOnSelf + ", match: [d, e], ignore_below: 10%";
  EXPECT_EQ(Outcome(GateCounted(profile(8000, 500), profile(40000, 3000), keys)), "fail: e");
  EXPECT_EQ(Outcome(GateCounted(profile(8000, 500), profile(40000, 900), keys)), "pass");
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

TEST(CountsTest, SlightlySlowerOlderProfilesAreADoubtAndNoProof) {
  Texts history(8, Sampled(Four(930, 330)));
  history.push_back(Sampled(Four(930, 250)));
  const auto outcome = [&](int samples) {
    return Outcome(Gate(Compare(SidesOf(history, {Sampled(Four(930, samples))})), kOnSelf));
  };
  EXPECT_EQ(outcome(370), "inconclusive: d");
  EXPECT_EQ(outcome(300), "pass");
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
