#include "readers/benchmarks/reading.h"

namespace noworse::testing::benchmarks {
namespace {

constexpr std::string_view kJmhLog = R"(# Threads: 4 threads, will synchronize iterations
# Benchmark mode: Throughput, ops/time
# Benchmark: demo.Codec.encode
# Parameters: (text = a, b, size = 8)
# Warmup Fork: 1 of 1
Iteration   1: 999,000 ops/ms
# Fork: 1 of 1
# Warmup Iteration   1: 900,000 ops/ms
Iteration   1: 1,000 ±(99.9%) 0,100 ops/ms
                 ·gc.alloc.rate.norm: ≈ 10⁻⁴ B/op

Iteration   2: connecting
3,000 ops/ms

Result "demo.Codec.encode":
)";

TEST(JmhTextTest, AnInterruptedIterationCounts) {
  EXPECT_THAT(
      RowsOf("# Benchmark mode: Average time, time/op\n# Benchmark: a.B.take\n# Fork: 1 of 1\n"
             "Iteration   1: 10.000 ns/op\n"
             "Iteration   2: (benchmark timed out, interrupted 1 times) 900.000 ns/op\n"
             "Iteration   3: (*interrupt*) 900.000 ns/op\n\nResult \"a.B.take\":\n"),
      ::testing::HasSubstr("time=900ns"));
}

TEST(JmhTextTest, ALogGivesItsMeasuredIterations) {
  const std::string rows =
      "demo.Codec.encode mode=thrpt size=8 text=a, b threads=4: throughput=2000ops/s "
      "bytes_per_op=0bytes\n";
  ExpectAll(
      {{std::string(kJmhLog), rows, ""},
       {ReplaceAll(Cat("\n", kJmhLog), "\n", "\n[info] "), rows, ""},
       {Cat(kJmhLog,
            "Benchmark  Mode  Cnt  Score  Error  Units\nCodec.encode  thrpt  2  7.0  ops/ms\n"),
        rows, ""}});
  EXPECT_THAT(RowsOf(kJmhLog.substr(0, kJmhLog.find("Result"))), ::testing::HasSubstr("cut off"));
  EXPECT_EQ(DoubtsOf(Cat(kJmhLog, "# Benchmark: demo.Codec.decode\n<failure>\n")),
            "t:17: failed\n");
}

TEST(JmhTextTest, ATableAloneIsRead) {
  EXPECT_EQ(RowsOf("Benchmark                 (text)   Mode  Cnt  Score   Error  Units\n"
                   "A.f                       a or b   avgt    5  1,500 ? 0,100  us/op\n"
                   "A.f:gc.alloc.rate.norm    a or b   avgt    5     24 ?     1   B/op\n"
                   "A.g                          N/A  thrpt          80          ops/s\n"),
            "A.f mode=avgt text=a or b: time=1500ns bytes_per_op=24bytes\nA.g mode=thrpt: "
            "throughput=80ops/s\n");
}

TEST(JmhCsvTest, NamesResultsAsTheJsonDoes) {
  EXPECT_EQ(
      RowsOf(
          R"csv("Benchmark","Mode","Threads","Samples","Score","Score Error (99,9%)","Unit","Param: Size"
"demo.A.f","avgt",2,5,"1,500000",NaN,"us/op",8
"demo.A.f:·gc.alloc.rate.norm","avgt",2,5,"24,000000",NaN,"B/op",8
"demo.A.g","thrpt",1,5,"80,000000",NaN,"ops/s",
)csv"),
      "demo.A.f mode=avgt Size=8 threads=2: time=1500ns bytes_per_op=24bytes\ndemo.A.g mode=thrpt: "
      "throughput=80ops/s\n");
  EXPECT_EQ(RowsOf("Benchmark,Mode,Threads,Samples,Score,Unit\nf,AVGT,2.0,5.0,1.5,us/op\n"),
            "f mode=avgt threads=2: time=1500ns\n");
}

}  // namespace
}  // namespace noworse::testing::benchmarks
