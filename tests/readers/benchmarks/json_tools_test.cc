// The tools whose reports are plain JSON.

#include "readers/benchmarks/gab_history.h"
#include "readers/benchmarks/reading.h"
#include "readers/benchmarks/results.h"

namespace noworse::testing::benchmarks {
namespace {

TEST(HyperfineTest, ReportsACommandThatFailed) {
  EXPECT_EQ(DoubtsOf(Edited("hyperfine-json.json", "[0, 0, 0]", "[0, 3, 0]")),
            "t:7: exited with status 3\n");
  EXPECT_EQ(DoubtsOf(Edited("hyperfine-json.json", "[0, 0, 0]", "[null]")),
            "t:7: was killed by a signal\n");
}

TEST(HyperfineTest, TellsRunsOfOneCommandApart) {
  ExpectAll(
      {{"command,mean,stddev,median,user,system,parameter_n\n"
        "ls,1,0,1,0,0,1\nls,2,0,2,0,0,2\nls,3,0,3,0,0,2\n",
        "ls n=1: time=1000000000ns cpu_time=0ns\nls n=2: time=2000000000ns cpu_time=0ns\n"
        "ls n=2#2: time=3000000000ns cpu_time=0ns\n"}});
}

TEST(PytestTest, TakesTheMedianWhenSamplesWereRemoved) {
  for (const std::string_view data : {"[9e-06]", "[9e-06, 9e-06, \"...\"]"}) {
    EXPECT_EQ(RowsOf(Edited("pytest-json.json", "[1e-06, 2e-06, 6e-06]", data)),
              RowsOf(Sample("pytest-json.json")));
  }
}

std::string JmhReport(std::string_view metric) {
  return Cat(R"([{"benchmark": "a", "primaryMetric": {)", metric, "}}]");
}

TEST(JmhTest, ThinsAHistogramAndKeepsItsMedian) {
  const auto run = ReadAsFile(
      JmhReport(R"("scoreUnit": "ns/op", "rawDataHistogram": [[[[1, 500000]], [[4, 500000]]]])"));
  ASSERT_TRUE(run.ok()) << ErrorOf(run);
  EXPECT_EQ(run->columns[0].At(0), 2.5);
  EXPECT_EQ(run->columns[0].SamplesAt(0).size(), Results::kMostSamples);
}

TEST(JmhTest, TakesTheDirectionFromTheUnit) {
  EXPECT_EQ(MetricOf(JmhReport(R"("scoreUnit": "ops/min", "score": 60)"), "throughput").better,
            Better::kHigher);
  ExpectAll({
      {JmhReport(R"("scoreUnit": "ops/min", "score": 120)"), "a: throughput=2ops/s\n"},
      {JmhReport(R"("scoreUnit": "s/op", "score": "NaN")"), "a: time=nanns\n",
       "t:1: expected a finite number, found nan\n"},
      {JmhReport(R"("scoreUnit": "laps", "score": 1)"),
       R"(t:1: unknown unit "laps"; expected one like us/op or ops/s)"},
  });
}

TEST(JmhTest, NamesThreadsHoweverTheNumberIsSpelled) {
  EXPECT_EQ(RowsOf(Edited("jmh-json.json", ": 4,", ": 4.0,")), RowsOf(Sample("jmh-json.json")));
}

TEST(BenchmarkDotNetTest, ReportsABenchmarkWithoutStatistics) {
  EXPECT_EQ(DoubtsOf(Edited("benchmarkdotnet-json.json", R"({"Median": 7, "Mean": 8})", "null")),
            "t:14: failed: it has no statistics\n");
}

TEST(BenchmarkDotNetTest, KnowsAJobWithARandomNameByItsSettings) {
  EXPECT_THAT(RowsOf(Edited("benchmarkdotnet-json.json", "ShortRun", "Job-QWERTY")),
              ::testing::StartsWith("Demo.Wrap.Fold(Width: 80) IterationCount=3: "));
}

TEST(CustomJsonTest, ReadsWhatScriptsWrite) {
  ExpectAll({
      {R"([{"name": "a", "unit": "ms", "value": "1.5"}])", "a: time=1500000ns\n"},
      {R"([{"name": "a", "unit": "KiB", "value": 2}, {"name": "a", "unit": "%", "value": 3}])",
       "a bytes: value=2048bytes\na %: value=3%\n"},
      {R"([{"name": "a", "unit": "ms", "value": null}])", "a: time=nanns\n",
       "t:1: expected a finite number, found nan\n"},
      {R"({"a": {"latency": {"value": 1}}, "a": {"latency": {"value": 2}}})",
       R"(t:1: the key "a" comes twice in one object; remove one)"},
  });
}

// A line a value: "commit name=value".
std::string ImportedHistory(std::string text) {
  absl::StatusOr<Input> input = Input::FromString("t", std::move(text));
  const absl::StatusOr<std::vector<Record>> records = ReadGabHistory(*input);
  if (!records.ok()) return ErrorOf(records);
  std::string lines;
  for (const Record& record : *records) {
    const Run& run = *record.runs.at(0);
    lines += Cat(record.commit, " ", Describe(run.rows[0]), "=",
                 FormatExact(run.columns.at(0).At(0)), "\n");
  }
  return lines;
}

TEST(GabHistoryTest, GivesARecordForEachCommit) {
  EXPECT_EQ(ImportedHistory(Sample("gab-data-js.js")), "aaa1 fold=100\nbbb2 fold=120\n");
  EXPECT_EQ(ImportedHistory(Edited("gab-data-js.js", "aaa1", "main")),
            R"(t:5: expected a commit's hash in "id", found "main")");
}

TEST(GabHistoryTest, NamesSeriesAsTheirToolsReadersDo) {
  const auto import = [](std::string_view tool, std::string_view bench) {
    return ImportedHistory(Cat(R"({"entries": {"s": [{"commit": {"id": "a"}, "date": 1, "tool": ")",
                               tool, R"(", "benches": [{)", bench, "}]}]}}"));
  };
  EXPECT_EQ(import("go", R"("name": "BenchmarkFold", "value": 5, "unit": "ns/op",)"
                         R"( "extra": "100 times\n4 procs")"),
            "a Fold=5\n");
  EXPECT_EQ(import("pytest", R"("name": "t.py::test_a", "value": 1e6, "unit": "iter/sec")"),
            "a test_a (t.py)=1000\n");
  EXPECT_EQ(import("jmh", R"x("name": "b ( {\"n\":\"1\"} )", "value": 2, "unit": "us/op")x"),
            "a b mode=avgt n=1=2000\n");
}

TEST(HyperfineTest, Version2IsNamedAsVersion1Is) {
  const std::string rows = "pack n=1: time=2000000ns memory_usage_byte=1024bytes\n";
  const std::string json =
      R"({"results": [{"command": "app pack", "name": "pack", "parameters": {"n": {"value": "1"}},
    "measurements": [{"time_wall_clock": {"value": 0.002, "unit": "second"},
                      "memory_peak_resident": {"value": 1024, "unit": "byte"}, "exit_code": 0}]}]})";
  ExpectAll({{json, rows, ""},
             {ReplaceAll(json, "\"exit_code\": 0", "\"exit_code\": 3"), rows,
              "t:3: exited with status 3\n"},
             {"command,time_wall_clock_unit,time_wall_clock_stddev,time_wall_clock_median,"
              "memory_peak_resident_unit,memory_peak_resident_median,parameter_n\npack,ms,0.1,2,"
              "KiB,1,1\n",
              rows, ""},
             {"Time Wall Clock Unit,Time Wall Clock Stddev,Time Wall Clock Median,Command\n"
              "ms,0.1,2,pack\n",
              "pack: time=2000000ns\n", ""}});
  EXPECT_THAT(RowsOf(ReplaceAll(json, "second", "fortnight")),
              ::testing::HasSubstr("\"fortnight\" is no unit for time_wall_clock"));
}

TEST(HyperfineTest, Version1sMeansAndPeaksMayBelongToOthers) {
  const std::string json = R"({"results": [
    {"command": "big", "mean": 2, "median": 1, "user": 2, "system": 0, "memory_usage_byte": [8, 9]},
    {"command": "small", "mean": 1, "memory_usage_byte": [9, 9]}]})";
  EXPECT_EQ(MetricOf(json, "cpu_time").better, Better::kNone);
  EXPECT_THAT(RowsOf(json), ::testing::EndsWith("small: time=1000000000ns\n"));
  EXPECT_THAT(DoubtsOf(json), ::testing::HasSubstr("the memory of \"small\" is left out"));
}

TEST(PytestTest, ANumberInExtraInfoIsASeries) {
  EXPECT_EQ(
      RowsOf(
          R"({"benchmarks": [{"name": "f", "fullname": "f", "stats": {"mean": 1}, "extra_info": {"queries": 3, "db": "x"}}]})"),
      "f: time=1000000000ns queries=3\n");
}

}  // namespace
}  // namespace noworse::testing::benchmarks
