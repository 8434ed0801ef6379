#include "readers/tables/reading.h"

namespace noworse::testing::tables {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::string_view kLizardRows =
    R"x(4,2,25,1,4,"Set::add@14-17@./src/set.cc","./src/set.cc","Set::add","Set::add( int v)",14,17
9,6,68,2,10,"Set::add@18-27@./src/set.cc","./src/set.cc","Set::add","Set::add( int v , int n)",18,27
)x";

TEST(LizardCsvTest, OverloadsDifferBySignatureAndLinesAreOnlyPlaces) {
  const std::string header =
      "NLOC,CCN,token,PARAM,length,location,file,function,long_name,start,end\n";
  for (const std::string& text : {std::string(kLizardRows), Cat(header, kLizardRows),
                                  Cat("Running lizard\n", ReplaceAll(kLizardRows, "14", "41"))}) {
    EXPECT_EQ(RowsOf(text),
              "Set::add( int v) (src/set.cc): nloc=4 complexity=2 tokens=25 params=1 length=4\n"
              "Set::add( int v , int n) (src/set.cc): nloc=9 complexity=6 tokens=68 params=2 "
              "length=10\n");
    const noworse::Run run = ReadAsFile(text).value();
    EXPECT_EQ(run.format, "lizard-csv");
    EXPECT_EQ(run.rows.file(1), "src/set.cc");
    EXPECT_EQ(run.rows.line(1), 18);
  }
}

TEST(LizardCsvTest, ReadsTheColumnsOfExtensions) {
  EXPECT_THAT(RowsOf("NLOC,CCN,token,PARAM,length,location,file,function,long_name,start,end,ND\n" +
                     ReplaceAll(kLizardRows, "7\n", "7,3\n")),
              HasSubstr("length=4 nd=3\n"));
}

TEST(LizardCsvTest, ARowCutShortIsAnError) {
  EXPECT_THAT(RowsOf(Cat(kLizardRows, "3,1,2")), StartsWith("t:3: expected 11 cells"));
  EXPECT_THAT(RowsOf(Cat("3,1,2\n", kLizardRows)), StartsWith("t:1: expected 11 cells"));
  EXPECT_THAT(RowsOf(Cat(kLizardRows, "3,1,2,0,3,\"f@1")), StartsWith("t:3: a quote is never"));
}

constexpr std::string_view kLizardReport = R"(================================================
  NLOC    CCN   token  PARAM  length  location
------------------------------------------------
       3      1     18      1       3 Set::operator ==@11-13@src/set.cc
      40     17    268      2      44 parse@8-51@node_modules/@org/parse.js
2 file analyzed.
==============================================================
NLOC    Avg.NLOC  AvgCCN  Avg.token  function_cnt    file
--------------------------------------------------------------
      3       3.0     1.0       18.0         1     src/set.cc

!!!! Warnings (cyclomatic_complexity > 15 or length > 1000) !!!!
================================================
  NLOC    CCN   token  PARAM  length  location
------------------------------------------------
      40     17    268      2      44 parse@8-51@node_modules/@org/parse.js
==========================================================================================
Total nloc   Avg.NLOC  AvgCCN  Avg.token   Fun Cnt  Warning cnt   Fun Rt   nloc Rt
------------------------------------------------------------------------------------------
        43      21.5     9.0      143.0        2            1      0.50    0.93
)";

TEST(LizardTextTest, ReadsEachFunctionOnce) {
  EXPECT_EQ(RowsOf(kLizardReport),
            "Set::operator == (src/set.cc): nloc=3 complexity=1 tokens=18 params=1 length=3\n"
            "parse (node_modules/@org/parse.js): nloc=40 complexity=17 tokens=268 params=2 "
            "length=44\n");
}

TEST(LizardTextTest, ACutReportIsAnError) {
  EXPECT_THAT(RowsOf(kLizardReport.substr(0, kLizardReport.find("2 file"))),
              StartsWith("t:5: the report ends before its count of files"));
  EXPECT_THAT(RowsOf(ReplaceAll(kLizardReport, "     18      1 ", " 1 ")),
              StartsWith("t:4: expected 5 counts"));
}

TEST(LizardTextTest, ReadsWarningsAlone) {
  EXPECT_EQ(RowsOf("a.c:8: warning: f has 40 NLOC, 17 CCN, 268 token, 2 PARAM, 44 length, 0 ND\n"),
            "f (a.c): nloc=40 complexity=17 tokens=268 params=2 length=44 nd=0\n");
}

constexpr std::string_view kPmccabeRows =
    "5\t6\t9\t18\t10\tsrc/my set.cc(17): Set::operator()\n"
    "1\t1\t2\t30\t3\tsrc/my set.cc(30): main\n";

TEST(PmccabeTest, TheTraditionalCountIsComplexityAndSumsAreNoFunctions) {
  const std::string verbose =
      Cat("Modified McCabe Cyclomatic Complexity\n|   Traditional McCabe Cyclomatic Complexity\n",
          kPmccabeRows,
          "6\t7\t11\t1\t33\tsrc/my set.cc\n0\t0\t1\t1\t4\tsrc/empty.h\n6\t7\t12\tn/a\t37\tTotal\n"
          "2 warnings generated.\n");
  for (const std::string& text :
       {std::string(kPmccabeRows), verbose, ReplaceAll(kPmccabeRows, "\t", "    "),
        ReplaceAll(kPmccabeRows, "\t", ",")}) {
    EXPECT_EQ(RowsOf(text),
              "Set::operator() (src/my set.cc): complexity=6 modified_complexity=5 statements=9 "
              "length=10\n"
              "main (src/my set.cc): complexity=1 modified_complexity=1 statements=2 length=3\n");
    EXPECT_EQ(ReadAsFile(text)->rows.line(0), 17);
  }
}

TEST(PmccabeTest, ARowCutShortIsAnError) {
  for (const std::string_view cut :
       {"3", "3\t3\t8", "3\t3\t8\t40\t7\tsrc/my set.cc", "3\t3\t8\t40\t7\tsrc/my set.cc(40): "}) {
    EXPECT_THAT(RowsOf(Cat(kPmccabeRows, cut)), StartsWith("t:3: expected 5 counts")) << cut;
  }
}

TEST(ToolRowsTest, WarnOfALastLineThatMayBeCut) {
  for (const std::string_view text :
       {kPmccabeRows.substr(0, kPmccabeRows.size() - 2),
        std::string_view("sections,vmsize,filesize\n.text,100,1"),
        std::string_view("text data bss dec hex filename\n1 2 3 6 6 ap")}) {
    EXPECT_THAT(DoubtsOf(text), StartsWith("t:2: the last line has no line end")) << text;
  }
}

TEST(PmccabeTest, RefusesOutputWithAComplaint) {
  EXPECT_THAT(DoubtsOf(Cat(kPmccabeRows, "\"b.c\", line 9: too many }'s\n")),
              StartsWith("t:3: pmccabe has missed functions"));
}

TEST(SizeTest, ReadsTheBerkeleyFormInAnyRadix) {
  for (const std::string_view text : {
           "   text\t   data\t    bss\t    dec\t    hex\tfilename\n"
           "    253\t     64\t      0\t    317\t    13d\tset.o (ex libset.a)\n"
           "    253\t     64\t      0\t    317\t    13d\t(TOTALS)\n",
           "text data bss dec hex filename\n0xfd 0x40 0x0 317 13d set.o (ex libset.a)\n",
           "text data bss oct hex filename\n0375 0100 00 475 13d set.o (ex libset.a)\n",
           "Linking\n text data bss total filename\n 253 64 0 317 set.o (ex libset.a)\n1 file "
           "built\n",
           "\"  text\",data,bss,dec,hex,filename\n\"   253\",64,0,317,13d,set.o (ex libset.a)\n",
           "text;data;bss;dec;hex;filename\n253;64;0;317;13d;\"set.o (ex libset.a)\"\n",
       }) {
    EXPECT_EQ(RowsOf(text), "set.o (ex libset.a): text=253bytes data=64bytes bss=0bytes\n") << text;
  }
  EXPECT_THAT(RowsOf("text data bss dec hex filename\n1 2 3 6 6 a\n253 64"),
              StartsWith("t:3: expected 5 numbers and a file's name"));
  EXPECT_THAT(DoubtsOf("text data bss dec hex filename\n1 2 3 6 6 a\nsize: 'b': No such file\n"),
              StartsWith("t:3: a file was not measured"));
}

constexpr std::string_view kSysvSizes = R"(set.o   (ex libset.a):
section          size   addr
.group              8      0
.group             12      0
.text             165      0
.text._ZN3Set1aEv  20      0
.text._ZN3Set1bEv  30      0
Total             235


app  :
section    size     addr
.bss       0x10   0x4000
Total      0x10
)";

TEST(SizeTest, ReadsTheSystemVFormAndSumsRepeatedSections) {
  EXPECT_EQ(RowsOf(kSysvSizes),
            "set.o (ex libset.a): .group=20bytes text=165bytes .text.*=50bytes\n"
            "app: bss=16bytes\n");
}

TEST(SizeTest, ACutSystemVReportIsAnError) {
  for (const std::string_view before : {"Total      0x10", "0x4000", "section    size"}) {
    EXPECT_THAT(RowsOf(kSysvSizes.substr(0, kSysvSizes.rfind(before))),
                HasSubstr("run size again"));
  }
  EXPECT_THAT(RowsOf(ReplaceAll(kSysvSizes, "section    size     addr\n", "")),
              HasSubstr("stands under no header"));
}

TEST(BloatyTest, TheLastLabelIsTheNameAndTheOthersTheGroup) {
  EXPECT_EQ(RowsOf("sections,symbols,vmsize,filesize\n"
                   ".text,\"f(int, char)\",92,156\n.text,[71 Others],5,6\n[Unmapped],,0,40\n"),
            "f(int, char) (.text): vmsize=92bytes filesize=156bytes\n"
            "[Others] (.text): vmsize=5bytes filesize=6bytes\n"
            "[Unmapped]: vmsize=0bytes filesize=40bytes\n");
}

TEST(BloatyTest, LeavesOutASpreadsheetsTotalButNotASymbolOfThatName) {
  constexpr std::string_view kRows = "symbols,vmsize,filesize\nf,1,2\ng,3,4\n";
  EXPECT_THAT(DoubtsOf(Cat(kRows, "Total,4,6\n")), StartsWith("t:4: left out the sum"));
  EXPECT_EQ(RowsOf(Cat(kRows, "Total,4,6\n")), RowsOf(kRows));
  EXPECT_THAT(RowsOf(Cat(kRows, "total,8,8\n")), HasSubstr("total: vmsize=8bytes"));
}

TEST(BloatyTest, ReadsTabsAndASpreadsheetsNumbers) {
  EXPECT_EQ(
      RowsOf("sections\tvmsize\tfilesize\n.text\t1.000\t8.192E+03\n.data\t1,204\t12.0\n"),
      ".text: vmsize=1000bytes filesize=8192bytes\n.data: vmsize=1204bytes filesize=12bytes\n");
  EXPECT_THAT(RowsOf("sections,vmsize,filesize\n.text,1,2\n.data,3\n"),
              StartsWith("t:3: expected 3 cells"));
}

TEST(NmTest, CountsAliasesOnceAndNumbersNamesakes) {
  EXPECT_EQ(
      RowsOf(
          "\na.o:\n         U puts\n00000010 0000001a T _ZN1AC1Ev\n00000010 0000001a T _ZN1AC2Ev\n"
          "00000040 00000100 b pad\n00000030 00000008 b pad\n00000050 A end\n"),
      "A::A() (a.o): size=26bytes\npad (a.o): size=8bytes\npad #2 (a.o): size=256bytes\n");
}

}  // namespace
}  // namespace noworse::testing::tables
