// The functions and lines that are named for a benchmark's growth.

#include "judge/explain/explain.h"
#include "judge/sides.h"
#include "support/reports.h"

namespace noworse::testing {
namespace {

struct Spending {
  std::string name;
  std::string file;
  int self;
  std::vector<std::pair<int, int>> lines;  // Number and cost.
};

std::string CountsOf(const std::vector<Spending>& functions, double tolerance = 0) {
  std::vector<std::string> objects;
  int whole = 0;
  for (const Spending& function : functions) {
    std::vector<std::string> lines;
    int total = 0;
    for (const auto& [line, cost] : function.lines) {
      lines.push_back(
          absl::StrFormat(R"({"file": "%s", "line": %d, "cost": %d})", function.file, line, cost));
      total += cost;
    }
    whole += function.self;
    objects.push_back(absl::StrFormat(R"({"name": "%s", "self": %d, "total": %d, "lines": [%s]})",
                                      function.name, function.self, total, Join(lines, ",")));
  }
  return absl::StrFormat(R"({"noworse_measured": 1, "benchmarks": [{"name": "b", "instructions":
      {"value": %d, "tolerance": %g, "functions": [%s]}}]})",
                         whole, tolerance, Join(objects, ","));
}

Report Blame(const std::string& baseline, const std::string& current, uint32_t touched = 0) {
  const SourceFiles files = {
      .locate = [](std::string_view file) { return std::string(file == "libc.c" ? "" : file); },
      .touches = [=](const std::string&, uint32_t first,
                     uint32_t last) { return first <= touched && touched <= last; }};
  return Explain(Judged("max_regression: 0.1%", Compare(baseline, current)).judgement,
                 {.files = files});
}

std::string CausesIn(const Report& report) {
  std::vector<std::string> causes;
  for (const Cause& cause : FindingFor("b", report).causes)
    causes.push_back(absl::StrFormat("%s %s:%d%s", cause.name, cause.file, cause.line,
                                     cause.changed ? " changed" : ""));
  return Join(causes, ", ");
}

const Spending kSteady = {"steady", "a.c", 9000, {{3, 9000}}};
const Spending kWork = {"work", "a.c", 1300, {{10, 1000}, {11, 300}}};

TEST(CausesTest, NamesTheLineThatGrewThoughAllHaveMoved) {
  const Report report =
      Blame(CountsOf({kSteady, kWork}),
            CountsOf({kSteady, {"work", "a.c", 1500, {{20, 1000}, {21, 200}, {22, 300}}}}));
  EXPECT_EQ(CausesIn(report), "work a.c:21");
  EXPECT_EQ(FindingFor("b", report).file, "a.c");
  EXPECT_EQ(FindingFor("b", report).line, 21U);
}

TEST(CausesTest, PrefersALineThatTheChangeTouched) {
  const std::string grown = CountsOf({kSteady, {"work", "a.c", 1430, {{10, 1100}, {11, 330}}}});
  EXPECT_EQ(CausesIn(Blame(CountsOf({kSteady, kWork}), grown)), "work a.c:10");
  EXPECT_EQ(CausesIn(Blame(CountsOf({kSteady, kWork}), grown, 11)), "work a.c:11 changed");
}

TEST(CausesTest, GrowthInALibraryIsLaidAtItsInnermostCaller) {
  const auto counts = [](int copied) {
    return CountsOf({{"main", "a.c", 5, {{1, copied + 50}}},
                     {"memcpy", "libc.c", copied, {{900, copied}}},
                     {"save", "a.c", 45, {{7, 45}, {8, copied}}}});
  };
  EXPECT_EQ(CausesIn(Blame(counts(1000), counts(2000))), "memcpy :0, save a.c:8");
}

TEST(CausesTest, ANearlyExactCountFailsOnlyBeyondItsTolerance) {
  const auto counts = [](int cost) { return CountsOf({{"work", "a.go", cost, {}}}, 0.5); };
  EXPECT_EQ(Outcome(Blame(counts(10000), counts(10040))), "inconclusive: b");
  EXPECT_EQ(Outcome(Blame(counts(10000), counts(10060))), "fail: b");
}

TEST(CausesTest, ASymbolOfCallgrindGetsTheLineThatGrew) {
  const auto profile = [](int inlined) {
    return absl::StrFormat(
        "events: Ir\nfl=(1) a.c\nfn=f\n10 900\nfi=(2) a.h\n+30 %d\n+1 7\nfe=(1)\n12 5\n", inlined);
  };
  const Finding finding = FindingFor("f", Explain(Judged("metric: self_cost, max_regression: 1%",
                                                         Compare(profile(100), profile(200)))
                                                      .judgement,
                                                  {}));
  EXPECT_EQ(Cat(finding.file, ":", std::to_string(finding.line)), "a.h:40");
}

}  // namespace
}  // namespace noworse::testing
