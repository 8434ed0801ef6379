#include "judge/sides.h"
#include "support/reports.h"

namespace noworse::testing {
namespace {

const std::string kOld = "name,size,depth\na,100,1\nb,100,2\nc,100,3\n";
const std::string kNew = "name,size,depth\na,120,1\nb,103,2\nc,100,9\n";

std::string ProblemsOf(const Judged& judged) {
  std::string all;
  for (const Resolution::Problem& problem : judged.judgement.resolution.problems)
    all += Cat(problem.in_rule ? "rule: " : "data: ", problem.text, "\n");
  return all;
}

TEST(ResolveTest, MakesACheckForEachMetricWithItsOverrides) {
  const Judged judged(
      "max_regression: 5%, exclude: c, overrides: [{match: '*', max_regression: 9%}, "
      "{match: a, max_regression: 50%, severity: warn}]",
      Compare(kOld, kNew));
  const std::vector<Check>& checks = judged.judgement.resolution.checks;
  ASSERT_EQ(checks.size(), 2U);
  EXPECT_EQ(NamesOf(*checks[0].comparison, checks[0].items), "a b");
  EXPECT_EQ(checks[0].TermsOf(0).limits[0].text, "50%");
  EXPECT_EQ(checks[0].TermsOf(0).severity, Severity::kWarn);
  EXPECT_EQ(checks[0].TermsOf(1).limits[0].percent, 9);
}

TEST(ResolveTest, TheRuleSetsTheDirection) {
  const Judged judged("metric: size, better: higher, max_regression: 1", Compare(kNew, kOld));
  EXPECT_FALSE(judged.judgement.resolution.checks[0].terms[0].limits[0].rising);
  EXPECT_EQ(judged.Statuses(), "a:fail b:fail");
}

TEST(ResolveTest, WhereHoldsOnEitherSide) {
  const Judged judged("metric: size, where: depth > 2, max: 1", Compare(kNew, kOld));
  EXPECT_EQ(judged.Statuses(), "c:fail");
}

TEST(ResolveTest, AnAggregateIsOneSeries) {
  const Judged judged("metric: size, aggregate: sum, max_regression: 5%", Compare(kOld, kNew));
  const Check& check = judged.judgement.resolution.checks.back();
  EXPECT_EQ(check.table->At(0).current, 323);
  EXPECT_EQ(check.parts->items.size(), 3U);
  EXPECT_EQ(judged.Statuses(), "sum(*):fail");
}

TEST(ResolveTest, TellsTheRulesProblemsFromTheMeasurements) {
  EXPECT_HAS(ProblemsOf({"match: zzz, max: 1", Compare(kOld, kNew)}),
             "rule: noworse.yaml:3: rule \"r\": it selects nothing");
  const Judged bad("metric: size, max: 1", Compare(kOld, ReplaceAll(kNew, "103", "n/a")));
  EXPECT_HAS(ProblemsOf(bad), "data: in:3: size of \"b\"");
  EXPECT_FALSE(bad.judgement.resolution.MeasurementStatus().ok());
}

TEST(ResolveTest, ASourceAloneNeedsNoBaselineAndNoOtherSource) {
  const Config config = RulesOf(WithRule(
      "source: code, metric: size, where: cpu.total > 1%, against: v1, max_regression: 0"));
  const Resolution resolution = ResolveAlone(config.rules, Compare(SidesOf({}, {kNew})));
  EXPECT_TRUE(resolution.problems.empty());
  EXPECT_EQ(resolution.checks.at(0).items.size(), 3U);
}

TEST(ViolationsTest, CountsWhatItSkipsAndNotWhatItIgnores) {
  const auto checked = [](const std::string& keys) {
    return Judged(keys, Compare(kOld, kNew)).judgement.violations.results[0].checked;
  };
  EXPECT_EQ(checked("metric: depth, max_regression: 0"), 3U);
  EXPECT_EQ(checked("metric: depth, max_regression: 0, ignore_below: 2"), 2U);
}

TEST(ViolationsTest, ABoundSeesWhatDidNotChange) {
  EXPECT_EQ(Judged("metric: depth, max: 1", Compare(kOld, kOld)).Statuses(), "b:fail c:fail");
  EXPECT_EQ(Judged("metric: depth, max: 1, ratchet: true", Compare(kOld, kOld)).Statuses(), "");
}

TEST(ViolationsTest, ARuleObjectsOnceToAnAddedRow) {
  const Judged judged("max: 999, on_added: warn", Compare(kOld, kOld + "d,1,1\n"));
  EXPECT_EQ(judged.Statuses(), "d:warn");
  EXPECT_EQ(judged.judgement.decision.outcomes[0].violation->type, Violation::Type::kAdded);
}

TEST(ViolationsTest, ATightRatchetWantsAGainKept) {
  const Judged judged("metric: depth, max: 2, ratchet: tight", Compare(kNew, kOld));
  EXPECT_EQ(judged.judgement.decision.outcomes.at(0).violation->type,
            Violation::Type::kUnacceptedGain);
}

// Decide() is given violations that no data stands behind.
class DecideTest : public ::testing::Test {
 protected:
  // `tests` is how many benchmarks the source has.
  static Status StatusOf(const Evidence& evidence, Severity severity = Severity::kFail,
                         int tests = 1) {
    std::string suite;
    for (int i = 0; i < tests; ++i) absl::StrAppendFormat(&suite, "BenchmarkB%d-2 9 5 ns/op\n", i);
    const Judged judged("max_regression: 5%", Compare(suite, suite));
    Violations violations = judged.judgement.violations;
    violations.results[0].violations = {
        {.severity = severity,
         .limit = violations.results[0].check->terms[0].limits.data(),
         .evidence = evidence}};
    return Decide(violations, {}).outcomes[0].status;
  }
};

TEST_F(DecideTest, OnlyAProvenStoryOfAClearChangeAcquits) {
  Evidence evidence = {{1, 2}, 0.001};
  evidence.excuse = {Excuse::Type::kDisplaced};
  EXPECT_EQ(StatusOf(evidence), Status::kInconclusive);
  evidence.excuse->proven = true;
  EXPECT_EQ(StatusOf(evidence), Status::kInfo);
  evidence.excuse->type = Excuse::Type::kFromCallee;
  EXPECT_EQ(StatusOf(evidence), Status::kWarn);
  evidence.p_value = 0.3;
  EXPECT_EQ(StatusOf(evidence), Status::kInconclusive);
}

TEST_F(DecideTest, ThePValueIsHeldToAnAlphaThatTheTestsShare) {
  EXPECT_EQ(StatusOf({{1, 2}}), Status::kFail);
  EXPECT_EQ(StatusOf({{1, 2}, 0.01}), Status::kFail);
  EXPECT_EQ(StatusOf({{1, 2}, 0.2}), Status::kInconclusive);
  EXPECT_EQ(StatusOf({{1, 2}, 0.01}, Severity::kFail, 100), Status::kInconclusive);
}

TEST_F(DecideTest, ADoubtKeepsAnyPValueFromFailing) {
  EXPECT_EQ(StatusOf({{1, 2}, 1e-9, doubts::OtherCpu()}), Status::kInconclusive);
}

TEST_F(DecideTest, AWarningNeverMakesTheVerdictInconclusive) {
  EXPECT_EQ(StatusOf({{1, 2}, 0.01}, Severity::kWarn), Status::kWarn);
  EXPECT_EQ(StatusOf({{1, 2}, 0.2}, Severity::kWarn), Status::kInfo);
}

TEST(StaleBaselineTest, LeavesARegressionInconclusiveButNotABound) {
  Sides sides = SidesOf({kOld}, {kNew});
  Stored(sides).distance = 51;
  Stored(sides).max_distance = 50;
  EXPECT_EQ(Judged("metric: size, max_regression: 5%", Compare(sides)).Statuses(),
            "a:inconclusive");
  EXPECT_EQ(Judged("metric: size, max: 110", Compare(sides)).Statuses(), "a:fail");
}

TEST(WaiversTest, WaiveOnlyWhatTheyNameUpToTheirValueAndDay) {
  const auto statuses = [](const std::string& keys) {
    return Judged("metric: size, max_regression: 0", Compare(kOld, kNew),
                  "waivers: [{rule: r, reason: x, " + keys + "}]\n")
        .Statuses();
  };
  EXPECT_EQ(statuses("match: a"), "a:waived b:fail");
  EXPECT_EQ(statuses("up_to: 110"), "a:fail b:waived");
  EXPECT_EQ(statuses("until: 2026-06-01"), "a:waived b:waived");
  EXPECT_EQ(statuses("until: 2026-05-31"), "a:fail b:fail");
}

TEST(SelectionTest, ListsChangesWithNoRule) {
  const ComparisonPtr comparison = Compare(kOld + "gone,7,7\n", kNew);
  const std::vector<Selection> selections =
      SelectSeries(comparison, {*Pattern::Parse("size")}, {}).value;
  std::vector<std::string> changes;
  selections.at(0).ForEachChange(false, [&](const SeriesChange& change) {
    changes.push_back(Cat((*comparison)[change.item].name, " ", NameOf(change.change)));
  });
  EXPECT_THAT(changes, ::testing::ElementsAre("a changed", "b changed", "gone removed"));
  EXPECT_TRUE(SelectSeries(comparison, {}, {*Pattern::Parse("z")}).is_none());
}

}  // namespace
}  // namespace noworse::testing
