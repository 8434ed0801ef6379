#include "judge/profile/inheritance.h"
#include "judge/profile/inlining.h"
#include "judge/profile/tree_diff.h"
#include "judge/sides.h"

namespace noworse::testing {
namespace {

Rise RiseOf(const MetricTable& table, std::string_view name) {
  const Item symbol = ItemNamed(table.comparison(), name);
  return {symbol, table.At(symbol), {.amount = 2}};
}

TEST(UnderTest, CountsOnlyWhatTheCallerReaches) {
  const ComparisonPtr comparison =
      Compare("main;a;copy 30\nmain;b;copy 70\n", "main;a;copy 10\nmain;b;copy 90\n");
  const Selection under = Selection::Of(comparison, *comparison->FindTable("self"),
                                        [](std::string_view name) { return name == "b"; });
  const Values values = under.table->At(ItemNamed(*comparison, "copy"));
  EXPECT_EQ(values.baseline, 70);
  EXPECT_EQ(values.current, 90);
  EXPECT_FALSE(under.table->InCurrent(ItemNamed(*comparison, "a")));
}

TEST(CallPathsTest, BlamesThePathThatGainedAndNotTheHeaviest) {
  const ComparisonPtr comparison = Compare("main;a;copy 50\nmain;b;copy 10\nmain;rest 40\n",
                                           "main;a;copy 50\nmain;b;copy 30\nmain;rest 20\n");
  const Item copy = ItemNamed(*comparison, "copy");
  const CallPaths paths(*comparison->FindTable("self"), nullptr, ItemSet(std::vector{copy}));
  const CallPaths::Path path = paths.LargestGain(copy, comparison->baseline_runs(), 1);
  EXPECT_EQ(NamesOf(*comparison, ItemSet(paths.SymbolsOf(path))), "main b copy");
  EXPECT_DOUBLE_EQ(paths.MeanFraction(comparison->current_runs(), path), 0.3);
  EXPECT_EQ(paths.EndingIn(copy).size(), 2U);
}

TEST(InheritanceTest, ACallerIsFoldedUnderTheFrameWhereTheGainEnters) {
  const ComparisonPtr comparison =
      Compare("main;top;mid;leaf 10\nmain;rest 90\n", "main;top;mid;leaf 40\nmain;rest 60\n");
  const MetricTable& total = *comparison->FindTable("total");
  const std::vector<Rise> rises = {RiseOf(total, "top"), RiseOf(total, "mid"),
                                   RiseOf(total, "leaf")};
  const auto found = FindInheritances(total, rises, {});
  EXPECT_EQ(found.at(rises[0].symbol).cause, rises[2].symbol);
  EXPECT_EQ(found.at(rises[1].symbol).cause, rises[2].symbol);
  EXPECT_EQ(found.at(rises[2].symbol).cause, kNoId);
}

TEST(InheritanceTest, ACallerWithAGainOfItsOwnStays) {
  const ComparisonPtr comparison = Compare("main;top 10\nmain;top;leaf 10\nmain;rest 80\n",
                                           "main;top 30\nmain;top;leaf 30\nmain;rest 40\n");
  const MetricTable& total = *comparison->FindTable("total");
  const std::vector<Rise> rises = {RiseOf(total, "top"), RiseOf(total, "leaf")};
  const Inheritance top = FindInheritances(total, rises, {}).at(rises[0].symbol);
  EXPECT_EQ(top.cause, kNoId);
  EXPECT_NEAR(top.own_gain, 20, 1e-9);
}

TEST(InliningTest, FindsCostThatMovedEitherWay) {
  const std::string apart = "main;step 600\nmain;step;mix 300\nmain;io 100\n";
  const std::string inlined = "main;step 900\nmain;io 100\n";
  for (const bool absorbs : {true, false}) {
    const ComparisonPtr comparison = absorbs ? Compare(apart, inlined) : Compare(inlined, apart);
    const MetricTable& self = *comparison->FindTable("self");
    const Rise rise = RiseOf(self, absorbs ? "step" : "mix");
    const Excuse excuse = FindMovedCosts(self, {&rise, 1}).at(rise.symbol);
    EXPECT_EQ(excuse.other, absorbs ? "mix" : "step");
    EXPECT_EQ(excuse.type, absorbs ? Excuse::Type::kFromCallee : Excuse::Type::kFromCaller);
    EXPECT_TRUE(excuse.proven);
  }
}

TEST(InliningTest, ACostFromElsewhereDidNotMove) {
  const ComparisonPtr comparison =
      Compare("main;step 600\nmain;io 400\n", "main;step 900\nmain;io 100\n");
  const MetricTable& self = *comparison->FindTable("self");
  const Rise rise = RiseOf(self, "step");
  EXPECT_TRUE(FindMovedCosts(self, {&rise, 1}).empty());
}

TEST(TreeDiffTest, LaysBothTreesOverOneAnother) {
  std::vector<std::string> lines;
  const ComparisonPtr comparison = Compare("main;a 75\nmain;gone 25\n", "main;a 40\nmain;a;b 60\n");
  for (const TreeFrame& frame : TreeDiff(*comparison).Of("", {}))
    lines.push_back(
        absl::StrFormat("%d %s %g %g", frame.depth, frame.name, frame.baseline, frame.current));
  EXPECT_THAT(lines,
              ::testing::ElementsAre("0 main 100 100", "1 a 75 100", "2 b 0 60", "1 gone 25 0"));
}

}  // namespace
}  // namespace noworse::testing
