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
  std::vector<std::pair<std::string, int>> calls;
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
    std::vector<std::string> calls;
    calls.reserve(function.calls.size());
    for (const auto& [callee, cost] : function.calls)
      calls.push_back(absl::StrFormat(R"({"name": "%s", "cost": %d})", callee, cost));
    whole += function.self;
    objects.push_back(
        absl::StrFormat(R"({"name": "%s", "self": %d, "total": %d, "lines": [%s], "calls": [%s]})",
                        function.name, function.self, total, Join(lines, ","), Join(calls, ",")));
  }
  return absl::StrFormat(R"({"noworse_measured": 1, "benchmarks": [{"name": "b", "instructions":
      {"value": %d, "tolerance": %g, "functions": [%s]}}]})",
                         whole, tolerance, Join(objects, ","));
}

const std::vector<std::string> kSource(40, "  work();");

Report Blamed(const std::string& baseline, const std::string& current, uint32_t touched = 0) {
  const SourceFiles files = {
      .locate = [](std::string_view file) { return std::string(file == "libc.c" ? "" : file); },
      .touches = [=](const std::string&, uint32_t first,
                     uint32_t last) { return first <= touched && touched <= last; },
      .lines = [](const std::string&) { return std::span(kSource); }};
  return Explain(Judged("max_regression: 0.1%", Compare(baseline, current)).judgement,
                 {.pictures = true, .files = files});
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
      Blamed(CountsOf({kSteady, kWork}),
             CountsOf({kSteady, {"work", "a.c", 1500, {{20, 1000}, {21, 200}, {22, 300}}}}));
  EXPECT_EQ(CausesIn(report), "work a.c:21");
  EXPECT_EQ(FindingFor("b", report).file, "a.c");
  EXPECT_EQ(FindingFor("b", report).line, 21U);
}

TEST(CausesTest, PrefersALineThatTheChangeTouched) {
  const std::string grown = CountsOf({kSteady, {"work", "a.c", 1430, {{10, 1100}, {11, 330}}}});
  EXPECT_EQ(CausesIn(Blamed(CountsOf({kSteady, kWork}), grown)), "work a.c:10");
  EXPECT_EQ(CausesIn(Blamed(CountsOf({kSteady, kWork}), grown, 11)), "work a.c:11 changed");
}

// Both `load` and `save` call memcpy.
std::vector<Spending> Copying(int saved) {
  return {{"load", "a.c", 10, {{20, 5010}}, {{"memcpy", 5000}}},
          {"main", "a.c", 5, {{1, 5015}, {2, saved + 45}}, {{"load", 5010}, {"save", saved + 45}}},
          {"memcpy", "libc.c", 5000 + saved, {{900, 5000 + saved}}},
          {"save", "a.c", 45, {{7, 45}, {8, saved}}, {{"memcpy", saved}}}};
}

TEST(CausesTest, GrowthInALibraryIsChargedToTheLineThatCallsIt) {
  const Report report = Blamed(CountsOf(Copying(1000)), CountsOf(Copying(2000)));
  EXPECT_EQ(CausesIn(report), "save a.c:8");
  const Finding finding = FindingFor("b", report);
  const Cause& cause = finding.causes.at(0);
  EXPECT_EQ(
      std::tuple(cause.metric, cause.baseline, cause.current, cause.share, cause.via, cause.text),
      std::tuple("instructions", 1045, 2045, 100, "memcpy", "work();"));
  EXPECT_EQ(finding.story,
            "`b` has 17% more instructions: `save` (`a.c:8`) runs 2,045 instructions where it ran "
            "1,045, with most of the increase in `memcpy`.");
}

TEST(CausesTest, AStoredBaselineHasNoCallsAndGivesTheSameCause) {
  std::vector<Spending> stored = Copying(1000);
  for (Spending& each : stored) each.calls.clear();
  const Report report = Blamed(CountsOf(stored), CountsOf(Copying(2000)));
  EXPECT_EQ(CausesIn(report), "save a.c:8");
  EXPECT_EQ(FindingFor("b", report).causes.at(0).baseline, 1045);
}

TEST(CausesTest, ANewCallOfUntouchedCodeIsLaidAtTheCall) {
  const std::string before = CountsOf(
      {{"main", "a.c", 5, {{1, 1005}}, {{"work", 1000}}}, {"work", "a.c", 1000, {{30, 1000}}}});
  const std::string after = CountsOf({{"main", "a.c", 5, {{1, 1005}, {2, 1000}}, {{"work", 2000}}},
                                      {"work", "a.c", 2000, {{30, 2000}}}});
  const Report report = Blamed(before, after, 2);
  EXPECT_EQ(CausesIn(report), "main a.c:2 changed, work a.c:30");
  EXPECT_EQ(FindingFor("b", report).causes.at(0).via, "work");
}

TEST(CausesTest, WhatALibraryCallsBackIsChargedToTheCallback) {
  const auto counts = [](int compared) {
    return CountsOf({{"compare", "a.c", compared, {{30, compared}}},
                     {"main", "a.c", 5, {{1, compared + 505}}, {{"qsort", compared + 500}}},
                     {"qsort", "libc.c", 500, {{9, compared + 500}}, {{"compare", compared}}}});
  };
  EXPECT_EQ(CausesIn(Blamed(counts(1000), counts(3000))), "compare a.c:30");
}

TEST(CausesTest, AnIncreaseThatIsSpreadOutIsNotLaidAtOneFunction) {
  const auto counts = [](int cost) {
    return CountsOf({{"f", "a.c", 4 * cost, {{1, 4 * cost}}},
                     {"g", "a.c", 3 * cost, {{10, 3 * cost}}},
                     {"h", "a.c", 3 * cost, {{20, 3 * cost}}}});
  };
  EXPECT_EQ(FindingFor("b", Blamed(counts(100), counts(110))).story,
            "`b` has 10% more instructions. The increase is spread over several functions. The "
            "largest part, 40%, is in `f` (`a.c:1`).");
}

TEST(CausesTest, PicturesHaveTheCallTreeAndEachLinesCost) {
  const Finding finding =
      FindingFor("b", Blamed(CountsOf(Copying(1000)), CountsOf(Copying(2000)), 8));
  std::string tree;
  for (const TreeFrame& frame : finding.tree)
    tree += absl::StrFormat("%d %s %g %g;", frame.depth, frame.name, frame.baseline, frame.current);
  EXPECT_EQ(
      tree,
      "0 main 6060 7060;1 load 5010 5010;2 memcpy 5000 5000;1 save 1045 2045;2 memcpy 1000 2000;");
  std::string lines;
  for (const SourceLine& line : finding.excerpts.at(0).lines)
    lines += absl::StrFormat("%d%s %g %g;", line.line, line.changed ? "*" : "",
                             line.baseline.value_or(0), line.current.value_or(0));
  EXPECT_EQ(lines, "5 0 0;6 0 0;7 45 45;8* 1000 2000;9 0 0;10 0 0;");
}

TEST(CausesTest, ANearlyExactCountFailsOnlyBeyondItsTolerance) {
  const auto counts = [](int cost) { return CountsOf({{"work", "a.go", cost, {}}}, 0.5); };
  EXPECT_EQ(Outcome(Blamed(counts(10000), counts(10040))), "inconclusive: b");
  EXPECT_EQ(Outcome(Blamed(counts(10000), counts(10060))), "fail: b");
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
