#include "readers/benchmarks/reading.h"

namespace noworse::testing::benchmarks {
namespace {

// The lines start on line 2.
std::string LibtestRun(std::string_view lines) {
  return Cat("running 3 tests\n", lines, "test result: ok. 1 measured\n");
}

constexpr std::string_view kFoldLine = "test fold  ... bench: 12 ns/iter (+/- 1)\n";

TEST(LibtestTest, ReportsFailures) {
  ExpectAll({
      {LibtestRun(Cat(kFoldLine, "test burst ... FAILED\n")) + "error: bench failed\n",
       "fold: time=12ns\nburst:\n", "t:3: failed\n"},
      {LibtestRun(Cat(kFoldLine, "burst --- FAILED\n")), "fold: time=12ns\nburst:\n",
       "t:3: failed\n"},
  });
}

TEST(LibtestTest, TellsIgnoredBenchmarksFromUnitTests) {
  const std::string tests = "test parses ... ignored\ntest ok ... ignored\n";
  ExpectAll({
      {LibtestRun(tests) + LibtestRun(kFoldLine), "fold: time=12ns\n"},
      {LibtestRun(Cat(tests, "test burst ... ignored, slow\n", kFoldLine)),
       "fold: time=12ns\nburst:\n", "t:4: was ignored: slow\n"},
      {LibtestRun(tests + "test burst ... ignored\ntest fold  ... ignored\n"), "burst:\nfold:\n",
       "t:4: was ignored\nt:5: was ignored\n"},
      {LibtestRun("test fold ... ignored\n"), "fold:\n", "t:2: was ignored\n"},
  });
}

TEST(LibtestTest, ReadsCriterionsBencherFormat) {
  ExpectAll(
      {{"test fold (80 wide) ... \nWarning: slow\nbench: 329 ns/iter (+/- 4)\n\n"
        "test nop ... bench: 0 ns/iter (+/- 0)\n",
        "fold (80 wide): time=329ns\nnop: time=0ns\n",
        "t:5: a time under 1 ns is printed as 0 in this format\n"}});
}

TEST(LibtestTest, RefusesWhatIsCutOff) {
  ExpectAll({
      {Cat("running 2 tests\n", kFoldLine),
       R"(t:2: the file is cut off before "test result:"; check that the benchmarks ran to the end)"},
      {Cat(kFoldLine, "test burst ... bench: 1,2\n"),
       R"x(t:2: expected a result like "1,250 ns/iter (+/- 30)", found "1,2"; the line is cut )x"
       "off or garbled"},
      {Cat(kFoldLine, "test burst ... \n"),
       R"(t:2: "burst" has no result; the output is cut off or garbled)"},
  });
}

TEST(CriterionTest, ReadsEachKindOfThroughput) {
  const auto with_rate = [](std::string_view unit) {
    return absl::StrFormat("a  time: [1 ms 2 ms 3 ms]\n  thrpt: [1 %s 2 %s 3 %s]\n", unit, unit,
                           unit);
  };
  ExpectAll({
      {with_rate("MB/s"), "a: time=2000000ns bytes_per_second=2000000bytes/s\n"},
      {with_rate("Kelem/s"), "a: time=2000000ns items_per_second=2000items/s\n"},
      {with_rate("Kb/s"), "a: time=2000000ns bits_per_second=2000bits/s\n"},
      {with_rate("mph"),
       R"(t:2: unknown unit of throughput "mph"; expected one like MiB/s or Kelem/s)"},
  });
}

TEST(CriterionTest, RefusesARunThatStoppedEarly) {
  const std::string sample = Sample("criterion.txt");
  ExpectAll({
      {sample + "Benchmarking last: Warming up for 3.0000 s\n",
       R"(t:14: the file is cut off before the time of "last"; check that the benchmarks ran to )"
       "the end"},
      {sample + "error: bench failed\n",
       R"(t:14: the benchmarks stopped early, at "error: bench failed"; fix that first)"},
  });
}

TEST(CriterionTest, RefusesANameThatWasCutShort) {
  EXPECT_THAT(RowsOf(Cat(std::string(100, 'x'), "...\n  time: [1 ms 2 ms 3 ms]\n")),
              ::testing::EndsWith("short; give it one of at most 100 characters"));
}

TEST(LibtestTest, AResultWithoutANameIsRefusedForThat) {
  EXPECT_THAT(RowsOf("bench:  40 ns/iter (+/- 0)\n"), ::testing::HasSubstr("without --quick"));
}

}  // namespace
}  // namespace noworse::testing::benchmarks
