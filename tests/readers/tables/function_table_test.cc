#include <random>

#include "readers/tables/cells.h"
#include "readers/tables/function_row.h"
#include "readers/tables/quantity.h"
#include "readers/tables/reading.h"

namespace noworse::testing::tables {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::string_view kOpen =
    "open_port : 2 : 7 : 2610.64 : 412 : 2 : 4 : 1 : 0 : 4 : 2 : 0.8 ：0\n";
constexpr std::string_view kSend =
    "net::Port::send : 3 : 21 : 36355.230159830724 : 5354 : 1 : 31 : 0 : 0 : 5 : 3 : 0.4 ：1\n";
constexpr std::string_view kNew =
    "operator new : 1 : 1 : 187.5 : 0 : 0 : 0 : 0 : 0 : 0 : 1 : 1.0 ：0\n";

std::string Functions() { return Cat(kOpen, kSend, kNew); }

std::string FunctionsSplitBy(std::string_view separator) {
  return ReplaceAll(ReplaceAll(Functions(), " : ", separator), " ：", separator);
}

TEST(FunctionTableTest, InAnotherEncodingIsRefusedWithTheRemedy) {
  absl::StatusOr<Input> input = Input::FromString("t", ReplaceAll(Functions(), "：", "\xA3\xBA"));
  EXPECT_THAT(ErrorOf(ReadRun(*input, {})), ::testing::HasSubstr("save it as UTF-8"));
}

TEST(FunctionTableTest, NamesEachColumnAndItsDirection) {
  EXPECT_EQ(RowsOf(kSend),
            "net::Port::send: params=3 complexity=21 halstead_effort=36355.230159830724 "
            "age_days=5354 call_depth=1 callees=31 callers=0 c8=0 c9=5 nesting=3 simplicity=0.4 "
            "label=1\n");
  const noworse::Run run = ReadAsFile(kSend).value();
  EXPECT_EQ(run.format, "function-table");
  std::string directions;
  for (const Column& column : run.columns) directions += NameOf(column.metric.better)[0];
  EXPECT_EQ(directions, "lllnnlnnnlhn");
}

TEST(FunctionTableTest, ReadsTheSameHoweverItIsSaved) {
  const std::string header =
      "name,params,complexity,Halstead Effort,age_days,call_depth,callees,callers,c8,c9,nesting,"
      "simplicity,label\n";
  const std::vector<std::string> forms = {
      FunctionsSplitBy(" : "),
      FunctionsSplitBy(":"),
      FunctionsSplitBy(": "),
      FunctionsSplitBy("："),
      FunctionsSplitBy("\t"),
      FunctionsSplitBy(","),
      FunctionsSplitBy(" "),
      FunctionsSplitBy("   "),
      FunctionsSplitBy(" | "),
      ReplaceAll(FunctionsSplitBy(";"), ".", ","),
      ReplaceAll(Functions(), ".", ","),
      ReplaceAll(Functions(), "36355", "36,355"),
      ReplaceAll(Functions(), "\n", "\r\n\r\n"),
      Cat("\"", ReplaceAll(Functions(), "\n", "\",\n\""), "\""),
      Cat("Metrics of 2026-03-01 12:30:45\nFunctions: 3\n-----\n\n", Functions()),
      Cat("Function : a : b : c : d : e : f : g : h : i : j : k ：l\n", Functions()),
      Cat(header, FunctionsSplitBy(",")),
      Cat("# generated\n", kOpen, "# more\n", kSend, TrimRight(kNew)),
  };
  for (const std::string& form : forms) {
    EXPECT_EQ(RowsOf(form), RowsOf(Functions())) << form;
    EXPECT_EQ(FormatOf(form), "function-table") << form;
    EXPECT_EQ(DoubtsOf(form), "") << form;
  }
}

TEST(FunctionTableTest, NamesMayHoldColons) {
  const std::string_view values = kOpen.substr(kOpen.find(" : "));
  for (const std::string_view name : {"a.c:12", "-[View draw:in:]", "::f", "A<B::C>::~A"}) {
    EXPECT_THAT(RowsOf(Cat(kSend, name, values)), HasSubstr(Cat("\n", name, ": params=2 ")));
  }
  EXPECT_THAT(RowsOf(Cat("a.c:", FunctionsSplitBy(":"))), StartsWith("a.c:open_port: params=2 "));
}

TEST(FunctionTableTest, ARowCutAnywhereIsAnError) {
  EXPECT_THAT(RowsOf(Cat(kOpen, kSend.substr(0, kSend.size() - 2))),
              StartsWith("t:2: the row lacks its last value"));
  for (size_t size = 1; size < kSend.find("："); ++size) {
    const std::string_view cut = kSend.substr(0, size);
    EXPECT_THAT(RowsOf(Cat(kOpen, cut)), StartsWith("t:2: expected 13 cells")) << cut;
    EXPECT_THAT(RowsOf(Cat(kOpen, cut, "\n", kNew)), StartsWith("t:2: expected 13 cells")) << cut;
    if (!Contains(cut, " :")) continue;  // A lone word at the top is a title.
    EXPECT_THAT(RowsOf(Cat(cut, "\n", kOpen, kNew)), StartsWith("t:1: expected 13 cells")) << cut;
  }
}

TEST(FunctionTableTest, ACellTooFewOrTooManyIsAnErrorInAnyRow) {
  for (const std::string_view separator : {" : ", ":", ",", "\t"}) {
    const std::string table = FunctionsSplitBy(separator);
    size_t line = 0;
    for (const std::string_view cell : {"2610.64", "5354", "187.5"}) {
      const std::string place = Cat("t:", std::to_string(++line), ": expected 13 cells, found ");
      EXPECT_THAT(RowsOf(ReplaceAll(table, Cat(cell, separator), "")), StartsWith(place + "12"));
      EXPECT_THAT(RowsOf(ReplaceAll(table, cell, Cat(cell, separator, "9"))),
                  StartsWith(place + "14"));
    }
  }
}

TEST(FunctionTableTest, AnUnreadableCellIsAFlaw) {
  for (const std::string_view separator : {" : ", ":", ";"}) {
    for (const std::string_view cell : {"many", "nan", "1e999", "7x", "7 ms", ""}) {
      const std::string table =
          ReplaceAll(FunctionsSplitBy(separator), Cat(separator, "7", separator),
                     Cat(separator, cell, separator));
      EXPECT_THAT(RowsOf(table), StartsWith("open_port: params=2 complexity=nan halstead"));
      EXPECT_EQ(DoubtsOf(table), Cat("t:1: expected a number, found ",
                                     cell.empty() ? "an empty cell" : Quoted(cell), "\n"));
    }
  }
}

TEST(FunctionTableTest, LeavesOutAFooterAndATotalWithAWarning) {
  const std::string total = "Total : 6 : 29 : 39153.37 : 5766 : 3 : 35 : 1 : 0 : 9 : 6 : 2.2 ：1\n";
  for (const std::string& end : {total, std::string("Done in 2 seconds\n")}) {
    EXPECT_EQ(RowsOf(Functions() + end), RowsOf(Functions()));
    EXPECT_THAT(DoubtsOf(Functions() + end), StartsWith("t:4: "));
  }
  EXPECT_THAT(RowsOf(Functions() + ReplaceAll(total, " 29 ", " 2 ")), HasSubstr("\nTotal: "));
}

TEST(FunctionTableTest, IsFoundAfterALongLog) {
  std::string log;
  for (int i = 0; i < 3000; ++i) log += Cat("  CC      net/file", std::to_string(i), ".o\n");
  EXPECT_EQ(RowsOf(log + Functions()), RowsOf(Functions()));
}

TEST(FunctionTableTest, ColumnsRenamesIt) {
  const ReadOptions options = {
      .columns = {"name", "a", "cc", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"}};
  EXPECT_THAT(RowsOf(kOpen, options), StartsWith("open_port: a=2 cc=7 c=2610.64"));
  EXPECT_EQ(RowsOf(kOpen, {.columns = {"name", "a"}}),
            "t: --columns gives 2 names, but a row has 13 cells: the name and 12 values");
}

TEST(FunctionTableTest, AnotherTableOfTheSameWidthIsNotOne) {
  EXPECT_EQ(FormatOf("a,1,2,3,4,5,6,7,8,9,10,11,12\n"), "table");
  EXPECT_EQ(FormatOf(Cat("name,a,b,c,d,e,f,g,h,i,j,k,l\n", FunctionsSplitBy(","))), "table");
}

TEST(FunctionTableTest, TheFastPathAgreesWithThePlainOne) {
  using noworse::tables::Separator;
  const std::vector<std::string_view> damage = {":",  "::",   " ",   "  ",  ".",  ",",
                                                "e",  "e999", "-",   "0",   "9",  "：",
                                                "\"", "x",    " : ", "123", "\t", ""};
  const noworse::tables::NumberReader numbers(DecimalMark::kPoint);
  std::mt19937 random(1);
  size_t scanned = 0;
  for (const auto& [spelling, separator] :
       {std::pair(" : ", Separator::kColon), std::pair(":", Separator::kColon),
        std::pair(",", Separator::kComma), std::pair("\t", Separator::kTab)}) {
    const std::string table = FunctionsSplitBy(spelling) + Functions();
    const std::vector<std::string_view> lines = Split(TrimRight(table), '\n');
    noworse::tables::CellSplitter splitter(separator, 13);
    for (int round = 0; round < 6000; ++round) {
      std::string line(lines[random() % lines.size()]);
      line.replace(random() % line.size(), random() % 3, damage[random() % damage.size()]);
      const std::string padded = Cat(line, "\n", std::string(Input::kPadding, '7'));
      noworse::tables::FunctionRow row;
      if (!ScanFunctionRow({padded.data(), line.size()}, CharacterOf(separator), row)) continue;
      ++scanned;
      ASSERT_TRUE(splitter.Split(line) && splitter.cells().size() == 13) << line;
      ASSERT_EQ(row.name, splitter.cells()[0]) << line;
      for (size_t i = 0; i < row.values.size(); ++i) {
        ASSERT_EQ(row.values[i], numbers.Read(splitter.cells()[i + 1])->value().number) << line;
      }
    }
  }
  EXPECT_GT(scanned, 2000);
}

TEST(FunctionTableTest, GivesEveryCellOfTheRealTables) {
  SKIP_WITHOUT_SHARED();
  size_t rows = 0;
  for (const std::string& path : FindFiles(SharedPath("seeds"), "*.txt")) {
    const std::string text = Contents(path);
    if (!Contains(text, "：")) continue;
    const noworse::Run run = ReadRunFile(path, {}).value();
    for (std::string_view line : Split(TrimRight(text), '\n')) {
      const RowId row = run.rows.Find({ConsumeWord(line)});
      const std::string values = ReplaceAll(ReplaceAll(line, "：", ""), ":", "");
      for (size_t i = 0; i < 12; ++i) {
        ASSERT_EQ(run.columns.at(i).At(row), std::stod(std::string(Words(values).at(i))));
      }
      ++rows;
    }
  }
  EXPECT_EQ(rows, 450);
}

}  // namespace
}  // namespace noworse::testing::tables
