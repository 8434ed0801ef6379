#include "judge/compare/faults.h"
#include "judge/sides.h"
#include "support/reports.h"

namespace noworse::testing {
namespace {

TEST(LimitTest, ARegressionMustExceedBothAllowances) {
  const Limit limit = {.percent = 10, .amount = 3};
  EXPECT_EQ(limit.Threshold(10), 13);
  EXPECT_EQ(limit.Threshold(100), 110);
  EXPECT_FALSE(limit.IsCrossed({100, 110}));
  EXPECT_TRUE(limit.IsCrossed({100, 110.001}));
  EXPECT_FALSE(limit.IsCrossed({kAbsent, 1e9}));
  EXPECT_TRUE((Limit{.rising = false, .percent = 10}).IsCrossed({100, 89}));
}

TEST(LimitTest, ARatchetTakesABaselineThatIsPastTheBound) {
  Limit limit = {.type = Limit::Type::kMax, .bound = 15};
  EXPECT_TRUE(limit.IsCrossed({20, 20}));
  limit.ratchet = true;
  EXPECT_FALSE(limit.IsCrossed({20, 20}));
  EXPECT_TRUE(limit.IsCrossed({20, 21}));
  EXPECT_EQ(limit.Threshold(5), 15);
  EXPECT_EQ(limit.Threshold(kAbsent), 15);
}

TEST(LimitTest, RoundingIsNoChange) {
  EXPECT_EQ(ChangeOf({0.1 + 0.2, 0.3}, Better::kLower), Change::kUnchanged);
  EXPECT_EQ(ChangeOf({1, 2}, Better::kHigher), Change::kImproved);
  EXPECT_EQ(ChangeOf({1, 2}, Better::kNone), Change::kChanged);
}

TEST(ItemSetTest, IntersectsListsAndTheWhole) {
  const ItemSet some(std::vector<Item>{1, 3, 5});
  EXPECT_EQ(some.Intersect(ItemSet::All(9)).size(), 3U);
  EXPECT_EQ(ItemSet::All(9).Intersect(some)[2], 5U);
  EXPECT_EQ(some.Intersect(ItemSet(std::vector<Item>{0, 3}))[0], 3U);
  EXPECT_TRUE(some.Intersect(ItemSet()).empty());
  EXPECT_FALSE(ItemSet::All(9).Contains(9));
}

TEST(ComparisonTest, PairsRowsWhateverTheirOrder) {
  const ComparisonPtr comparison =
      Compare("name,size\na,1\nb,2\ngone,3\n", "name,size\nnew,9\nb,5\na,1\n");
  const MetricTable& size = *comparison->FindTable("size");
  EXPECT_EQ(size.At(ItemNamed(*comparison, "b")).gain(), 3);
  EXPECT_EQ(size.MembershipOf(ItemNamed(*comparison, "new")), Change::kAdded);
  EXPECT_EQ(size.MembershipOf(ItemNamed(*comparison, "gone")), Change::kRemoved);
  EXPECT_EQ(NamesOf(*comparison, size.MayDiffer()), "new b gone");
}

TEST(ComparisonTest, WhatWasNotMeasuredWasNotRemoved) {
  Sides sides = SidesOf({"name,size\na,1\nb,2\nc,3\n"}, {"name,size\na,1\n"});
  EXPECT_HAS(ErrorOf(CheckSameProgram(*Compare(sides))), "2 of the baseline's 3 series are gone");
  sides.partial = true;
  const ComparisonPtr comparison = Compare(sides);
  EXPECT_TRUE(CheckSameProgram(*comparison).ok());
  EXPECT_EQ(comparison->tables()[0].MembershipOf(ItemNamed(*comparison, "b")), Change::kUnchanged);
}

TEST(ComparisonTest, ARenamedRowKeepsItsBaselineAndLeavesTheFastPath) {
  Sides sides = SidesOf({"name,size\nold,7\nb,2\n"}, {"name,size\nyoung,7\nb,2\n"});
  sides.rename = {{"old", "young"}};
  const ComparisonPtr comparison = Compare(sides);
  EXPECT_EQ(NamesOf(*comparison, comparison->renamed()), "young");
  EXPECT_EQ(comparison->tables()[0].At(0).baseline, 7);
  EXPECT_EQ(NamesOf(*comparison, comparison->tables()[0].MayDiffer()), "young");
}

TEST(ComparisonTest, SplitsTheRunsByRecord) {
  Sides sides = SidesOf({GoTimes({1}), GoTimes({2}), GoTimes({3})}, {GoTimes({4}), GoTimes({6})});
  Stored(sides).records[1].accepted = true;
  const ComparisonPtr comparison = Compare(sides);
  const MetricTable& time = *comparison->FindTable("time");
  EXPECT_EQ(time.MedianOver(comparison->baseline_runs(), 0), 2);
  EXPECT_EQ(time.MedianOver(comparison->since_accepted(), 0), 2.5);
  EXPECT_EQ(time.MedianOver(comparison->newest_record(), 0), 3);
  EXPECT_EQ(time.MedianOver(comparison->current_runs(), 0), 5);
}

TEST(ComparisonTest, ASymbolThatAProfileLacksCostNothing) {
  const ComparisonPtr comparison = Compare("main;a 100\n", "main;a 75\nmain;b 25\n");
  const Values values = comparison->FindTable("self")->At(ItemNamed(*comparison, "b"));
  EXPECT_EQ(values.baseline, 0);
  EXPECT_EQ(values.current, 25);
}

TEST(FaultsTest, NamesTheCellThatCouldNotBeRead) {
  const ComparisonPtr comparison =
      Compare("name,size\na,1\nb,2\nc,3\n", "name,size\na,1\nb,n/a\nc,3\n");
  const MetricTable& size = comparison->tables()[0];
  EXPECT_TRUE(MayHaveFaults(*comparison));
  EXPECT_FALSE(size.CanJudge(1));
  EXPECT_THAT(FindFaults(size, ItemSet::All(3)).errors,
              ::testing::ElementsAre(::testing::StartsWith("in:3: size of \"b\"")));
  EXPECT_THAT(FindFaults(size, ItemSet(std::vector<Item>{0, 2})).errors, ::testing::IsEmpty());
}

TEST(FaultsTest, AnotherUnitIsNoComparison) {
  const ComparisonPtr comparison = Compare("name,cost (ms)\na,1\n", "name,cost (KiB)\na,1\n");
  EXPECT_TRUE(MayHaveFaults(*comparison));
  EXPECT_HAS(ErrorOf(CheckSeries(comparison->tables()[0], 0)), "but the baseline's is in ns");
  EXPECT_FALSE(MayHaveFaults(*Compare("name,size\na,1\n", "name,size\na,2\n")));
}

}  // namespace
}  // namespace noworse::testing
