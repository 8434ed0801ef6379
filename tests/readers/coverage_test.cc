#include "readers/tables/reading.h"

namespace noworse::testing::tables {
namespace {

using ::testing::HasSubstr;

TEST(LcovTest, MergesAFilesRecordsByLineAndBranch) {
  EXPECT_EQ(RowsOf("TN:one\nSF:a.c\nDA:1,3,c2Vk\nDA:2,0\nDA:3,0\nBRDA:1,0,to 2, or not,1\n"
                   "BRDA:1,0,out,-\nLF:3\nLH:1\nend_of_record\n"
                   "TN:two\nSF:a.c\nDA:4,0\nDA:2,1e+06\nBRDA:1,0,out,0\nLF:2\nLH:1\nend_of_record\n"
                   "SF:empty.c\nend_of_record\n"),
            "a.c: coverage=50% uncovered=2 coverable=4 branch_coverage=50% branches=2\n"
            "empty.c: uncovered=0 coverable=0\n");
}

TEST(LcovTest, RefusesWhatIsCutOffOrGarbled) {
  EXPECT_THAT(RowsOf("SF:a.c\nDA:1,1\n"), HasSubstr("t:2: the file is cut off"));
  EXPECT_THAT(RowsOf("SF:a.c\nDA:1,1\nSF:b.c\nend_of_record\n"), HasSubstr("t:3: expected end_of"));
  EXPECT_THAT(RowsOf("SF:a.c\nDA:1,x\nend_of_record\n"), HasSubstr("t:2: expected a line and its"));
  EXPECT_THAT(RowsOf("SF:a.c\nLF:9\nLH:9\nend_of_record\n"), HasSubstr("as DA:"));
}

TEST(GoCoverTest, WeighsByStatementsAndCountsABlockOnce) {
  EXPECT_EQ(RowsOf("mode: set\nm/a.go:1.2,3.4 3 0\nm/a.go:3.4,5.2 1 0\nm/b.go:1.1,1.9 0 0\n"
                   "mode: set\nm/a.go:1.2,3.4 3 1\n"),
            "m/a.go: coverage=75% uncovered=1 coverable=4\nm/b.go: uncovered=0 coverable=0\n");
  EXPECT_THAT(RowsOf("mode: set\nm/a.go:1.2,3.4 3\n"), HasSubstr("t:2: expected a block"));
}

TEST(CoberturaTest, GoesByFileAndLeavesOutWhatMethodsRepeat) {
  const std::string report = R"xml(<?xml version="1.0"?><!-- a > b -->
<coverage line-rate="0.6"><packages><package><classes>
<class name="A" filename="a.cs"><methods><method><lines><line number="9" hits="1"/></lines></method></methods>
<lines><line number="1" hits="2" branch="True" condition-coverage="50% (1/2)"/></lines></class>
<class name="A/B" filename="a.cs"><lines><line number="1" hits="0" condition-coverage="0% (0/2)"/>
<line number="2" hits="0"/></lines></class>
</classes></package></packages></coverage>)xml";
  EXPECT_EQ(RowsOf(report),
            "a.cs: coverage=50% uncovered=1 coverable=2 branch_coverage=25% branches=4\n");
  EXPECT_THAT(RowsOf(ReplaceAll(report, "hits=\"2\"", "")),
              HasSubstr("t:4: expected a count as the hits"));
  EXPECT_THAT(RowsOf(report.substr(0, report.size() - 20)), HasSubstr("not valid XML"));
}

TEST(JacocoTest, NamesFilesByPackage) {
  EXPECT_EQ(RowsOf(R"(<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report><group><package name="a/b"><sourcefile name="C.java">
<line nr="1" mi="1" ci="2" mb="3" cb="1"/><line nr="2" mi="4" ci="0" mb="0" cb="0"/>
</sourcefile></package></group><package name=""><sourcefile name="I.java"/></package></report>)"),
            "a/b/C.java: coverage=50% uncovered=1 coverable=2 branch_coverage=25% branches=4\n"
            "I.java: uncovered=0 coverable=0\n");
}

TEST(CoverageReadersTest, TakeWhatRealToolsWrite) {
  EXPECT_THAT(
      RowsOf("SF:a.c\nDA:1,1\nBRDA:1,0,0,1\nBRDA:1,U0,1,0\nBRDA:undefined,1,0,1\nend_of_record\n"),
      HasSubstr("branch_coverage=100% branches=2"));
  EXPECT_THAT(RowsOf("mode: set\np.go:3.19,40.0 1 1\np.go:40.0,11.0 1 0\n"),
              HasSubstr("coverage=50%"));
}

TEST(CoverageReadersTest, RefuseTotalsThatTheLinesDoNotBearOut) {
  EXPECT_THAT(RowsOf("SF:a.c\nDA:1,1\nLF:5\nend_of_record\n"),
              HasSubstr("state 5 lines, but it lists only 1"));
  EXPECT_THAT(
      RowsOf(
          R"(<coverage line-rate="1" lines-valid="5"><class filename="a.py"><lines><line number="1" hits="1"/></lines></class></coverage>)"),
      HasSubstr("states 5 lines, but lists only 1"));
}

TEST(CoverageReadersTest, KeepJacocosNamesakesApart) {
  const auto group = [](std::string_view name) {
    return Cat("<group name='", name,
               "'><package name='p'><sourcefile name='A.java'><line nr='1' ci='1' cb='0' "
               "mb='0'/></sourcefile></package></group>");
  };
  const std::string rows = RowsOf(Cat("<report>", group("client"), group("server"), "</report>"));
  EXPECT_THAT(rows, HasSubstr("client/p/A.java"));
  EXPECT_THAT(rows, HasSubstr("server/p/A.java"));
}

}  // namespace
}  // namespace noworse::testing::tables
