#include <random>

#include "readers/profiles/perf_report/lines.h"
#include "readers/profiles/reading.h"

namespace noworse::testing::profiles {
namespace {

constexpr std::string_view kChildrenAndSelf =
    "# Children      Self  Command  Shared Object  Symbol\n";
constexpr std::string_view kOverhead = "# Overhead  Command  Shared Object  Symbol\n";

std::string ReportStart(std::string_view headings, std::string_view event = "event 'cycles:ppp'") {
  return Cat("# Samples: 8K of ", event, "\n# Event count (approx.): 5000\n#\n", headings, "#\n");
}
std::string WholeReport(std::string_view headings, std::string_view rows,
                        std::string_view event = "event 'cycles:ppp'") {
  return Cat(ReportStart(headings, event), rows, "\n\n");
}

TEST(PerfReportTest, AddsUpASymbolOverCommandsObjectsAndClones) {
  const std::string text = WholeReport(kChildrenAndSelf, R"(
    50.00%    40.00%  io pool 2  app          [.] operator unsigned long
    20.00%    20.00%  app        app          [.] operator unsigned long
    15.00%    15.00%  app        [kernel]     [k] copy.isra.7
    10.00%    10.00%  app        [kernel]     [k] copy.part.2
     9.00%     9.00%  app        libz.so      [.] 0x0000000000001a2b
     6.00%     6.00%  app        libz.so      [.] 0x00000000000099ff
)");
  EXPECT_EQ(SummaryOf(text), "[unknown] libz.so=15/15 | copy=25/25 | operator unsigned long=60/70");
  const noworse::Run run = ReadAsFile(text).value();
  EXPECT_EQ(ValuesOf(run, kSelfCost).at("copy"), 1250);
  EXPECT_EQ(run.profiles[0].event, "cycles:ppp");
  EXPECT_EQ(run.profiles[0].samples, 8000);
  EXPECT_EQ(run.profiles[0].cut_below_percent, 0);
}

TEST(PerfReportTest, CountsAnUnnamedLeafOnceUnderBothOfItsAddresses) {
  // Two processes map the library at different places. The last address only calls named code.
  EXPECT_EQ(SummaryOf(WholeReport(kChildrenAndSelf, R"(
    70.00%    70.00%  app  app      [.] f
    24.00%    24.00%  app  libz.so  [.] 0x0000000000005a10
    20.00%     0.00%  app  libz.so  [.] 0x00007f3300012a10
     6.00%     6.00%  app  libz.so  [.] 0x0000000000006b20
     6.00%     0.00%  app  libz.so  [.] 0x00007f3300013b20
     4.00%     0.00%  app  libz.so  [.] 0x00007f9900044a10
     3.00%     0.00%  app  libz.so  [.] 0x00007f3300014c30
)")),
            "[unknown] libz.so=30/33 | f=70/70");
}

TEST(PerfReportTest, AHierarchyHasNoTotalsEvenWithAChildrenColumn) {
  const std::string text = WholeReport("#     Children  Overhead  Shared Object / Symbol\n", R"(
     0.00%   100.00%     app
       75.00%    75.00%     [.] f
       25.00%    25.00%     [.] main
)");
  EXPECT_EQ(SummaryOf(text), "f=75 | main=25");
  EXPECT_TRUE(ProfileOf(text).advice_for_totals.ends_with("without --hierarchy"));
}

TEST(PerfReportTest, CountsAFunctionThatCallsItsOwnCloneOnce) {
  EXPECT_EQ(SummaryOf(WholeReport(kChildrenAndSelf, R"(
    60.00%    20.00%  app  app  [.] f
            |
            ---f
               |
                --40.00%--f.part.0

    40.00%    40.00%  app  app  [.] f.part.0
    40.00%    40.00%  app  app  [.] g
)")),
            "f=60/60 | g=40/40");
}

TEST(PerfReportTest, ReadsOldPastedAndSymbolFreeTables) {
  ExpectSummaries({
      {"# Samples: 900\n#\n# Overhead  Command  Shared Object  Symbol\n# ........\n#\n"
       "    70.00%       sh      /bin/dash  [.] eval\n    30.00%       sh       [kernel]  [k] "
       "fork\n",
       "eval=70 | fork=30"},
      {"Samples: 2K of event 'cycles', Event count (approx.): 900\n"
       "  Children      Self  Command  Shared Object  Symbol\n"
       "+   99,50%    60,25%  app      app            [.] main\n"
       "-   39,25%    39,25%  app      app            [.] hash\n     hash\n",
       "hash=39.25/39.25 | main=60.25/99.5"},
      {WholeReport("# Overhead  Pid:Command\n", "    75.00%  12:app\n    25.00%  13:io pool 2\n"),
       "app=75 | io pool 2=25"},
      {"    90.00%    75.00%  app      \n    25.00%    25.00%  libc.so.6\n\n\n",
       "app=75/90 | libc.so.6=25/25"},
      {WholeReport("# Overhead  Source File\n", "    75.00%  a.c\n    25.00%     \n"),
       "[unknown]=25 | a.c=75"},
      {WholeReport("# Overhead,Symbol\n", " 100.00% ,[.] Map<int. long>::find\n"),
       "Map<int, long>::find=100"},
  });
}

TEST(PerfReportTest, TakesOneEventOfSeveral) {
  const std::string tables =
      Cat(WholeReport(kOverhead, "   100.00%  app  app  [.] spin\n"),
          WholeReport(kOverhead, "   100.00%  app  app  [.] touch\n", "event 'page-faults'"));
  EXPECT_EQ(SummaryOf(tables), "spin=100");
  EXPECT_EQ(DoubtsOf(tables),
            "t: read the event \"cycles:ppp\" and skipped 8,000 samples of \"page-faults\"; "
            "--event picks another\n");
  EXPECT_EQ(SummaryOf(tables, {.event = "cycles"}), "spin=100");
  EXPECT_EQ(SummaryOf(tables, {.event = "page-faults"}), "touch=100");
  EXPECT_EQ(SummaryOf(tables, {.event = "branches"}),
            "t:1: no samples of the event \"branches\"; give --event one of \"cycles:ppp\", "
            "\"page-faults\"");

  const std::string group = WholeReport(
      kOverhead,
      "    80.00%  10.00%  app  app  [.] spin\n    20.00%  90.00%  app  app  [.] touch\n",
      "events 'anon group { cycles, page-faults }'");
  EXPECT_EQ(SummaryOf(group), "spin=80 | touch=20");
  EXPECT_EQ(SummaryOf(group, {.event = "page-faults"}), "spin=10 | touch=90");
  EXPECT_TRUE(ValuesOf(ReadAsFile(group).value(), kSelfCost).empty())
      << "the count is of both events";
}

TEST(PerfReportTest, PercentLimitIsOrdinaryAndLeavesTheRestUnknown) {
  const std::string text =
      WholeReport(kOverhead, "    40.00%  app  app  [.] a\n     5.05%  app  app  [.] b\n");
  EXPECT_EQ(SummaryOf(text), "a=40 | b=5.05");
  EXPECT_EQ(DoubtsOf(text), "");
  EXPECT_EQ(ProfileOf(text).cut_below_percent, 5.05);
}

TEST(PerfReportTest, RowsRoundedToNothingAreOrdinary) {
  const std::string text = WholeReport(
      kOverhead,
      Cat("    40.00%  app  app  [.] a\n", Repeated("     0.00%  app  app  [.] b\n", 50)));
  EXPECT_EQ(SummaryOf(text), "a=40 | b=0");
  EXPECT_EQ(ProfileOf(text).cut_below_percent, 0);
}

TEST(PerfReportTest, UnevenPeriodsCountAsFewerSamples) {
  EXPECT_EQ(ProfileOf(WholeReport("# Overhead  Samples  Symbol\n",
                                  "    90.00%  2  [.] a\n    10.00%  98  [.] b\n"))
                .samples,
            2);
}

TEST(PerfReportTest, WarnsOfWhatMayBeLost) {
  const std::string unended =
      Cat(ReportStart(kChildrenAndSelf),
          "    70.00%    70.00%  app  app  [.] a\n    30.00%    30.00%  app  app  [.] b\n");
  EXPECT_EQ(DoubtsOf(unended),
            "t: perf's closing lines are missing; if the report was cut off, its smallest rows are "
            "lost\n");
  EXPECT_EQ(ProfileOf(unended).cut_below_percent, 30);
  EXPECT_EQ(DoubtsOf(Cat("# Total Lost Samples: 12\n", unended, "\n\n")),
            "t:1: perf lost \"12\" samples; lower the rate with `perf record -F`\n");
  EXPECT_EQ(DoubtsOf(WholeReport(
                "# Overhead  Symbol\n# ........  ........\n",
                Repeated("    10.00%  [.] pars\n    10.00%  [.] rend\n     5.00%  [.] enco\n", 4))),
            "t: names such as \"pars\" seem cut short, and may stand for several symbols; run "
            "`perf report` without -w\n");
}

TEST(PerfReportTest, RefusesWhatIsCutOffOrDamaged) {
  const std::string start = Cat(ReportStart(kOverhead), "    60.00%  app  app  [.] a\n");
  const std::string table = "    60.00%  app  app  [.] a\n    40.00%  app  app  [.] b\n\n\n";
  ExpectSummaries({
      {ReportStart(kOverhead), "t:5: the report has no rows; if it was cut off, write it again"},
      {start,
       "t:6: the report is cut off here, with 60.00% of the samples listed; write it again, and "
       "shorten it with --percent-limit, not `head`"},
      {Cat(start, "    40.00%  app  ap"),
       "t:7: expected a row or a call graph, found \"40.00%  app  ap\"; if the report was cut off, "
       "write it again"},
      {Cat(start, "      nan%  app  app  [.] b\n\n\n"),
       "t:7: expected a row or a call graph, found \"nan%  app  app  [.] b\"; if the report was "
       "cut off, write it again"},
      {Repeated("+   30.00%     3.00%  app  app  [.] a\n+   20.00%     2.00%  app  app  [.] b\n",
                2),
       "t:4: the file holds several tables that cannot be told apart; write one report to a file, "
       "without -q"},
      {Cat(table, table),
       "t:6: the file holds several tables that cannot be told apart; write one report to a file, "
       "without -q"},
      {WholeReport("# Children  Symbol\n", "       N/A  [.] a\n"),
       "t:1: no column gives the rows' shares; run `perf report` without -F"},
  });
  EXPECT_EQ(
      SummaryOf("# Event 'cycles'\n# Baseline  Delta Abs  Symbol\n", {.format = "perf-report"}),
      "t:2: this is the output of `perf diff`; give noworse the two reports themselves");
}

TEST(PerfReportTest, MarginIsWhatAPlainScanFinds) {
  std::seed_seq seed = {1};
  std::mt19937 random(seed);
  for (size_t width = 0; width < 300; ++width) {
    for (const std::string_view rest : {"\n", "--| |\n", "f\n||"}) {
      std::string margin(width, ' ');
      if (width > 0 && random() % 2 == 0) margin[random() % width] = '|';
      const std::string line = Cat(margin, rest, std::string(Input::kPadding, '|'));
      const perf_report::Margin found = perf_report::MarginOf(line);
      EXPECT_EQ(found.width, width);
      EXPECT_EQ(found.has_bar, Contains(margin, "|"));
    }
  }
}

TEST(PerfReportTest, PlainSharesAreWhatTheGeneralParserFinds) {
  for (int hundredths = 0; hundredths < 100000; hundredths += 37) {
    const std::string figure = absl::StrFormat("%d.%02d", hundredths / 100, hundredths % 100);
    ASSERT_EQ(perf_report::PlainShare(figure + "%"), hundredths);
    ASSERT_EQ(perf_report::ParseShare(figure + "0%"), hundredths);
  }
  for (const std::string_view word : {".00%", "1.0%", "1,00%", "1.000", "-1.00%", "1.x0%"}) {
    EXPECT_EQ(perf_report::PlainShare(word), perf_report::kNotPlain) << word;
  }
}

std::string KernelReport() { return Contents(SharedPath("seeds/003_d0df7fd976355ec4.txt")); }

TEST(PerfReportTest, ReadsARealKernelProfile) {
  SKIP_WITHOUT_SHARED();
  const noworse::Run run = ReadAsFile(KernelReport()).value();
  EXPECT_EQ(ValuesOf(run, kTotal).at("tcp_recvmsg"), 88.68);
  EXPECT_EQ(ValuesOf(run, kSelf).at("tcp_recvmsg"), 3.33);
  double sum = 0;
  for (const auto& [name, share] : ValuesOf(run, kSelf)) sum += share;
  EXPECT_NEAR(sum, 99.97, 1e-9);
  double copying = 0;
  for (const auto& [path, share] : PathsOf(run, run.profiles[0].callees)) {
    if (path.starts_with("copy_page_to_iter;") && path.ends_with(";copy_user_enhanced_fast_string"))
      copying += share;
  }
  EXPECT_NEAR(copying, 25.68, 1e-9);
}

TEST(PerfReportTest, RefusesARealKernelProfileThatIsCutOff) {
  SKIP_WITHOUT_SHARED();
  const std::string text = KernelReport();
  for (size_t percent = 1; percent < 96; percent += 2) {
    const size_t size = text.size() * percent / 100;
    EXPECT_FALSE(ReadAsFile(text.substr(0, size)).ok()) << percent;
    EXPECT_FALSE(ReadAsFile(text.substr(0, text.rfind('\n', size) + 1)).ok()) << percent;
  }
}

}  // namespace
}  // namespace noworse::testing::profiles
