#include "io/numbers.h"
#include "readers/benchmarks/go/readings.h"
#include "readers/benchmarks/reading.h"

namespace noworse::testing::benchmarks {
namespace {

TEST(GoReadingsTest, GivesTheNumbersOfThePlainParser) {
  go::Readings readings;
  for (const std::string_view number :
       {"0", "0.3", "135.86", "0.0000001", "999999999999999", "0.1234567890123456789",
        "18446744073709551617", "1e3", "-2.5", "5.", ".5", "+Inf"}) {
    ASSERT_TRUE(readings.Parse(Cat("\t 10\t", number, " ns/op\t", number, " B/op"))) << number;
    EXPECT_EQ(readings.all()[0].number, ParseNumber(number)) << number;
    EXPECT_EQ(readings.all()[1].number, ParseNumber(number)) << number;
  }
  for (const std::string_view text : {"", "10", "10 5", "10 5 ", "10 5 6", "10 5ns/op", "x 5 ns/op",
                                      "10 5 ns/op 3", "10 5 ns/op x B/op"}) {
    EXPECT_FALSE(readings.Parse(text)) << text;
    EXPECT_FALSE(readings.Parse(text)) << text << ", again";
  }
}

TEST(GoTest, FollowsUnitsThatChangeBetweenRepetitions) {
  ExpectAll(
      {{"BenchmarkA 1 1 ns/op 8 B/op\nBenchmarkA 1 2 ns/op 8 B/op\n"
        "BenchmarkA 1 9 B/op 3 ns/op\nBenchmarkB 1 7 B/op 3 ns/op\n",
        "A: time=2ns bytes_per_op=8bytes\nB: time=3ns bytes_per_op=7bytes\n"}});
}

TEST(GoTest, DropsTheProcessorSuffixOnlyWhereItIsOne) {
  ExpectAll({
      {"BenchmarkA/w-40-8 1 1 ns/op\nBenchmark_b-8 1 2 ns/op\n",
       "A/w-40: time=1ns\n_b: time=2ns\n"},
      {"BenchmarkA/w-40 1 1 ns/op\nBenchmarkA/w-80 1 2 ns/op\n",
       "A/w-40: time=1ns\nA/w-80: time=2ns\n"},
      {"BenchmarkA 1 1 ns/op\nBenchmarkA-2 1 2 ns/op\nBenchmarkB-2 1 3 ns/op\n",
       "A: time=1ns\nA-2: time=2ns\nB: time=3ns\n"},
      {"BenchmarkA/w-40\nBenchmarkA/w-40 1 1 ns/op\n", "A/w-40: time=1ns\n"},
  });
}

TEST(GoTest, TellsNamesakesApartByPackageAndSettings) {
  ExpectAll({
      {"pkg: a\nBenchmarkX 1 1 ns/op\npkg: b\nBenchmarkX 1 2 ns/op\n",
       "X (a): time=1ns\nX (b): time=2ns\n"},
      {"os: z\ngc: on\nBenchmarkX 1 1 ns/op\nBenchmarkY 1 3 ns/op\ngc: off\nBenchmarkX 1 2 ns/op\n",
       "X gc=on: time=1ns\nY: time=3ns\nX gc=off: time=2ns\n"},
  });
}

TEST(GoTest, ReadsCustomUnitsAndTheirMetadata) {
  const std::string text = "Unit hits better=higher\nBenchmarkA 1 5 p99-ms 3 hits 7 docs/s\n";
  EXPECT_EQ(RowsOf(text), "A: p99-ms=5000000ns hits=3 docs/s=7docs/s\n");
  EXPECT_EQ(MetricOf(text, "p99-ms").better, Better::kLower);
  EXPECT_EQ(MetricOf(text, "hits").better, Better::kHigher);
  EXPECT_EQ(MetricOf(text, "docs/s").better, Better::kHigher);
}

TEST(GoTest, ReadsPastTheProgramsOwnOutput) {
  ExpectAll({
      {"BenchmarkA-2 \tloading 300 words\nloading\n  100\t 11 ns/op\nBenchmarkB-2 1 2 ns/op\n",
       "A: time=11ns\nB: time=2ns\n"},
      {"BenchmarkA-2 1 2 ns/op\n--- BENCH: BenchmarkA-2\n    a_test.go:6: budget 500 ns/op\n"
       "Benchmark setup took 3 ms\n",
       "A: time=2ns\n"},
  });
}

TEST(GoTest, LosesNoResultToOutputThatLacksALineEnd) {
  const std::string first = "BenchmarkA-2 1 2 ns/op\n";
  ExpectAll({
      {first + "loading...BenchmarkB-2 \t 1\t 3 ns/op\n", "A: time=2ns\nB: time=3ns\n"},
      {first + "BenchmarkB-2 \tloading...     1\t 3 ns/op\n", "A: time=2ns\nB: time=3ns\n"},
      {first + "# BenchmarkB-2 \t 1\t 3 ns/op\n", "A: time=2ns\n"},
      {first + "   1\t 3 ns/op\n",
       R"(t:2: the result "1 3 ns/op" has no benchmark's name before it; the output is garbled)"},
  });
}

TEST(GoTest, ReadsEventsThatWereGatheredInAnArray) {
  const std::string events = Sample("go-json.jsonl");
  EXPECT_EQ(RowsOf(Cat("[", ReplaceAll(TrimRight(events), "\n", ","), "]")), RowsOf(events));
}

TEST(GoTest, ReportsFailuresAndSkips) {
  ExpectAll({
      {"BenchmarkA-2 1 2 ns/op\n--- FAIL: BenchmarkB-2\n    b_test.go:8: bad input\nFAIL\n",
       "A: time=2ns\nB:\n", "t:2: failed: bad input\n"},
      {"BenchmarkA-2 1 2 ns/op\nBenchmarkB\n    b_test.go:8: no GPU\n--- SKIP: BenchmarkB\n",
       "A: time=2ns\nB:\n", "t:4: was skipped: no GPU\n"},
  });
}

TEST(GoTest, RefusesARunThatStoppedEarly) {
  const std::string start = "goos: linux\nBenchmarkA-2 1 2 ns/op\n";
  ExpectAll({
      {start + "panic: boom\n", R"(t:3: the benchmarks stopped at "panic: boom"; fix that first)"},
      {start + "PASS\nok  \ta\t1s\nFAIL\tb [build failed]\n",
       R"(t:5: the package "b" stopped before all its benchmarks had run; fix it first)"},
      {start + "BenchmarkB-2 \t 100\t 12\n",
       R"(t:3: expected a count and pairs of a number and a unit after "BenchmarkB-2", found )"
       R"("100 12"; the result is cut off or garbled)"},
      {Cat(start, "PASS\n", start),
       "t:5: the file is cut off before the last package's PASS or FAIL; check that the benchmarks "
       "ran to the end"},
      {"goos: linux\npkg: a\ncpu: Demo\nBenchmarkA-2 1 2 ns/op\n",
       "t:4: the file is cut off before the last package's PASS or FAIL; check that the benchmarks "
       "ran to the end"},
      {start, "A: time=2ns\n",
       "t:2: no PASS or FAIL follows the results, so some may be missing\n"},
      {Edited("go-json.jsonl", R"({"Action":"pass","Package":"b","Elapsed":0.4})", ""),
       R"(t:7: the file is cut off before the end of the package "b"; check that the benchmarks )"
       "ran to the end"},
  });
}

}  // namespace
}  // namespace noworse::testing::benchmarks
