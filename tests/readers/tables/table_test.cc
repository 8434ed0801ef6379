#include "readers/tables/reading.h"

namespace noworse::testing::tables {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(TableTest, ReadsTheSameHoweverItIsSaved) {
  for (const std::string_view form : {
           "name,time (ms),size\nparse all,12.5,1204\nns::sort,1500,88\n",
           "NAME\tTime [ms]\tSize\nparse all\t12.5\t1204\nns::sort\t1500\t88\n",
           "name;time in ms;size;\nparse all;12,5;1.204;\nns::sort;1.500;88;\n",
           "name,time,size\n\"parse all\",12.5 ms,\"1,204\"\nns::sort,1.5s,88\n",
           "name : time : size\nparse all : 12500 µs : 1204\nns::sort : 1,5 s : 88\n",
           "name:time:size\nparse all:12.5ms:1204\nns::sort:1500ms:88\n",
           "| name | time | size |\n|:--|--:|--:|\n| `parse all` | 12.5 ± 1 ms | 1 204 |\n"
           "| **ns::sort** | 1.5 s | 88 |\n",
           "┌───┐\n│ name │ time │ size │\n├───┤\n│ parse all │ 12.5 ms │ 1204 │\n"
           "│ ns::sort │ 1.5 s │ 88 │\n└───┘\n",
           "name       time (ms)  size\n---------  ---------  ----\n"
           "parse all       12.5  1204\nns::sort 1500.000000    88\n",
           "name time size\nparse all 12.5 ms 1204\nns::sort 1.5 s 88\n",
           "Nightly results,,\nRun of 2026-03-01\n,,\nname,time,size\n,ms,\n\n"
           "parse all,12.5,1204\n,,\nname,time,size\nns::sort,1.5e3,88\n",
           "# name,time (ms),size\nparse all,12.5,1204\n# slow:\nns::sort,1500,88",
           "name,\"time\n(ms)\",size\n\"parse\nall\",12.5,1204\nns::sort,1500,88\n",
           ",name,time (ms),size,date,note\n0,parse all,12.5,1204,2026-03-01,ok\n"
           "1,ns::sort,1500,88,2026-03-01,\n",
           "name,metric,value,unit\nparse all,time,12.5,ms\nparse all,size,1204,\n"
           "ns::sort,Time,1.5,s\nns::sort,size,88,count\n",
           "parse all,time,12.5,ms\nparse all,size,1204,\nns::sort,time,1.5,s\nns::sort,size,88,\n",
           "parse all\ttime\t12.5ms\nparse "
           "all\tsize\t1204\nns::sort\ttime\t1.5s\nns::sort\tsize\t88\n",
       }) {
    EXPECT_EQ(RowsOf(form),
              "parse all: time=12500000ns size=1204\nns::sort: time=1500000000ns size=88\n")
        << form;
    EXPECT_EQ(DoubtsOf(form), "") << form;
  }
}

TEST(TableTest, WithoutAHeaderColumnsAreNumberedOrNamedByTheUser) {
  EXPECT_EQ(RowsOf("a,1,2\nb,3,4\n"), "a: c1=1 c2=2\nb: c1=3 c2=4\n");
  EXPECT_EQ(RowsOf("a : 1 : 2\n"), "a: c1=1 c2=2\n");
  EXPECT_EQ(RowsOf("a,1,2\n", {.columns = {"name", "LOC", "wait (us)"}}), "a: LOC=1 wait=2000ns\n");
  EXPECT_EQ(RowsOf("x,y\n8,2\n", {.columns = {"name", "cost"}}), "8: cost=2\n");
  EXPECT_EQ(RowsOf("a,1,2\n", {.columns = {"name", "loc"}}),
            "t:1: --columns gives 2 names, but the row has 3 cells");
}

TEST(TableTest, TextColumnsTellRowsApart) {
  const std::string table = "file,line,function,mode,threads,ccn\na.c,12,f,fast,2,7\n";
  EXPECT_EQ(RowsOf(table), "f fast 2 (a.c): ccn=7\n");
  const noworse::Run run = ReadAsFile(table).value();
  EXPECT_EQ(run.rows.file(0), "a.c");
  EXPECT_EQ(run.rows.line(0), 12);
  EXPECT_EQ(RowsOf("file,lines\na.c,12\n"), "a.c: lines=12\n");
  EXPECT_EQ(RowsOf("size,cost\n1024,12\n2048,30\n"), "1024: cost=12\n2048: cost=30\n");
}

TEST(TableTest, TheUserChoosesNameAndGroup) {
  const std::string table = "team,Page Title,size\nweb,home,7\n";
  EXPECT_EQ(RowsOf(table), "web home: size=7\n");
  EXPECT_EQ(RowsOf(table, {.name_column = "page title", .group_column = "1"}),
            "home (web): size=7\n");
  EXPECT_EQ(RowsOf(table, {.group_column = "team"}), "home (web): size=7\n");
  EXPECT_EQ(RowsOf(table, {.name_column = "teem"}),
            "t:2: --name-column \"teem\" is neither a heading nor a position from 1 to 3; did you "
            "mean \"team\"?");
}

TEST(TableTest, HeadingsGiveUnitsAndMeaning) {
  const std::string table =
      "name,time_ms,Heap KiB,requests_per_sec,time (min),coverage,plan b\n"
      "a,2,2,2,2,2%,2\n";
  EXPECT_EQ(RowsOf(table),
            "a: time_ms=2000000ns heap=2048bytes requests_per_sec=2requests/s time_min=2 "
            "coverage=2% plan_b=2\n");
  const noworse::Run run = ReadAsFile(table).value();
  std::string meanings;
  for (const Column& column : run.columns) {
    meanings += Cat(NameOf(column.metric.better), column.metric.noisy ? "~ " : " ");
  }
  EXPECT_EQ(meanings, "lower~ lower higher~ lower~ higher lower ");
  EXPECT_EQ(RowsOf("name,Size,size\na,1,2\n"),
            "t:1: two columns are called \"size\"; name them apart with --columns");
}

TEST(TableTest, RepeatsAreSamplesOfTimesAndInTheLongForm) {
  for (const std::string_view table :
       {"name,cost\na,1ns\na,9ns\na,2ns\n", "name,metric,value\na,cost,1\na,cost,9\na,cost,2\n"}) {
    const noworse::Run run = ReadAsFile(table).value();
    EXPECT_EQ(run.columns.at(0).SamplesAt(0).size(), 3);
    EXPECT_EQ(run.columns[0].At(0), 2);
    EXPECT_EQ(run.columns[0].metric.kind, Contains(table, "ns") ? Kind::kBenchmark : Kind::kCode);
  }
  EXPECT_EQ(RowsOf("name,ccn\nf,9\nf,2\n"), "f #2: ccn=9\nf: ccn=2\n");
}

TEST(TableTest, ASingleColumnOfValuesMayHaveAUnitARow) {
  for (const std::string_view table :
       {"start,120,ms\nheap,2,KiB\n", "start: 120 ms\nheap: 2 KiB\n",
        "name,value\nstart,0.12s\nheap,2KiB\n", "name,value,unit\nstart,120,ms\nheap,2,KiB\n"}) {
    EXPECT_EQ(RowsOf(table), "start: value=120000000ns\nheap: value=2048bytes\n") << table;
  }
}

TEST(TableTest, RepeatsThatAParameterMayTellApartAreNotMerged) {
  constexpr std::string_view kTable = "name,n,time (ns)\nsort,100,10\nsort,1000,200\n";
  EXPECT_THAT(RowsOf(kTable), StartsWith(R"(t:3: "sort" repeats with another "n")"));
  EXPECT_EQ(RowsOf(kTable, {.group_column = "n"}),
            "sort (100): time=10ns\nsort (1000): time=200ns\n");
  EXPECT_EQ(RowsOf(kTable, {.columns = {"name", "n", "time (ns)"}}), "sort: n=550 time=105ns\n");
  EXPECT_EQ(RowsOf("name,n,time (ns)\nsort,5,10\nsort,5,20\n"), "sort: n=5 time=15ns\n");
}

TEST(TableTest, ABenchmarkThatDidNotRunHasNoTime) {
  constexpr std::string_view kTable = "name,time (ns),status\na,5,ok\nb,0,FAILED\n";
  EXPECT_EQ(RowsOf(kTable), "a: time=5ns\nb:\n");
  EXPECT_EQ(DoubtsOf(kTable), "t:3: has the status \"FAILED\"\n");
}

TEST(TableTest, TheHeadersSeparatorHoldsForTheRows) {
  EXPECT_THAT(RowsOf("name,time\na,1:30\n"), StartsWith("t:2: no column of the table holds"));
  EXPECT_THAT(DoubtsOf("name,time\na,1:30\nb,2:10\nc,45\n"), StartsWith("t:2: expected a number"));
}

TEST(TableTest, ASecondHeaderMustBeTheFirstAgain) {
  for (const std::string_view second : {"name,time (s)\nb,2\n", "\ntime (ms),name\n2,b\n"}) {
    EXPECT_THAT(RowsOf(Cat("name,time (ms)\na,1\n", second)), HasSubstr("differs from the first"));
  }
}

TEST(TableTest, ATimingIsNoName) {
  constexpr std::string_view kTable = "latency_ms,throughput\n12.5,3000\n";
  EXPECT_THAT(RowsOf(kTable), StartsWith("t:2: no column names the rows"));
  EXPECT_EQ(RowsOf(kTable, {.name_column = "1"}), "12.5: throughput=3000\n");
}

TEST(TableTest, CoverageShouldRiseAndAnErrorBarHasNoDirection) {
  const noworse::Run run = ReadAsFile("name,Cover,Error,errors\na,80%,3 us,2\n").value();
  EXPECT_EQ(run.columns.at(0).metric.better, Better::kHigher);
  EXPECT_EQ(run.columns.at(1).metric.better, Better::kNone);
  EXPECT_EQ(run.columns.at(2).metric.better, Better::kLower);
}

TEST(TableTest, AnAmbiguousNumberNeedsEvidenceOrTheFlag) {
  const std::string table = "name\tsize\na\t12\nb\t1,234\n";
  EXPECT_EQ(RowsOf(table),
            "t:3: \"1,234\" may be 1234 or 1.234; say which with --decimal-mark point or comma");
  EXPECT_THAT(RowsOf(table, {.decimal_mark = DecimalMark::kPoint}), HasSubstr("b: size=1234\n"));
  EXPECT_THAT(RowsOf(table, {.decimal_mark = DecimalMark::kComma}), HasSubstr("b: size=1.234\n"));
  EXPECT_THAT(RowsOf(table + "c\t1,000,000\n"), HasSubstr("b: size=1234\n"));
  EXPECT_THAT(RowsOf(table + "c\t0,5\n"), HasSubstr("b: size=1.234\n"));
  EXPECT_THAT(RowsOf(table + "c\t0,5\nd\t0.5\n"), StartsWith("t:3: "));
  EXPECT_EQ(RowsOf("name,cost\na,1.234\n"), "a: cost=1.234\n");
  EXPECT_THAT(RowsOf("name;size\na;987\nb;1.234\n"), StartsWith("t:3: \"1.234\" may be"));
}

TEST(TableTest, AnUnreadableCellIsAFlaw) {
  EXPECT_EQ(DoubtsOf("name,time\na,n/a\nb,2 ms\nc,3 KiB\nd,4\ne,0\nf,\ng,slow\n"),
            "t:2: expected a number, found \"n/a\"\n"
            "t:4: expected a unit such as ns, as the column has, found \"3 KiB\"\n"
            "t:5: expected a unit such as ns, as the column has, found \"4\"\n"
            "t:7: expected a number, found an empty cell\n"
            "t:8: expected a number, found \"slow\"\n");
  EXPECT_EQ(RowsOf("name,size\na,error\nb,2\n"), "a: size=nan\nb: size=2\n");
}

TEST(TableTest, ABrokenRowIsAnErrorWhereverItStands) {
  EXPECT_EQ(RowsOf("name,x,y\na,1\nb,3,4\n"),
            "t:2: expected 3 cells, found 2 in \"a,1\"; a table's rows are all as wide, so this "
            "row is damaged or the file is no table");
  EXPECT_THAT(RowsOf("a,1\nb,3,4\nc,5,6\n"), StartsWith("t:1: expected 3 cells, found 2"));
  EXPECT_THAT(RowsOf("name,x,y\na,1\nb,3\n"), StartsWith("t:2: expected 3 cells, found 2"));
  EXPECT_THAT(RowsOf("name,x\na,1\nb,3,4\n"), StartsWith("t:3: expected 2 cells, found 3"));
  EXPECT_THAT(RowsOf("name,x\na,1\nout of memory\nb,3\n"), StartsWith("t:3: expected 2 cells"));
  EXPECT_THAT(RowsOf("name,x\na,1\nparse al"), StartsWith("t:3: expected 2 cells"));
  EXPECT_THAT(RowsOf("name,x\na,1\n\"b,2\nc,3\n"), StartsWith("t:3: a quote is never closed"));
  EXPECT_THAT(RowsOf("name,x\na,1\n,2\n"), StartsWith("t:3: the row has no name"));
}

TEST(TableTest, AHeaderAloneIsAnErrorThatSaysSo) {
  EXPECT_THAT(RowsOf("name,time (ms)\n"), StartsWith("t:1: the table has a header but no rows"));
}

TEST(TableTest, RowsPastTheSurveyedHeadAreReadAndChecked) {
  std::string table = "name,size\n";
  for (int i = 0; i < 3000; ++i) table += Cat(std::string(400, 'f'), std::to_string(i), ",7\n");
  EXPECT_THAT(RowsOf(table + "last,\"1,234,567\"\n"), ::testing::EndsWith("last: size=1234567\n"));
  EXPECT_THAT(RowsOf(table + "last,1,2\n"), StartsWith("t:3002: expected 2 cells"));
}

TEST(TableTest, WhatIsLeftOutIsSaid) {
  EXPECT_EQ(
      DoubtsOf("name,x\na,1\n\nMeasured by the nightly job\n"),
      "t:4: the table ends here; left out \"Measured by the nightly job\" and what follows\n");
  EXPECT_EQ(DoubtsOf("runs,5\nname,x\na,1\n"), "t:1: left out, as it stands above the table\n");
  EXPECT_EQ(DoubtsOf("language,blank,code,version 2\nC,1,2\nGo,3,4\n"),
            "t:1: left out, as it stands above the table\n");
  EXPECT_THAT(DoubtsOf("name,x\na,1\nb,2\nTotal,3\n"), StartsWith("t:4: left out the sum"));
  EXPECT_EQ(RowsOf("name,x\na,1\nb,2\nSum,9\n"), "a: x=1\nb: x=2\nSum: x=9\n");
  EXPECT_THAT(DoubtsOf("name,x,y\na,1,12k\n"), HasSubstr("column \"y\" is read as labels"));
}

TEST(TableTest, ClaimsNoProseLogOrCode) {
  for (const std::string_view text : {
           "The gate has 3 stages.\nFirst, it reads; then it judges: 2 ways.\nSee chapter 4, page "
           "12\n"
           "for more, and for the rest.\n",
           "[ 10%] Building CXX object a.o\n[ 20%] Building CXX object b.o\n[100%] Linking app\n",
           "[INFO] Build finished:\nparse 12 3\nemit 4 5\n",
           "INFO worker 1 started in 5 ms\nINFO worker 2 started in 7 ms\n",
           "#define WIDTH 80\n#define HEIGHT 24\nint f(int a, int b) {\n  return g(a, 1, b);\n}\n",
           "const int kPrimes[] = {\n  2, 3, 5,\n  7, 11, 13,\n  17, 19, 23,\n};\n",
           "{\n  \"width\": 80,\n  \"height\": 24\n}\n",
           "version: 1\nsources:\n  code: a.txt\nrules:\n  - id: simple\n    max: 25\n",
           "error: 404\n",
           "set a=1;2;  row 3\nset b=x;y;  row 4\nset c=z;z;  row 5\n",
           "9 store (*Tree).Visit tree.go:30:1\n8 main main cmd/main.go:53:1\n",
       }) {
    EXPECT_THAT(RowsOf(text), StartsWith("t:1: not a known format")) << text;
  }
}

TEST(TableTest, NoFigureBecomesPartOfAName) {
  for (const std::string_view text : {"name,x,y\na,1,1.2k\n", "name,hz,rme\na,900,±0.5%\n",
                                      "parse took 12.5 ms : 3 : 4\nemit took 2.5 ms : 5 : 6\n"}) {
    EXPECT_THAT(RowsOf(text), HasSubstr("would be part of a row's name")) << text;
    EXPECT_EQ(ErrorOf(ReadAsFile(text, {.format = "table"})), "") << text;
  }
  EXPECT_EQ(RowsOf("name,version,x\nsleep 1.5 s,1.2.3,4\n"), "sleep 1.5 s 1.2.3: x=4\n");
  EXPECT_EQ(RowsOf("name\ttime (ns)\nf(LString;I)V\t3\n"), "f(LString;I)V: time=3ns\n");
}

TEST(TableTest, AStatusThatIsNoSuccessExplainsATimeOfZero) {
  EXPECT_EQ(RowsOf("name,time (ns),status\na,0,ok\nb,0,evicted\nc,5,new\nd,7,OOM\n"),
            "a: time=0ns\nb:\nc: time=5ns\nd:\n");
}

TEST(TableTest, NamesInAnUnknownEncodingStayApart) {
  const std::string doubts = DoubtsOf("name,size\n\x83\x81,1\n\x83\x8d,2\n");
  EXPECT_THAT(doubts, HasSubstr("save it as UTF-8"));
  EXPECT_THAT(doubts, ::testing::Not(HasSubstr("repeats")));
  EXPECT_THAT(RowsOf("name,time (\xb5s)\na,1\n"), HasSubstr("cannot read the heading"));
}

TEST(TableTest, ATableInALogDoesNotHideTheResultsAfterIt) {
  std::string log = "name,size\n";
  for (int i = 0; i < 3000; ++i) log += Cat("object", std::to_string(i), ".o,12\n");
  EXPECT_EQ(FormatOf(log), "table");
  EXPECT_EQ(FormatOf(log + "BenchmarkSort-8 \t 100\t 12.5 ns/op\nPASS\n"), "go-bench");
}

}  // namespace
}  // namespace noworse::testing::tables
