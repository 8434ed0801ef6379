#include "weakening/config_edits.h"

#include "base/text.h"
#include "config/loading.h"

namespace noworse::testing {
namespace {

struct PolicyCase {
  std::string before;
  std::string after;
  std::string said;
};

std::string Loosenings(const std::string& before, const std::string& after) {
  std::vector<std::string> lines;
  for (const PolicyChange& change : FindLoosenings(RulesOf(before), RulesOf(after))) {
    lines.push_back(Cat(change.kind, " ", change.subject, "|", change.before, "|", change.after));
  }
  return Join(lines, "\n");
}

std::string RuleLoosenings(const std::string& before, const std::string& after) {
  return ReplaceAll(Loosenings(WithRule("id: r, " + before), WithRule("id: r, " + after)),
                    "rule loosened r|", "");
}

TEST(PolicyTest, SeesALooseningAndNotItsReverse) {
  const PolicyCase cases[] = {
      {"max: 1ms", "max: 1001us", "max: 1ms|max: 1001us"},
      {"min: 5", "min: 4", "min: 5|min: 4"},
      {"metric: m, max: 9, min: 1", "metric: m, min: 1", "max: 9|max: unset"},
      {"max_regression: 5%", "max_regression: 6%", "max_regression: 5%|max_regression: 6%"},
      {"metric: m, max_regression: 0", "metric: m, max_regression: 1ms",
       "max_regression: 0|max_regression: 1ms"},
      {"metric: m, max_regression: 5%", "metric: m, max_regression: [5%, 1ms]",
       "max_regression: 5%|max_regression: [1ms, 5%]"},
      {"max: 9", "max: 9, ignore_below: 20", "ignore_below: unset|ignore_below: 20"},
      {"max: 9", "max: 9, severity: warn", "severity: fail|severity: warn"},
      {"max: 9, noise: none", "max: 9", "noise: none|noise: auto"},
      {"max: 9", "max: 9, ratchet: true", "ratchet: false|ratchet: true"},
      {"max: 9, ratchet: tight", "max: 9, ratchet: true", "ratchet: tight|ratchet: true"},
      {"max: 9", "max: 9, optional: true", "optional: false|optional: true"},
      {"max: 9, on_added: warn", "max: 9", "on_added: warn|on_added: unset"},
      {"max: 9, on_removed: fail", "max: 9", "on_removed: fail|on_removed: unset"},
      {"max: 9", "max: 9, on_removed: ignore", "on_removed: unset|on_removed: ignore"},
      {"max: 9", "max: 9, match: a*", "match: unset|match: a*"},
      {"max: 9, match: a*", "max: 9, match: [ab*, ac]", "match: a*|match: [ab*, ac]"},
      {"max: 9, metric: [a, b]", "max: 9, metric: a", "metric: [a, b]|metric: a"},
      {"max: 9", "max: 9, group: src/*", "group: unset|group: src/*"},
      {"max: 9", "max: 9, exclude: a", "exclude: unset|exclude: a"},
      {"max: 9, exclude: ab", "max: 9, exclude: a*", "exclude: ab|exclude: a*"},
      {"max: 9", "max: 9, where: a > 1", "where: unset|where: a > 1"},
      {"max: 9, where: a >= 1", "max: 9, where: a > 1", "where: a >= 1|where: a > 1"},
      {"max: 9", "max: 9, overrides: [{match: a, max: 10}]", "max: 9 for a|max: 10 for a"},
      {"max: 9, overrides: [{group: g, max: 5}]", "max: 9", "max: 5 for g|max: 9 for g"},
      {"max: 9", "max: 9, overrides: [{match: a, severity: ignore}]",
       "severity: fail for a|severity: ignore for a"},
      {"max: 9, overrides: [{match: ab, max: 20}]", "max: 9, overrides: [{match: a*, max: 20}]",
       "max: 9 for a*|max: 20 for a*"},
      {"max: 9, overrides: [{match: a*, max: 30}, {match: ab, max: 20}]",
       "max: 9, overrides: [{match: ab, max: 20}, {match: a*, max: 30}]",
       "max: 20 for ab|max: 30 for ab"},
      {"max: 9, overrides: [{match: a, severity: warn}]",
       "max: 10, overrides: [{match: a, severity: warn}]", "max: 9|max: 10"}};
  for (const PolicyCase& one : cases) {
    EXPECT_EQ(RuleLoosenings(one.before, one.after), one.said) << one.after;
    EXPECT_EQ(RuleLoosenings(one.after, one.before), "") << one.after;
  }
}

TEST(PolicyTest, SeesChangesThatMayGoEitherWay) {
  for (const std::string key :
       {"better: higher", "against: v1", "against: {tag: v*}", "aggregate: mean", "under: main"}) {
    const std::string plain = "metric: m, max_regression: 5%";
    EXPECT_THAT(RuleLoosenings(plain, Cat(plain, ", ", key)), ::testing::EndsWith(key));
    EXPECT_THAT(RuleLoosenings(Cat(plain, ", ", key), plain), ::testing::StartsWith(key));
  }
  EXPECT_EQ(RuleLoosenings("metric: m, max_regression: 5%", "metric: m, max_regression: 2pt"),
            "max_regression: 5%|max_regression: 2pt");
  EXPECT_EQ(RuleLoosenings("aggregate: mean, max: 9, match: a", "aggregate: mean, max: 9"),
            "match: a|match: unset");
  EXPECT_THAT(RuleLoosenings("max_regression: 5%", "max_regression: 5%, max: 1ms"),
              ::testing::StartsWith("metric: all that fit"));
}

TEST(PolicyTest, SaysNothingOfOrderSpellingOrNames) {
  const PolicyCase cases[] = {{"max: 1ms, match: [a, b], message: x", "match: [b, a], max: 1000us"},
                              {"max: 9, overrides: [{match: a*, max: 20}, {match: b*, max: 30}]",
                               "max: 9, overrides: [{match: b*, max: 30}, {match: a*, max: 20}]"},
                              {"max: 9, overrides: [{match: [a, b], max: 20}]",
                               "max: 9, overrides: [{match: b, max: 20}, {match: a, max: 20}]"},
                              {"max: 9, overrides: [{match: /a/, max: 20}, {match: /b/, max: 30}]",
                               "max: 9, overrides: [{match: /a/, max: 20}, {match: /b/, max: 30}]"},
                              {"id: old, max: 9", "id: new, max: 8"},
                              {"max: 9}\n  - {max: 2ms", "max: 2ms}\n  - {max: 9"},
                              {"source: [code, cpu, bench], max: 9", "max: 9"}};
  for (const PolicyCase& one : cases) {
    EXPECT_EQ(Loosenings(WithRule(one.before), WithRule(one.after)), "") << one.after;
  }
}

TEST(PolicyTest, SeesRulesAndSourcesGo) {
  EXPECT_EQ(Loosenings(WithRule("id: r, metric: m, max: 9"), kThreeSources),
            "rule removed r|metric: m, max: 9|");
  EXPECT_EQ(Loosenings(WithRule("id: r, max: 9"), WithRule("id: r, source: [code, cpu], max: 9")),
            "rule removed r on bench|max: 9|");
  EXPECT_EQ(Loosenings("sources: {a: x, b: y}", "sources: {a: x, c: z}"), "source removed b|y|");
}

TEST(PolicyTest, SeesEverySettingOfASource) {
  for (const std::string key :
       {"group_by: file", "format: csv", "columns: [a, b]", "name_column: a", "group_column: a",
        "event: cycles", "call_paths: false", "decimal_mark: comma", "metrics: time",
        "rename: {a: b}", "setup: make", "run: echo", "baselines: {dir: other}",
        "baselines: {branch: b}", "baselines: {history: 1}", "baselines: {max_distance: 0}",
        "baselines: {per_testbed: false}"}) {
    EXPECT_THAT(Loosenings("sources: {a: x}", Cat("sources: {a: {files: x, ", key, "}}")),
                ::testing::StartsWith("source changed a|" + key.substr(0, key.find(':'))));
  }
  EXPECT_EQ(Loosenings("sources: {a: x}", "sources: {a: y}"), "source changed a|files: x|files: y");
  EXPECT_EQ(Loosenings("sources: {a: [x, y]}", "sources: {a: [y, ./x]}"), "");
}

TEST(PolicyTest, SeesWaiversAddedOrWidened) {
  const std::string rule = WithRule("id: r, max_regression: 5%");
  const auto waiving = [&](std::string_view keys) {
    return Cat(rule, "waivers: [{rule: r, reason: why, ", keys, "}]");
  };
  EXPECT_EQ(Loosenings(rule, waiving("match: a, up_to: 2ms")),
            "waiver added r||a, up to 2ms (why)");
  const PolicyCase cases[] = {
      {"match: ab", "match: a*"}, {"up_to: 2ms", "up_to: 3ms"},
      {"up_to: 2ms", ""},         {"up_to: 9MB/s", "up_to: 8MB/s"},
      {"metric: time", ""},       {"group: g", ""},
      {"until: 2030-01-01", ""},  {"until: 2030-01-01", "until: 2030-01-02"}};
  for (const PolicyCase& one : cases) {
    EXPECT_THAT(Loosenings(waiving(one.before), waiving(one.after)),
                ::testing::StartsWith("waiver widened r|"));
    EXPECT_EQ(Loosenings(waiving(one.after), waiving(one.before)), "");
  }
}

TEST(PolicyTest, SeesARuleRenamedIntoAWaiver) {
  const std::string rest = "  - {id: old-a, max: 1ms}\nwaivers: [{rule: old-*, reason: why}]";
  EXPECT_EQ(Loosenings(WithRule("id: r, max: 9") + rest, WithRule("id: old-r, max: 9") + rest),
            "rule removed r|max: 9|");
}

}  // namespace
}  // namespace noworse::testing
