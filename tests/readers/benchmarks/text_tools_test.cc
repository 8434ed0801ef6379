// Benchmark.js, Divan, Gungraun and JUnit.

#include "readers/benchmarks/reading.h"

namespace noworse::testing::benchmarks {
namespace {

TEST(BenchmarkJsTest, ANameMayHoldAnX) {
  ExpectAll({{"3 x 3 x 1,234 ops/sec ±1.2% (9 runs sampled)\nbroken: \nFastest is 3 x 3\n",
              "3 x 3: throughput=1234ops/s\nbroken:\n", "t:2: threw an error\n"}});
}

TEST(DivanTest, NamesResultsByTheirPathAndReadsTheMedian) {
  const std::string tree =
      "sort          fastest     │ slowest │ median    │ mean │ samples │ iters\n"
      "├─ ints                   │         │           │      │         │\n"
      "│  ╰─ 10 M    1 ns        │ 9 ms    │ 2 µs      │ 3 µs │ 100     │ 100\n"
      "│             9 Gitem/s   │ 1 item/s│ 5 Mitem/s │ 1 a  │         │\n"
      "│             max alloc:  │         │           │      │         │\n"
      "│               7         │ 7       │ 7         │ 7    │         │\n"
      "│             alloc:      │         │           │      │         │\n"
      "│               2         │ 2       │ 2         │ 2    │         │\n"
      "│               1 KB      │ 1 KB    │ 1 KB      │ 1 KB │         │\n"
      "├─ slow       (ignored)   │         │           │      │         │\n"
      "╰─ text       1 ns        │ 9 ns    │ 4 ns      │ 5 ns │ 100     │ 100\n";
  ExpectAll({{tree,
              "ints/10 M (sort): time=2000ns items_per_second=5000000items/s allocs_per_op=2 "
              "bytes_per_op=1000bytes\n"
              "slow (sort):\ntext (sort): time=4ns allocs_per_op=0 bytes_per_op=0bytes\n",
              "t:10: was ignored\n"}});
  EXPECT_THAT(RowsOf(tree.substr(0, tree.size() - 30)),
              ::testing::HasSubstr("t:11: the file is cut off"));
}

TEST(GungraunTest, ReadsThisRunsTotalAndNotTheToolsLastRun) {
  ExpectAll({{"lib::group::fib short:10\n  ## pid: 7 thread: 1\n  Instructions:   5|N/A  (*****)\n"
              "  ## Total\n  Instructions:   20|10  (+100%) [+2x]\n  ======= DHAT =====\n  Total "
              "bytes:  8|8  (No change)\n"
              "Performance has regressed: Instructions (10 -> 20)\n",
              "lib::group::fib short: dhat_total_bytes=8 instructions=20\n", ""},
             {"lib::slow ten:10\n  Instructions:  900|N/A  (****)\n  Comparison with quick ten:10\n"
              "  Instructions:  50|900  (-94%) [-18x]\n",
              "lib::slow ten: instructions=900\n", ""},
             {"fib\n  Instructions:  12 (+1%)\n  L1 Accesses:  19\n",
              "fib: instructions=12 l1_accesses=19\n", ""}});
}

TEST(VitestTest, Version5HasItsBenchmarksInsideTheTests) {
  EXPECT_EQ(
      RowsOf(R"({"numTotalTestSuites": 1, "testResults": [{"assertionResults": [{"benchmarks": [
      {"name": "lists", "tasks": [{"name": "sort", "latency": {"mean": 3, "p50": 2}}]}]}]}]})"),
      "sort (lists): time=2000000ns\n");
}

TEST(JunitTest, OnlyATestThatPassedHasATime) {
  ExpectAll({{R"(<testsuites><testsuite name="s"><testsuite name="inner">
<testcase name="a &amp; b" time="1,234.5"/>
<testcase classname="C" name="b" time="1"><skipped/></testcase>
<testcase classname="C" name="c" time="0" status="disabled"/>
<testcase classname="C" name="d" time="0.1"><failure/></testcase>
</testsuite></testsuite></testsuites>)",
              "a & b (inner): time=1234500000000ns\nb (C):\nc (C):\nd (C):\n",
              "t:3: was skipped\nt:4: was skipped\nt:5: failed\n"}});
}

}  // namespace
}  // namespace noworse::testing::benchmarks
