// What each key of a rule does, on tables of exact values.

#include "support/project.h"

namespace noworse::testing {
namespace {

struct RuleCase {
  std::string_view keys;
  std::string_view before;  // Rows of `name,size`, split by spaces.
  std::string_view after;
  std::string_view outcome;  // For an error, a part of it.
};

std::string SizeTable(std::string_view rows) {
  return Cat("name,size\n", ReplaceAll(rows, " ", "\n"), "\n");
}

Report ApplyRule(const RuleCase& each, std::string_view more_yaml = "") {
  const Project project(Cat("rules:\n  - {id: r, ", each.keys, "}\n", more_yaml));
  project.Write("before.csv", SizeTable(each.before));
  project.Write("after.csv", SizeTable(each.after));
  return project.Gate("diff before.csv after.csv --rules noworse.yaml");
}

void ExpectOutcomes(const std::vector<RuleCase>& cases) {
  for (const RuleCase& each : cases) {
    SCOPED_TRACE(Cat(each.keys, ": ", each.before, " to ", each.after));
    const Report report = ApplyRule(each);
    if (report.verdict == Verdict::kError) {
      EXPECT_HAS(Outcome(report), each.outcome);
    } else {
      EXPECT_EQ(Outcome(report), each.outcome);
    }
  }
}

TEST(RuleKeysTest, MaxRegression) {
  ExpectOutcomes({
      {"max_regression: 10%", "f,20 g,20", "f,23 g,22", "fail: f"},
      {"max_regression: 10%", "f,0.3", "f,0.33", "pass"},
      {"max_regression: 10%", "f,0 g,0", "f,1 g,0", "fail: f"},
      {"max_regression: 10%", "f,-10 g,-10", "f,-8 g,-12", "fail: f"},
      {"max_regression: 3", "f,1 g,1", "f,5 g,4", "fail: f"},
      {"max_regression: 0", "f,0.4 g,1", "f,0.4000000000000001 g,2", "fail: g"},
      {"max_regression: [10%, 3]", "f,1 g,100 h,10", "f,3 g,109 h,14", "fail: h"},
      {"max_regression: 10%, better: higher", "f,10 g,10", "f,20 g,8", "fail: g"},
      {"max_regression: 10%, ignore_below: 5", "f,1 g,1", "f,4 g,6", "fail: g"},
      {"max_regression: 10%, severity: warn", "f,1", "f,4", "pass"},
  });
}

TEST(RuleKeysTest, BoundsAndRatchets) {
  ExpectOutcomes({
      {"max: 10", "f,20 g,1", "f,20 g,10", "fail: f"},
      {"min: 10", "f,20 g,10", "f,9 g,10", "fail: f"},
      {"max: 10, ratchet: true", "f,20 g,20 h,5", "f,20 g,21 h,11", "fail: g h"},
      {"max: 10, ratchet: true", "f,20", "f,15 new,11", "fail: new"},
      {"max: 10, ratchet: tight", "f,20 g,9", "f,15 g,2", "fail: f"},
  });
}

TEST(RuleKeysTest, Selection) {
  ExpectOutcomes({
      {"max: 1, match: 'a/*'", "a/b/c,1 b,1", "a/b/c,2 b,2", "fail: a/b/c"},
      {"max: 1, match: ['/^f[0-9]$/', g]", "f1,1 f12,1 g,1", "f1,2 f12,2 g,2", "fail: f1 g"},
      {"max: 1, match: '[unknown]'", "[unknown],1", "[unknown],2", "fail: [unknown]"},
      {"max: 1, exclude: 'test_*'", "f,1 test_f,1", "f,2 test_f,2", "fail: f"},
      {"max_regression: 0, where: size > 10", "f,5 g,10 h,1", "f,6 g,11 h,1", "fail: g"},
      {"max_regression: 0, overrides: [{match: 'g*', max_regression: 5}, {match: g2, "
       "max_regression: 1}]",
       "f,1 g1,1 g2,1", "f,2 g1,4 g2,4", "fail: f g2"},
  });
}

TEST(RuleKeysTest, Aggregates) {
  ExpectOutcomes({
      {"max_regression: 0, aggregate: sum", "f,5 g,5", "f,9 g,1", "pass"},
      {"max_regression: 0, aggregate: sum", "f,5 g,5", "f,5 g,5 h,1", "fail: sum(*)"},
      {"max_regression: 0, aggregate: mean", "f,5 g,5", "f,5 g,5 h,99", "pass"},
      {"max_regression: 0, aggregate: max", "f,5 g,5", "f,1 g,5 h,6", "fail: max(*)"},
      {"max_regression: 1%, aggregate: geomean", "f,1 g,100", "f,2 g,50", "pass"},
      {"max_regression: 1%, aggregate: p95", "f,1 g,100", "f,1 g,110", "fail: p95(*)"},
      {"max_regression: 0, aggregate: count, where: size > 5", "f,5 g,9", "f,6 g,9",
       "fail: count(size > 5)"},
  });
}

TEST(RuleKeysTest, AddedAndRemoved) {
  ExpectOutcomes({
      {"max_regression: 0", "f,1 g,1 h,1", "f,1 g,1 i,50", "pass"},
      {"on_added: fail", "f,1", "f,1 g,1", "fail: g"},
      {"on_removed: fail", "f,1 g,1 h,1", "f,1", "fail: g h"},
      {"max_regression: 0, on_removed: ignore", "f,1 g,1 h,1", "f,1", "pass"},
  });
}

TEST(RuleKeysTest, ARuleThatCannotJudgeIsAnError) {
  ExpectOutcomes({
      {"max: 1, match: nothing*", "f,1", "f,1", "noworse.yaml:2: rule \"r\": it selects nothing"},
      {"max: 1, metric: sise", "f,1", "f,1", "did you mean \"size\""},
      {"max: 1, group: lib", "f,1", "f,1", "it selects nothing"},
      {"max_regression: 20us, metric: size", "f,1", "f,1", "does not fit the metric \"size\""},
      {"max_regression: 0, under: main", "f,1", "f,1", "`under` needs"},
      {"max_regression: 0, match: g", "f,1 g,1 h,1", "f,1 h,1", "all that it matched is gone"},
      {"max_regression: 0", "f,1 g,1 h,1", "f,1 x,7 y,9", "another program"},
      {"max_regression: 0", "f,1 g,1 h,1", "f,1 g,nan h,1", "after.csv:3"},
      {"max_regression: 0", "f,1 g,1 h,1", "f,1 g,1 h,many", "after.csv:4"},
  });
}

TEST(WaiversTest, ExcuseOnlyWhatTheySay) {
  const RuleCase grown = {"max_regression: 0", "f,1 g,1", "f,5 g,5"};
  const auto waived = [&](std::string_view keys) {
    return ApplyRule(grown, Cat("waivers:\n  - {rule: r, reason: needed, ", keys, "}\n"));
  };
  const Report one = waived("match: f");
  EXPECT_EQ(Outcome(one), "fail: g");
  EXPECT_EQ(NamesWith(Status::kWaived, one), "f");
  EXPECT_HAS(FindingFor("f", one).note, "needed");
  EXPECT_EQ(Outcome(waived("up_to: 5")), "pass");
  EXPECT_EQ(Outcome(waived("up_to: 4")), "fail: f g");
  EXPECT_EQ(Outcome(waived("until: 2999-01-01")), "pass");

  const Report expired = waived("until: 2001-01-01");
  EXPECT_EQ(Outcome(expired), "fail: f g");
  EXPECT_HAS(Join(expired.warnings, ""), "expired on 2001-01-01");
  EXPECT_HAS(Outcome(waived("up_to: 4ms")), "noworse.yaml:4: up_to: \"4ms\" does not fit");
  EXPECT_HAS(Join(waived("match: other").warnings, ""), "waives nothing");
}

TEST(RuleKeysTest, AMistypedNameDoesNotGoUnseen) {
  const Report report =
      ApplyRule({"max: 9, overrides: [{match: prase, max: 1}]", "parse,5", "parse,5"});
  EXPECT_HAS(Join(report.warnings, ""), "an override is unused: no name matches \"prase\"");

  const Project project("sources: {code: a.csv}\nrules: [{metric: [size, lnes], max: 9}]\n");
  project.Write("a.csv", "name,size,lines\nf,1,1\n");
  EXPECT_HAS(Outcome(project.Gate()), "has no metric \"lnes\"");
}

TEST(FindingsTest, SayWhatWouldClearThemWorstFirst) {
  const Report report =
      ApplyRule({"max_regression: 10%, message: split it", "f,20 g,20", "f,23 g,40"});
  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_EQ(report.findings[0].name, "g");
  EXPECT_NEAR(*report.findings[1].change_percent, 15, 1e-9);
  EXPECT_EQ(report.findings[1].remedy, "bring it down to 22");
  EXPECT_EQ(report.findings[1].advice, "split it");
  EXPECT_EQ(report.rules[0].checked, 2U);
}

TEST(AssumedDirectionTest, IsShownAndALargeGainAsksForBetter) {
  const Project project;
  project.Write("old", "name,widgets\na,100\n");
  project.Write("new", "name,widgets\na,50\n");
  EXPECT_HAS(project.Run("show old").out, "assumed: lower is better for widgets");
  EXPECT_TRUE(FindingFor("a", project.Gate("diff new old --max-regression 5%")).direction_assumed);
  EXPECT_HAS(Join(project.Gate("diff old new --max-regression 5%").warnings, ""), "`better`");
  project.Write("rules.yaml", "rules: [{metric: widgets, better: lower, max_regression: 5%}]");
  EXPECT_EQ(Join(project.Gate("diff old new --rules rules.yaml").warnings, ""), "");
}

}  // namespace
}  // namespace noworse::testing
