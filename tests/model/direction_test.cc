#include "model/direction.h"

#include <gtest/gtest.h>

#include "base/text.h"

namespace noworse {
namespace {

std::string DirectionOfName(std::string_view name, std::string_view unit = "") {
  const Metric metric = InferMetric(name, unit, Kind::kCode);
  return Cat(NameOf(metric.better), metric.direction_assumed ? "?" : "");
}

TEST(DirectionTest, RatesAndScoresRiseHoweverTheyAreSpelt) {
  for (const std::string_view name : {"RPS", "maxQps", "frames per second", "rows_per_sec", "req/s",
                                      "GFLOPS", "Line Coverage", "cacheHitRate", "top1_accuracy"}) {
    EXPECT_EQ(DirectionOfName(name), "higher") << name;
    EXPECT_EQ(DirectionOfName("value", name), "higher") << name;
  }
}

TEST(DirectionTest, HarmFallsWhateverStandsBesideIt) {
  for (const std::string_view name :
       {"error_rate", "allocs", "page_faults_per_sec", "cache misses/s"})
    EXPECT_EQ(DirectionOfName(name), "lower") << name;
  for (const std::string_view name :
       {"missed coverage", "complexity score", "time_saved", "error budget"})
    EXPECT_EQ(DirectionOfName(name), "lower?") << name;
  EXPECT_EQ(DirectionOfName("requests_per_sec"), "higher");
  EXPECT_EQ(DirectionOfName("wakeups_per_sec"), "higher?");
  EXPECT_EQ(DirectionOfName("wakeups_per_sec", "wakeups/s"), "higher?");
  EXPECT_EQ(DirectionOfName("requests_per_sec", "requests/s"), "higher");
  EXPECT_EQ(DirectionOfName("errors", "/s"), "lower");
  EXPECT_EQ(DirectionOfName("coverage", "ns"), "lower");
}

TEST(DirectionTest, WhatNoWordTellsIsAssumed) {
  EXPECT_EQ(DirectionOfName("widgets"), "lower?");
  EXPECT_EQ(DirectionOfName("recovery"), "lower?");
  EXPECT_EQ(DirectionOfName("score"), "higher?");
  EXPECT_EQ(DirectionOfName("widgets", "bytes"), "lower");
}

}  // namespace
}  // namespace noworse
