#include "readers/benchmarks/reading.h"

namespace noworse::testing::benchmarks {
namespace {

// The entries start on line 2.
std::string GbenchJson(std::string_view entries) {
  return Cat("{\"context\": {}, \"benchmarks\": [\n", entries, "]}\n");
}

// The rows start on line 2.
std::string GbenchTable(std::string_view rows, std::string_view counters = "") {
  return Cat("Benchmark   Time   CPU   Iterations ", counters, "\n", rows);
}

TEST(GbenchJsonTest, KeepsFiniteValuesBesideOthers) {
  ExpectAll({{GbenchJson(R"({"name":"a","real_time":5,"cpu_time":5,"time_unit":"ns",)"
                         R"("ratio":NaN,"r2":-NaN,"r3":inf})"),
              "a: time=5ns cpu_time=5ns r2=nan r3=nan ratio=nan\n",
              "t:2: expected a finite number, found nan\n"
              "t:2: expected a finite number, found inf\n"
              "t:2: expected a finite number, found nan\n"},
             {GbenchJson(R"({"name":"a","real_time":-5})"), "a: time=nanns\n",
              "t:2: expected a time of 0 or more, found -5\n"}});
}

TEST(GbenchJsonTest, CountsEachEntryOnceWhenALateWordNeedsASecondParse) {
  const auto run = ReadAsFile(GbenchJson(
      R"({"name":"a","real_time":1}, {"name":"a","real_time":2}, {"name":"b","real_time":nan})"));
  ASSERT_TRUE(run.ok()) << ErrorOf(run);
  EXPECT_EQ(run->columns[0].SamplesAt(0).size(), 2);
  EXPECT_EQ(run->rows.size(), 2);
}

TEST(GbenchJsonTest, TakesNoAggregateOrCurveFitForATiming) {
  const auto aggregate = [](std::string_view name, int time) {
    return absl::StrFormat(
        R"({"name":"a_%s","run_name":"a","run_type":"aggregate","aggregate_name":"%s",)"
        R"("real_time":%d},)",
        name, name, time);
  };
  const std::string fits =
      R"({"name":"a_BigO","run_type":"aggregate","aggregate_name":"BigO","big_o":"N"},)"
      R"({"name":"a_RMS","run_type":"aggregate","aggregate_name":"RMS","rms":0.02})";
  const std::string spreads = aggregate("stddev", 1) + aggregate("cv", 0) + fits;
  const std::string repetition = R"({"name":"a","run_type":"iteration","real_time":5},)";
  ExpectAll({
      {GbenchJson(repetition + aggregate("median", 6) + spreads), "a: time=5ns\n"},
      {GbenchJson(aggregate("mean", 7) + aggregate("median", 6) + spreads), "a: time=6ns\n"},
      {GbenchJson(aggregate("mean", 7) + spreads), "a: time=7ns\n"},
      {GbenchJson(spreads), "a:\n", "t: has no repetition, median or mean\n"},
  });
}

TEST(GbenchTest, NeverReadsASkipOrAnErrorAsZero) {
  const std::string a = R"({"name":"a","real_time":10},)"
                        "\n";
  const std::string csv =
      "name,iterations,real_time,cpu_time,time_unit,error_occurred,error_message\n";
  ExpectAll({
      {GbenchJson(a + R"({"name":"b","skipped":true,"skip_message":"no GPU","real_time":0})"),
       "a: time=10ns\nb:\n", "t:3: was skipped: no GPU\n"},
      {GbenchJson(a + R"({"name":"b","error_occurred":true,"real_time":0})"), "a: time=10ns\nb:\n",
       "t:3: failed\n"},
      {GbenchTable("a   ERROR OCCURRED: 'no 'file''\nb   SKIPPED: 'no GPU'\n"), "a:\nb:\n",
       "t:2: failed: no 'file'\nt:3: was skipped: no GPU\n"},
      {csv + "\"a\",,,,,true,\"no file\"\n\"b\",,,,,false,\"no GPU\"\n", "a:\nb:\n",
       "t:2: failed: no file\nt:3: was skipped: no GPU\n"},
  });
}

TEST(GbenchJsonTest, SaysWhatIsWrongAndWhere) {
  ExpectAll({
      {GbenchJson(R"({"name":"a","real_time":5,"time_unit":"ticks"})"),
       R"(t:2: unknown unit of time "ticks"; expected ns, us, ms or s)"},
      {GbenchJson(R"({"name":"a","real_time":"fast"})"),
       R"(t:2: expected a number in "real_time", found "fast")"},
      {GbenchJson(R"({"name":"a"})"), R"(t:2: "real_time" is missing; expected a number)"},
      {GbenchJson(R"({"name":"a","real_time":1,"real_time":2})"),
       R"(t:2: the key "real_time" comes twice in one object; remove one)"},
      {GbenchJson("7"), R"(t:2: expected an object in "benchmarks", found 7)"},
      {GbenchJson(""),
       "t:1: read as gbench-json, but it holds no results; check the command that writes it"},
  });
}

TEST(GbenchTest, KnowsTheMachineByItsCaches) {
  EXPECT_EQ(ReadAsFile(Sample("gbench-json.json"))->cpu_model, "caches L1 32 KiB");
  EXPECT_EQ(ReadAsFile(Sample("gbench-console.txt"))->cpu_model, "caches L1 32 KiB");
}

TEST(GbenchConsoleTest, TellsAggregatesByTheRowsAroundThem) {
  ExpectAll({
      {GbenchTable("w_mean   4 ns   4 ns   90\n"), "w_mean: time=4ns cpu_time=4ns\n"},
      {GbenchTable("a_mean   7 ns   7 ns   3\na_median   6 ns   6 ns   3\n"
                   "a_stddev   1 ns   1 ns   3\na_max   9 ns   9 ns   3\n"
                   "a_BigO   4.5 N   4.5 N\na_RMS   11 %   1 %\n"),
       "a: time=6ns cpu_time=6ns\n"},
      {GbenchTable("a_mean   7 ns   7 ns   3\na_median   6 ns   6 ns   3\n"),
       R"(t:3: the file is cut off after "a_median"; check that the benchmarks ran to the end)"},
  });
}

TEST(GbenchConsoleTest, ReadsCountersInEachLayout) {
  const std::string row = "a b   1 ns   2 ns   9 ";
  ExpectAll({
      {GbenchTable(row + "keys=1.5k rows=2M/s tiny=420u a label=3\n"),
       "a b: time=1ns cpu_time=2ns keys=1500 rows=2000000/s tiny=0.00042\n"},
      {GbenchTable(row + "bytes_per_second=2k/s\n"),
       "a b: time=1ns cpu_time=2ns bytes_per_second=2048bytes/s\n"},
      {GbenchTable(row + "  2kB/s   3k items/s\n"),
       "a b: time=1ns cpu_time=2ns bytes_per_second=2048bytes/s items_per_second=3072items/s\n"},
      {GbenchTable(row + "  1.5k  2/s\n", "keys rows"),
       "a b: time=1ns cpu_time=2ns keys=1500 rows=2/s\n"},
  });
  EXPECT_EQ(MetricOf(GbenchTable(row + "rows=2/s\n"), "rows").better, Better::kHigher);
}

TEST(GbenchConsoleTest, RefusesALastCounterThatMayBeCutShort) {
  constexpr std::string_view kCut =
      "t:2: the file is cut off in the middle of the table; check that the benchmarks ran to the "
      "end";
  ExpectAll({
      {GbenchTable("a   1 ns   2 ns   9 rows=37.66"), kCut},
      {GbenchTable("a   1 ns   2 ns   9 rows=37.66M/"), kCut},
      {GbenchTable("a   1 ns   2 ns   9 rows=2M/s"), "a: time=1ns cpu_time=2ns rows=2000000/s\n"},
      {GbenchTable("a           1 ns  2 ns           9 1.5", "keys"), kCut},
      {GbenchTable("a           1 ns  2 ns            9 1.5k", "keys"),
       "a: time=1ns cpu_time=2ns keys=1500\n"},
  });
}

TEST(GbenchConsoleTest, RefusesAGarbledRow) {
  ExpectAll({{GbenchTable("a   1 ns   1 ns   9\nb      12 ns   1\n"),
              R"(t:3: expected a name, two times and a count, found "b 12 ns 1"; the row is cut )"
              "off or garbled"},
             {GbenchTable(""),
              "t:1: the file is cut off in the middle of the table; check that the benchmarks ran "
              "to the end"}});
}

TEST(GbenchCsvTest, ReadsWhatASpreadsheetSaved) {
  const std::string header = "Name;Iterations;Real Time;CPU Time;Time Unit;Notes\n";
  ExpectAll({
      {Cat("Nightly;;;;;\n", header, "a;900;1.204,5;1,25;ns;checked\n;;;;;\n"),
       "a: time=1204.5ns cpu_time=1.25ns\n"},
      {header + "a;900;1,5\n", "t:2: expected 6 cells, found 3; the row is cut off or garbled"},
  });
}

TEST(GbenchCsvTest, OnlyARowThatDidNotRunMayLackItsCounters) {
  const std::string head =
      "name,iterations,real_time,cpu_time,time_unit,error_occurred,error_message,\"hits\"\n";
  EXPECT_EQ(DoubtsOf(head + "\"a\",,,,,true,\"no GPU\"\n"), "t:2: failed: no GPU\n");
  EXPECT_THAT(RowsOf(head + "\"a\",1,2,2,ns,,\n"), ::testing::HasSubstr("expected 8 cells"));
}

}  // namespace
}  // namespace noworse::testing::benchmarks
