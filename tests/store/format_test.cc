#include "store/format/format.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "base/text.h"
#include "io/clean.h"
#include "io/job.h"
#include "model/run_builder.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

RunPtr Finished(RunBuilder&& builder) {
  return std::make_shared<const noworse::Run>(*std::move(builder).Finish());
}

std::string TextOf(const Record& record, int jobs = 1) {
  return Join(*WriteRecord(record, jobs), "");
}
std::string TextOf(RunBuilder&& builder) {
  return TextOf({.runs = {Finished(std::move(builder))}});
}

absl::StatusOr<Record> ParseBaseline(std::string text) {
  ASSIGN_OR_RETURN(Input input, Input::FromString("b.txt", std::move(text)));
  return ReadRecord(input);
}

std::string TableText(const std::vector<std::pair<std::string, double>>& rows) {
  RunBuilder builder("in");
  const ColumnId column = builder.AddColumn({.name = "size"});
  for (const auto& [name, value] : rows) builder.Add(builder.Row({name}), column, value);
  return TextOf(std::move(builder));
}

std::string VersionOneText() { return Contents(SourcePath("tests/store/data/version-1.txt")); }

// These files must never change: they stand for the baselines that users have committed.
TEST(BaselineFormatTest, OpensVersionTwo) {
  const std::string text = Contents(SourcePath("tests/store/data/version-2.txt"));
  const absl::StatusOr<Record> record = ParseBaseline(text);
  ASSERT_TRUE(record.ok()) << record.status();
  const FunctionCost& parse = record->runs.at(0)->FindBreakdown(0, "instructions")->functions.at(0);
  EXPECT_EQ(parse.name, "Parse(char const*)");
  EXPECT_THAT((std::vector{parse.self, parse.total, parse.lines.at(1).cost}),
              ElementsAre(300.5, 1300.5, 1200.5));
  EXPECT_EQ(TextOf(*record), text);
  EXPECT_THAT(ErrorOf(ParseBaseline(ReplaceAll(text, "1000 1000", "1000"))),
              HasSubstr("b.txt:12: expected a function's"));
}

TEST(BaselineFormatTest, OpensCoverageAndFindings) {
  const std::string text = Contents(SourcePath("tests/store/data/version-2-lines.txt"));
  const absl::StatusOr<Record> record = ParseBaseline(text);
  ASSERT_TRUE(record.ok()) << record.status();
  EXPECT_TRUE(record->runs.at(0)->HasKind(Kind::kCoverage));
  EXPECT_EQ(record->runs.at(1)->occurrences.at(0).at(1).message, "`re` imported but unused");
  const absl::StatusOr<Record> upgraded = ParseBaseline(TextOf(*record));
  ASSERT_TRUE(upgraded.ok()) << upgraded.status();
  for (size_t run = 0; run < 2; ++run) {
    EXPECT_EQ(upgraded->runs.at(run)->columns.at(0).values,
              record->runs[run]->columns.at(0).values);
    EXPECT_EQ(upgraded->runs.at(run)->occurrences, record->runs[run]->occurrences);
  }
}

TEST(BaselineFormatTest, OpensVersionThree) {
  const std::string text = Contents(SourcePath("tests/store/data/version-3.txt"));
  const absl::StatusOr<Record> record = ParseBaseline(text);
  ASSERT_TRUE(record.ok()) << record.status();
  const FileCoverage& file = record->runs.at(0)->coverage.at(0);
  EXPECT_THAT(file.fingerprints, ElementsAre(1, 0x010203, 0xFFFFFF));
  EXPECT_TRUE(file.Ran(1) && !file.Ran(2));
  const noworse::Run& findings = *record->runs.at(1);
  EXPECT_THAT(findings.columns.at(0).values, ElementsAre(2, 1));
  EXPECT_EQ(findings.occurrences.at(0).at(0).code, (CodeFingerprint{1, 0, 0x010203, 2}));
  EXPECT_EQ(TextOf(*record), text);
  EXPECT_THAT(ErrorOf(ParseBaseline(ReplaceAll(text, "AAABAAAAAQIDAAAC", "AAAB"))),
              HasSubstr("b.txt:22: expected a finding's"));
}

TEST(BaselineFormatTest, OpensVersionOne) {
  const absl::StatusOr<Record> record = ParseBaseline(VersionOneText());
  ASSERT_TRUE(record.ok()) << record.status();
  EXPECT_TRUE(record->accepted);
  ASSERT_EQ(record->runs.size(), 3);

  const noworse::Run& bench = *record->runs[0];
  EXPECT_EQ(bench.format, "gbench-json");
  EXPECT_EQ(bench.cpu_model, "Example CPU @ 3GHz");
  const RowId parse = bench.rows.Find({"BM_Parse", "pkg", "(64)"});
  const Column& time = *bench.FindColumn("time", parse);
  EXPECT_EQ(time.metric, (Metric{"time", "ns", Better::kLower, Kind::kBenchmark, true}));
  EXPECT_EQ(time.At(parse), 12.5);
  EXPECT_THAT(time.SamplesAt(parse), ElementsAre(11, 12, 13, 20.25));
  EXPECT_THAT(time.SamplesAt(bench.rows.Find({"::odd\tname\\"})), ElementsAre(1e21));
  EXPECT_EQ(bench.FindColumn("speed", parse)->metric.unit, "ops/s");

  const noworse::Run& cpu = *record->runs[1];
  const Profile& profile = cpu.profiles.at(0);
  EXPECT_EQ(profile.event, "cycles");
  EXPECT_EQ(profile.samples, 4000);
  EXPECT_EQ(profile.cut_below_percent, 0.5);
  EXPECT_THAT(profile.tree.parent, ElementsAre(0, 0, 1, 1, 3));
  EXPECT_THAT(profile.tree.weight, ElementsAre(100, 100, 20, 70, 40));
  EXPECT_EQ(cpu.rows.name(profile.tree.symbol[4]), "copy");
  EXPECT_EQ(profile.callees.size(), 3);

  const noworse::Run& packed = *record->runs[2];
  EXPECT_THAT(packed.columns[1].values, ElementsAre(-40, 7.5));
  EXPECT_FALSE(packed.columns[0].Has(1));
}

TEST(BaselineFormatTest, WritesVersionOneAsItWasWritten) {
  Record record = *ParseBaseline(VersionOneText());
  record.runs.pop_back();  // Packed, as only a large run is.
  const std::string text = VersionOneText();
  EXPECT_EQ(TextOf(record), text.substr(0, text.rfind("@run")) + "@end\n");
}

TEST(BaselineFormatTest, ReadsAFileThatGitCheckedOutWithCrlf) {
  EXPECT_EQ(TextOf(*ParseBaseline(ReplaceAll(VersionOneText(), "\n", "\r\n"))),
            TextOf(*ParseBaseline(VersionOneText())));
}

TEST(BaselineFormatTest, AnyBytesComeBackAndStayInert) {
  std::vector<std::string> texts = {"",          " ",        "a ",      "@end",         "=",
                                    "<<<<<<< x", "=======",  "::error", "a##[b]",       "\\",
                                    "\\&",       "\\x41",    "a#2",     "\xEF\xBB\xBF", "\u202Eé",
                                    "\xE2\x80",  "\x1b[31m", "a\r\nb",  "- 1"};
  for (int byte = 0; byte < 256; ++byte) texts.emplace_back(1, static_cast<char>(byte));
  RunBuilder builder("in");
  for (const std::string& text : texts) {
    builder.Add(builder.Row({text, text, text}), builder.AddColumn({.name = text, .unit = text}),
                1);
  }
  const std::string written = TextOf(std::move(builder));
  EXPECT_TRUE(IsCleanText(written));
  for (const char* bad : {"\n::", "\t::", "##[", " \n", "\t\n", "\n<<<", "\n===", "\u202E"}) {
    EXPECT_FALSE(Contains(written, bad)) << bad;
  }
  const absl::StatusOr<Record> record = ParseBaseline(written);
  ASSERT_TRUE(record.ok()) << record.status();
  for (const std::string& text : texts) {
    const Column* column =
        record->runs[0]->FindColumn(text, record->runs[0]->rows.Find({text, text, text}));
    ASSERT_NE(column, nullptr) << Quoted(text);
    EXPECT_EQ(column->metric.unit, text);
  }
}

TEST(BaselineFormatTest, NamesThatLookLikeLogTimestampsSurvive) {
  RunBuilder builder("in");
  for (int i = 10; i < 60; ++i) builder.Row({absl::StrFormat("2026-01-02T03:04:%dZ x", i)});
  EXPECT_EQ(ParseBaseline(TextOf(std::move(builder)))->runs[0]->rows.name(0),
            "2026-01-02T03:04:10Z x");
}

TEST(BaselineFormatTest, ValuesComeBackBitForBitInSmallAndLargeRuns) {
  using Limits = std::numeric_limits<double>;
  for (const size_t rows : {500, 21'000}) {
    std::vector<double> values = {0.0,
                                  -0.0,
                                  -3,
                                  9,
                                  10,
                                  99,
                                  100,
                                  999,
                                  1000,
                                  9999,
                                  10000,
                                  1e15,
                                  999999999999999,
                                  9007199254740993.0,
                                  0.1,
                                  Limits::max(),
                                  Limits::denorm_min(),
                                  -Limits::infinity()};
    std::mt19937_64 random(rows);
    while (values.size() < rows) {
      if (const auto value = std::bit_cast<double>(random()); std::isfinite(value))
        values.push_back(value);
    }
    RunBuilder builder("in");
    const ColumnId sparse = builder.AddColumn({.name = "a"});
    const ColumnId dense = builder.AddColumn({.name = "b"});
    for (size_t i = 0; i < rows; ++i) {
      const RowId row = builder.Row({std::to_string(i)});
      builder.Add(row, dense, values[i]);
      for (size_t n = 0; n < (i == 77 ? 120 : i % 3); ++n) builder.Add(row, sparse, i + n);
    }
    const Record before = {.runs = {Finished(std::move(builder))}};
    const std::string text = TextOf(before, 2);
    EXPECT_EQ(text, TextOf(before, 1));
    EXPECT_EQ(Contains(text, "\t= "), rows > 500);
    const RunPtr after = ParseBaseline(text)->runs.at(0);
    for (RowId i = 0; i < rows; ++i) {
      const RowId row = after->rows.Find({std::to_string(i)});
      ASSERT_EQ(std::bit_cast<uint64_t>(after->columns[1].At(row)),
                std::bit_cast<uint64_t>(values[i]));
      ASSERT_TRUE(std::ranges::equal(after->columns[0].SamplesAt(row),
                                     before.runs[0]->columns[sparse].SamplesAt(i)));
    }
  }
}

TEST(BaselineFormatTest, TheOrderOfRowsColumnsAndFramesDoesNotMatter) {
  const auto write = [](const std::array<std::string, 2>& names) {
    RunBuilder builder("in");
    Profile profile;
    for (const std::string& name : names) {
      const RowId row = builder.Row({name});
      builder.Add(row, builder.AddColumn({.name = "m", .unit = name}), name[0]);
      profile.tree.parent.push_back(kRootNode);
      profile.tree.symbol.push_back(row);
      profile.tree.weight.push_back(name[0]);
    }
    builder.AddProfile(profile);
    return TextOf(std::move(builder));
  };
  EXPECT_EQ(write({"a", "b"}), write({"b", "a"}));
}

TEST(BaselineFormatTest, AFlawedValueIsNeverStoredAsANumber) {
  RunBuilder builder("in");
  const ColumnId column = builder.AddColumn({.name = "time"});
  builder.Add(builder.Row({"failed"}), column, 11);
  builder.AddFlaw(0, Flaw::kWholeRow, "in:1", "exited with 1");
  builder.Add(builder.Row({"garbled"}), column, 22);
  builder.AddFlaw(1, column, "in:2", "expected a number");
  EXPECT_THAT(TextOf(std::move(builder)), HasSubstr("failed\n\ngarbled\n\ttime\tnan\n"));
}

TEST(BaselineFormatTest, RowsSortAsTheirIdentitiesDo) {
  std::mt19937 random(1);
  const auto text = [&](size_t most) {
    std::string made(random() % most, 'a');
    if (!made.empty()) made[random() % made.size()] = "\0b\xFF"[random() % 3];
    return made;
  };
  for (const bool grouped : {false, true}) {
    RunBuilder builder("in");
    for (int i = 0; i < 40'000; ++i) builder.Row({text(40), grouped ? text(24) : "", text(3)});
    const size_t count = builder.rows().size();
    const RunPtr run = ParseBaseline(TextOf(std::move(builder)))->runs[0];
    const auto key = [&](RowId row) {
      return std::tuple(run->rows.group(row), run->rows.name(row), run->rows.variant(row));
    };
    ASSERT_EQ(run->rows.size(), count);
    for (RowId row = 1; row < count; ++row) ASSERT_LT(key(row - 1), key(row));
  }
}

TEST(BaselineFormatTest, GitMergesChangesToNeighbours) {
  const Scratch scratch;
  const auto merge = [&](const std::string& ours, const std::string& theirs) {
    return RunJob({{"git", "merge-file", "-p", scratch.Write("ours", ours),
                    scratch.Write("base", TableText({{"b", 1}, {"d", 1}, {"f", 1}})),
                    scratch.Write("theirs", theirs)}})
        ->out;
  };
  const std::string d_grew = TableText({{"b", 1}, {"d", 2}, {"f", 1}});
  EXPECT_EQ(merge(d_grew, TableText({{"b", 3}, {"d", 1}, {"f", 4}})),
            TableText({{"b", 3}, {"d", 2}, {"f", 4}}));
  EXPECT_EQ(merge(d_grew, TableText({{"b", 1}, {"c", 1}, {"d", 1}, {"e", 1}, {"f", 1}})),
            TableText({{"b", 1}, {"c", 1}, {"d", 2}, {"e", 1}, {"f", 1}}));
  EXPECT_EQ(merge(d_grew, TableText({{"d", 1}})), TableText({{"d", 2}}));
  EXPECT_EQ(ErrorOf(ParseBaseline(merge(d_grew, TableText({{"b", 1}, {"d", 3}, {"f", 1}})))),
            "b.txt:10: the baseline has a merge conflict");
}

TEST(BaselineFormatTest, EveryCutIsAnError) {
  const std::string text = VersionOneText();
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    EXPECT_THAT(ErrorOf(ParseBaseline(text.substr(0, size))), HasSubstr("cut off")) << size;
  }
}

TEST(BaselineFormatTest, DamageIsReportedAtItsLine) {
  const auto error = [](std::string_view from, std::string_view to) {
    return ErrorOf(ParseBaseline(ReplaceAll(VersionOneText(), from, to)));
  };
  EXPECT_EQ(error("baseline 1", "baseline 4"),
            "b.txt:1: the baseline has format 4, and this release reads up to 3; upgrade noworse");
  EXPECT_EQ(error("\t12.5\n", "\tfast\n"),
            "b.txt:17: expected a number, found \"\\x09time\\x09fast\"");
  EXPECT_THAT(error("\t12.5\n", "\t99\n"), HasSubstr("b.txt:18: expected rising samples"));
  EXPECT_THAT(error("\ttime\t12.5", "\ttim\t12.5"), HasSubstr("a metric that @metric declares"));
  EXPECT_THAT(error("\nparse\n", "\ncopy\n"), HasSubstr("\"copy\" is also on line"));
  EXPECT_THAT(error("\t3\t40\tcopy", "\t5\t40\tcopy"), HasSubstr("a frame's depth"));
  EXPECT_THAT(error("\t3\t40\tcopy", "\t3\t40\tghost"), HasSubstr("a frame that has a row"));
  EXPECT_THAT(error("\t2\t70\tparse", "\t2\t70\tcopy"), HasSubstr("in the order of their rows"));
  EXPECT_THAT(error("\\x09", "\\q"), HasSubstr("expected a name"));
  EXPECT_THAT(error("= 3 -40", "= 3 -40 1"), HasSubstr("for each metric"));
  EXPECT_THAT(error("@end\n", "@end\nmore\n"), HasSubstr("nothing after @end"));
  EXPECT_THAT(error("@end\n", "@end\n\n"), Not(HasSubstr("b.txt")));
}

}  // namespace
}  // namespace noworse::testing
