// What the built-in packs gate.

#include "support/project.h"

namespace noworse::testing {
namespace {

// The rules of the benchmarks pack that fail when the "@" in the text goes from one value to
// another.
std::string FailingBenchmarkRules(std::string_view text, std::string_view before,
                                  std::string_view after) {
  const Project project("include: [{pack: benchmarks}]\n");
  project.Write("before", ReplaceAll(text, "@", before));
  project.Write("after", ReplaceAll(text, "@", after));
  const Report report = project.Gate("diff before after --rules noworse.yaml");
  EXPECT_NE(report.verdict, Verdict::kError) << Outcome(report);
  std::vector<std::string_view> rules;
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::kFail) rules.push_back(finding.rule);
  }
  return Join(rules, " ");
}

TEST(BenchmarksPackTest, GatesAnyTimeButNotItsSpreadOrExtremes) {
  for (const std::string_view heading : {"time", "wall_ms", "Median (us)", "p99 [s]"}) {
    EXPECT_EQ(FailingBenchmarkRules(Cat("name,", heading, "\nf,@ ms\n"), "30", "900"),
              "benchmark-time");
  }
  EXPECT_EQ(FailingBenchmarkRules("name,mean_ms,min_ms,max_ms,error_ms,stddev_ms,rows\n"
                                  "f,40,@,@,@,@,@\n",
                                  "3", "39"),
            "");
}

TEST(BenchmarksPackTest, ANewLimitOnTimesGatesNoOtherMetric) {
  const Project project(
      "include: [{pack: benchmarks, overrides: [{rule: benchmark-time, max_regression: 25%}]}]\n");
  project.Write("before", "name,wall_ms,errors\nf,10,1\ng,10,1\n");
  project.Write("after", "name,wall_ms,errors\nf,12,9\ng,13,1\n");
  EXPECT_EQ(Outcome(project.Gate("diff before after --rules noworse.yaml")), "fail: g");
}

TEST(BenchmarksPackTest, GatesAllocatedBytesAboveAFloor) {
  const auto gbench = [](std::string_view counter) {
    return Cat(
        R"({"benchmarks": [{"name": "f", "real_time": 9, "cpu_time": 9, "time_unit": "ns",")",
        counter, R"(": @}]})");
  };
  const std::string texts[] = {"BenchmarkF-8 100 3 ns/op @ B/op 1 allocs/op\nPASS\n",
                               R"({"Benchmarks": [{"FullName": "f", "Statistics": {"Median": 3},
                          "Memory": {"BytesAllocatedPerOperation": @}}]})",
                               "| Method | Mean | Allocated |\n|---|---|---|\n| f | 3 ns | @ B |\n",
                               gbench("max_bytes_used"),
                               gbench("total_allocated_bytes"),
                               gbench("net_heap_growth")};
  for (const std::string& text : texts) {
    SCOPED_TRACE(text);
    EXPECT_EQ(FailingBenchmarkRules(text, "0", "8"), "benchmark-bytes");
    EXPECT_EQ(FailingBenchmarkRules(text, "400", "480"), "benchmark-bytes");
    EXPECT_EQ(FailingBenchmarkRules(text, "0", "2"), "");
    EXPECT_EQ(FailingBenchmarkRules(text, "400", "432"), "");
  }
}

}  // namespace
}  // namespace noworse::testing
