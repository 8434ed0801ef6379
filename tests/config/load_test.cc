#include "base/limits.h"
#include "base/text.h"
#include "config/include.h"
#include "config/loading.h"

namespace noworse::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kWholeLanguage[] = R"(version: 1
baselines: {dir: gate, history: 10}
sources:
  code: {files: build/metrics/*.txt, group_by: file, columns: 'name, size', decimal_mark: comma}
  cpu: build/perf.txt
  bench:
    files: [a.json, b.json]
    baselines: {branch: records, max_distance: 5}
    rename: {BM_Old: BM_New}
    run: |
      make bench
rules:
  - id: simple
    source: code
    metric: complexity
    where: [cpu.total >= 1%, gc.rate<3, code.nesting != 2]
    max: 25
    ratchet: tight
  - id: speed
    source: bench
    against: {tag: v*}
    max_regression: [5%, 1us]
    ignore_below: 2ns
    noise: none
    message: 'It''s slow,
      so look.'
    overrides:
      - {match: BM_Disk/*, max_regression: 30%}
      - {group: io, severity: warn}
waivers:
  - {rule: speed, match: BM_Parse/*, up_to: 4.8ms, reason: validates now, until: 2028-02-29}
)";

std::vector<std::string> IdsOf(const Config& config) {
  std::vector<std::string> ids;
  ids.reserve(config.rules.size());
  for (const Rule& rule : config.rules) ids.push_back(Cat(rule.source, ":", rule.id));
  return ids;
}

TEST(LoadTest, ReadsSources) {
  const Config config = RulesOf(kWholeLanguage);
  ASSERT_EQ(config.sources.size(), 3);
  EXPECT_TRUE(config.sources[0].group_by_file);
  EXPECT_THAT(config.sources[0].columns, ElementsAre("name", "size"));
  EXPECT_EQ(config.sources[0].decimal_mark, DecimalMark::kComma);
  EXPECT_THAT(config.sources[1].files, ElementsAre("build/perf.txt"));
  EXPECT_EQ(config.sources[1].baselines.dir, "gate");
  const Source& bench = config.sources[2];
  EXPECT_EQ(bench.baselines.dir, "");
  EXPECT_EQ(bench.baselines.branch, "records");
  EXPECT_EQ(bench.baselines.history, 10);
  EXPECT_EQ(bench.baselines.max_distance, 5);
  EXPECT_THAT(bench.rename, ElementsAre(std::pair("BM_Old", "BM_New")));
  EXPECT_EQ(bench.run, "make bench");
  EXPECT_EQ(RulesOf(kThreeSources).sources.at(0).baselines.dir, "baselines");
}

TEST(LoadTest, ReadsRulesAndWaivers) {
  const Config config = RulesOf(kWholeLanguage);
  ASSERT_THAT(IdsOf(config), ElementsAre("code:simple", "bench:speed"));
  const Rule& simple = config.rules[0];
  EXPECT_EQ(simple.place.Prefix(), "noworse.yaml:13: ");
  EXPECT_EQ(simple.ratchet, Ratchet::kTight);
  EXPECT_EQ(simple.where.at(0).source, "cpu");
  EXPECT_EQ(simple.where.at(0).amount.unit, "%");
  EXPECT_EQ(simple.where.at(1).metric, "gc.rate");
  EXPECT_EQ(simple.where.at(1).comparison, Condition::Comparison::kLess);
  EXPECT_EQ(simple.where.at(2).source, "");
  const Rule& speed = config.rules[1];
  EXPECT_EQ(speed.against->tag, "v*");
  EXPECT_FALSE(speed.weigh_noise);
  EXPECT_EQ(speed.message, "It's slow, so look.");
  EXPECT_EQ(speed.overrides.at(0).limits.max_regression.size(), 1);
  EXPECT_EQ(speed.overrides.at(0).limits.ignore_below->value, 2);
  EXPECT_EQ(speed.overrides.at(1).limits.max_regression.size(), 2);
  EXPECT_EQ(speed.overrides.at(1).severity, Severity::kWarn);
  EXPECT_EQ(config.waivers.at(0).up_to->value, 4.8e6);
  EXPECT_EQ(config.waivers.at(0).until, "2028-02-29");
}

TEST(LoadTest, ReadsFilesAsPeopleSaveThem) {
  const std::string plain = kWholeLanguage;
  std::string utf16 = "\xff\xfe";
  for (const char c : plain) utf16 += {c, '\0'};
  for (const std::string& saved :
       {"\xef\xbb\xbf" + plain, ReplaceAll(plain, "\n", "\r\n"), utf16, std::string(Trim(plain)),
        "---\n" + plain + "---\n", plain + "...\n", "# caf\xe9 \u00e9\n" + plain}) {
    EXPECT_THAT(IdsOf(RulesOf(saved)), ElementsAre("code:simple", "bench:speed"));
  }
}

TEST(LoadTest, GivesRulesReadableIdsAndOneCopyASource) {
  const Config config = RulesOf(Cat(kThreeSources, R"(rules:
  - {source: [code, cpu], metric: complexity, max: 9}
  - {metric: time, match: BM_Parse/*, max_regression: 5%}
  - {source: code, metric: complexity, max: 20}
  - {id: time-regression-BM_Parse, source: bench, on_removed: fail}
)"));
  EXPECT_THAT(IdsOf(config), ElementsAre("code:complexity-max", "cpu:complexity-max",
                                         ":time-regression-BM_Parse-2", "code:complexity-max-2",
                                         "bench:time-regression-BM_Parse"));
}

TEST(LoadTest, RulesOnlyNeedsNoSourcesAndSaysNothingTwice) {
  const Config config = RulesOf(R"(
include: [{pack: binary-size, source: a}, {pack: binary-size, source: b}]
rules: [{id: r, source: [a, b], max: 1}])",
                                {}, ConfigUse::kRulesOnly);
  EXPECT_THAT(IdsOf(config), ElementsAre(":size-growth", ":r"));
  EXPECT_THAT(ErrorOf(LoadRules(kThreeSources, {}, ConfigUse::kRulesOnly)), HasSubstr("no rules"));
}

TEST(LoadTest, ErrorsGiveThePlaceTheCauseAndANearMiss) {
  EXPECT_EQ(ErrorOf(LoadRules(WithRule("max_regresion: 5%"))),
            "noworse.yaml:3: unknown key \"max_regresion\" in a rule; did you mean "
            "\"max_regression\"?");
  EXPECT_EQ(ErrorOf(LoadRules(WithRule("source: bnech, max: 1"))),
            "noworse.yaml:3: there is no source \"bnech\"; did you mean \"bench\"?");
  EXPECT_EQ(ErrorOf(LoadRules(WithRule("max: 1, severity: error"))),
            "noworse.yaml:3: severity: unknown value \"error\"; the values are fail, warn");
}

TEST(LoadTest, RefusesBadRules) {
  const std::pair<const char*, const char*> cases[] = {
      {"id: r, metric: time", "the rule \"r\" can never fail"},
      {"on_added: ignore", "this rule can never fail"},
      {"ignore_below: 1ms", "can never fail"},
      {"ratchet: true, max_regression: 5%", "no bound"},
      {"min: 2ms, max: 5us", "min is above its max"},
      {"min: 2, overrides: [{match: a, max: 1}]", "min is above its max"},
      {"metric: self, max: 100%", "no share exceeds 100%"},
      {"metric: total, max_regression: 100pt", "no share rises"},
      {"better: higher, max_regression: 100%", "nothing falls"},
      {"max: 1, overrides: [{match: '*', severity: ignore}]", "ignores every name"},
      {"max: 1, against: v1", "compares nothing"},
      {"max_regression: 0, against: v*", "write {tag: \"v*\"}"},
      {"max_regression: 0, against: --all", "does not start with -"},
      {"max_regression: 0, against: {}", "either a ref"},
      {"max: 1, aggregate: sum, overrides: [{match: a, max: 2}]", "one aggregate"},
      {"max: 1, aggregate: geomen", "did you mean \"geomean\"?"},
      {"max: 1, overrides: [{match: a}]", "changes nothing"},
      {"max: 1, overrides: [{max: 2}]", "needs \"match\" or \"group\""},
      {"max: 2pt", "max: \"2pt\" is a change in points"},
      {"max: [1, 2]", "expected a value, found a list"},
      {"max: ", "the value is missing"},
      {"max_regression: -5%", "negative"},
      {"max: 1, ignore_below: -1", "negative"},
      {"max: 1, match: []", "the list is empty"},
      {"max: 1, match: '/(/'", "not a valid pattern"},
      {"max: 1, where: complexity", "expected a comparison"},
      {"max: 1, where: a > 1 and b > 2", "write several as a list"},
      {"max: 1, where: cpuu.self > 1%", "did you mean \"cpu\"?"},
      {"max: 1, id: 'a:b'", "no colon"},
      {"max: 1, message: slow, very", "a value with a comma needs quotes"},
      {"max: 1, max: 2", "the key \"max\" is repeated from line 3"},
      {"max: 1, <<: {min: 0}", "merges are not supported"},
      {"id: a, max: 1}\n  - {id: a, source: cpu, max: 1", "already used at noworse.yaml:3"}};
  for (const auto& [keys, cause] : cases) {
    const std::string error = ErrorOf(LoadRules(WithRule(keys)));
    EXPECT_THAT(error, HasSubstr(cause)) << keys;
    EXPECT_THAT(error, ::testing::ContainsRegex("^noworse.yaml:[34]: ")) << keys;
  }
}

TEST(LoadTest, RefusesBadFiles) {
  const std::string rule = WithRule("id: speed, max: 1");
  const std::pair<std::string, const char*> cases[] = {
      {"# nothing\n", "1: the rules file is empty"},
      {"just words\n", "1: expected a rules file"},
      {"rules: []\n", "1: there are no \"sources\""},
      {"future: x\nversion: 2\n", "2: this noworse reads version 1"},
      {"sources: {../x: a}\n", "1: \"../x\" cannot name a source"},
      {"sources: {a: x, A: y}\n", "1: the source \"A\" differs from another only in case"},
      {"sources:\n  a:\n", "2: the source \"a\" needs \"files\""},
      {"sources: [a]\n", "1: sources: expected lines"},
      {"sources: {a: {files: x, rename: {p: r, q: r}}}\n", "1: rename: two names become"},
      {rule + "baselines: {dir: a, branch: b}\n", "4: baselines are kept in"},
      {rule + "baselines: {branch: a..b}\n", "4: branch: git allows no branch"},
      {rule + "baselines: {history: 0}\n", "4: history: expected a whole number"},
      {rule + "waivers: [{rule: speed}]\n", "4: a waiver needs a \"reason\""},
      {rule + "waivers: [{reason: r}]\n", "4: a waiver needs \"rule\""},
      {rule + "waivers: [{rule: sped, reason: r}]\n", "4: there is no rule \"sped\"; did you"},
      {rule + "waivers: [{rule: speed, reason: r, until: 2027-02-29}]\n", "4: until: expected"},
      {rule + "waivers: [{rule: speed, reason: r, until: 1/3/2027}]\n", "4: until: expected"},
      {rule + "---\nrules: []\n", "4: a second YAML document"},
      {rule + "<<<<<<< HEAD\n", "4: the file holds a merge conflict"},
      {rule + "  - message: 'open\n    max: 1\n", "4: this quote is never closed"},
      {rule + "  - message: \"open\n    max: 1\n    match: a\"\n", "4: this quote is never closed"},
      {rule + "  - exclude: !test*\n", "4: YAML reads a leading ! as a tag"},
      {rule + "  - &a {max: 1}\n  - *a\n", "5: YAML aliases are not supported"},
      {"a: " + std::string(1000, '['), "1: "},
      {",", " stray text"},
      {"# " + std::string(limits::kYamlBytes, 'x'), " a rules file may hold at most 1 MiB"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(ErrorOf(LoadRules(text)), StartsWith(Cat("noworse.yaml:", cause)));
  }
}

TEST(LoadTest, BoundsWhatExpressionsCompileTo) {
  const std::vector<std::string> huge(1000, "'/\\pL{300}/'");
  EXPECT_THAT(ErrorOf(LoadRules(WithRule(Cat("max: 1, match: [", Join(huge, ","), "]")))),
              StartsWith("noworse.yaml:3: the regular expressions up to here are too large"));
}

TEST(LoadTest, SyntaxErrorsSayHowToQuote) {
  const std::pair<const char*, const char*> cases[] = {
      {"  - match: *.json\n", "single quotes"}, {"  - match: [a-z]*\n", "single quotes"},
      {"  - max: >5%\n", "single quotes"},      {"  - match: \"/\\d+/\"\n", "backslash"},
      {"  - match: @x\n", "single quotes"},     {"\t- max: 1\n", "not tabs"}};
  for (const auto& [line, advice] : cases) {
    const std::string error = ErrorOf(LoadRules(WithRule("max: 1") + line));
    EXPECT_THAT(error, StartsWith("noworse.yaml:4: ")) << line;
    EXPECT_THAT(error, HasSubstr(advice)) << line;
  }
}

TEST(IncludeTest, EveryPackLoads) {
  ASSERT_EQ(EmbeddedPacks().size(), 7);
  for (const EmbeddedFile& pack : EmbeddedPacks()) {
    EXPECT_FALSE(RulesOf(std::string(pack.text), {}, ConfigUse::kRulesOnly).rules.empty());
  }
}

TEST(IncludeTest, APackServesTwoSourcesAndPointsAtItsInclude) {
  const Config config = RulesOf(Cat(kThreeSources, R"(include:
  - {pack: binary-size, source: code}
  - {pack: binary-size, source: cpu, severity: warn, match: lib*, exclude: libtest*}
)"));
  ASSERT_THAT(IdsOf(config), ElementsAre("code:size-growth", "cpu:size-growth"));
  EXPECT_EQ(config.rules[0].severity, Severity::kFail);
  const Rule& tailored = config.rules[1];
  EXPECT_EQ(tailored.place.Prefix(), "noworse.yaml:4: ");
  EXPECT_EQ(tailored.pack, "binary-size");
  EXPECT_EQ(tailored.severity, Severity::kWarn);
  EXPECT_TRUE(MatchesAny(tailored.match, "libz"));
  EXPECT_TRUE(MatchesAny(tailored.exclude, "libtest.a"));
}

TEST(IncludeTest, OverridesGoToTheRulesThatHaveSuchALimit) {
  const Config config =
      RulesOf(Cat(kThreeSources, R"(include:
  - file: team.yaml
    overrides:
      - {match: legacy_*, max: 40}
      - {rule: slow, max_regression: 7%}
)"),
              {{"team.yaml", "rules: [{id: big, max: 9}, {id: slow, max_regression: 1%}]"}});
  ASSERT_THAT(IdsOf(config), ElementsAre(":big", ":slow"));
  EXPECT_EQ(config.rules[0].overrides.at(0).limits.max->value, 40);
  EXPECT_TRUE(config.rules[0].limits.max_regression.empty());
  EXPECT_TRUE(config.rules[1].overrides.empty());
  EXPECT_EQ(config.rules[1].limits.max_regression.at(0).value, 7);
}

TEST(IncludeTest, FilesAreFoundBesideTheOneThatIncludesThem) {
  const Config config =
      RulesOf(Cat(kThreeSources, "include: [{file: ci/a.yaml, source: [code, cpu]}]"),
              {{"ci/a.yaml", "include: [{file: b.yaml}]\nwaivers: [{rule: any, reason: r}]"},
               {"ci/b.yaml", "rules: [{id: any, max: 1}, {id: own, source: bench, max: 1}]"}});
  EXPECT_THAT(IdsOf(config), ElementsAre("code:any", "cpu:any", "bench:own"));
  EXPECT_EQ(config.rules.at(0).place.Prefix(), "ci/b.yaml:1: ");
  EXPECT_EQ(config.waivers.size(), 1);
}

TEST(IncludeTest, RefusesBadIncludes) {
  const RulesFiles others = {{"loop.yaml", "include: [{file: ./x/../noworse.yaml}]"},
                             {"whole.yaml", kThreeSources},
                             {"named.yaml", "rules: [{match: a, max: 1}]"}};
  const std::pair<const char*, const char*> cases[] = {
      {"{pack: complexty}", "noworse.yaml:2: there is no pack \"complexty\"; did you mean"},
      {"{source: code}", "noworse.yaml:2: an include takes either"},
      {"profile", "noworse.yaml:2: expected an include, with keys such as \"pack:\""},
      {"{file: gone.yaml}", "noworse.yaml:2: cannot include gone.yaml: no such file"},
      {"{file: loop.yaml}", "loop.yaml:1: the includes form a cycle: noworse.yaml > loop.yaml > "},
      {"{file: whole.yaml}", "whole.yaml:1: an included file holds only"},
      {"{file: named.yaml, match: b}", "noworse.yaml:2: match: the included rule"},
      {"{pack: profile}, {pack: profile}", "noworse.yaml:2: the id \"self-share\" is already"},
      {"{pack: profile, overrides: [{severity: ignore}]}",
       "noworse.yaml:2: this include can never"},
      {"{pack: profile, overrides: [{rule: self-shar, max: 5%}]}",
       "noworse.yaml:2: there is no rule"}};
  for (const auto& [include, cause] : cases) {
    EXPECT_THAT(ErrorOf(LoadRules(Cat(kThreeSources, "include: [", include, "]"), others)),
                StartsWith(cause));
  }
}

TEST(IncludeTest, IncludesCannotMultiplyWithoutBound) {
  RulesFiles others = {{"12.yaml", "rules: []"}};
  for (int i = 0; i < 12; ++i) {
    const std::string next = absl::StrFormat("{file: %d.yaml}", i + 1);
    others[absl::StrFormat("%d.yaml", i)] = Cat("include: [", next, ",", next, ",", next, "]");
  }
  EXPECT_THAT(ErrorOf(LoadRules(Cat(kThreeSources, "include: [{file: 0.yaml}]"), others)),
              HasSubstr("too many includes"));
}

}  // namespace
}  // namespace noworse::testing
