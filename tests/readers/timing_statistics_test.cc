#include "readers/tables/reading.h"

namespace noworse::testing {
namespace {

// The metrics that have a direction.
std::string DirectedMetrics(std::string_view text) {
  const noworse::Run run = tables::ReadAsFile(text).value();
  std::vector<std::string_view> names;
  for (const Column& column : run.columns) {
    if (column.metric.better != Better::kNone) names.push_back(column.metric.name);
  }
  return Join(names, " ");
}

std::string DirectedHeadings(std::string_view headings) {
  std::string row = "f";
  for (size_t count = Split(headings, ',').size(); count > 0; --count) row += ",2";
  return DirectedMetrics(Cat("name,", headings, "\n", row, "\n"));
}

TEST(TimingStatisticsTest, SpreadsAndExtremesOfATimingHaveNoDirection) {
  EXPECT_EQ(DirectedHeadings("Mean [ms],Min [ms],Max [ms],IQR [ms],Std Dev (ms)"), "mean");
  EXPECT_EQ(DirectedHeadings("time_ms,time_error_ms,ci95_ms,MaxTime (ms),p99_ms"),
            "time_ms p99_ms");
  EXPECT_EQ(DirectedHeadings("parse_us,parse_min_us,upper_bound_us,max_rss_kb"),
            "parse_us max_rss_kb");
  EXPECT_EQ(DirectedMetrics("BenchmarkF-8 100 3 ns/op 9 max-ns 5 p50-ns\nPASS\n"), "time p50-ns");
}

TEST(TimingStatisticsTest, WhatIsAllThereIsOfATimingKeepsItsDirection) {
  EXPECT_EQ(DirectedHeadings("min_ms,sd_ms"), "min_ms");
  EXPECT_EQ(DirectedHeadings("conv_ms,max_pool_ms,range_query_ms"),
            "conv_ms max_pool_ms range_query_ms");
}

}  // namespace
}  // namespace noworse::testing
