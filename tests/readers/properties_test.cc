// What must not change the result, tried on a generated file in every format.

#include <algorithm>
#include <random>

#include "base/text.h"
#include "inputs/inputs.h"
#include "model/units.h"
#include "readers/list.h"
#include "readers/read.h"
#include "support/encodings.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

constexpr size_t kPropertyItems = 40;

absl::StatusOr<Run> ReadGenerated(std::string bytes, std::string_view format = "") {
  ASSIGN_OR_RETURN(Input input, Input::FromString("input", std::move(bytes)));
  return ReadRun(input, {.format = std::string(format)});
}

// The format and then every series with its samples, sorted; or else the error.
std::vector<std::string> SortedSeries(std::string bytes, std::string_view format = "") {
  const absl::StatusOr<Run> run = ReadGenerated(std::move(bytes), format);
  if (!run.ok()) return {ErrorOf(run)};
  std::vector<std::string> series = {" " + run->format};
  for (const Column& column : run->columns) {
    for (RowId row = 0; row < run->rows.size(); ++row) {
      if (!column.Has(row)) continue;
      std::string text = Cat(Describe(run->rows[row]), " ", column.metric.name, ":");
      for (const double sample : column.SamplesAt(row)) {
        text += Cat(" ", FormatExact(sample), column.metric.unit);
      }
      series.push_back(std::move(text));
    }
  }
  std::ranges::sort(series);
  return series;
}

class ReaderPropertyTest : public ::testing::TestWithParam<std::string_view> {
 protected:
  inputs::Generated file_ = inputs::Generate(GetParam(), {.items = kPropertyItems});
  const std::string text_ = file_.Text();
  const std::vector<std::string> expected_ = SortedSeries(text_);
};

TEST_P(ReaderPropertyTest, ContentTellsTheFormat) {
  const absl::StatusOr<noworse::Run> run = ReadGenerated(text_);
  ASSERT_EQ(ErrorOf(run), "");
  EXPECT_EQ(run->format, GetParam());
  EXPECT_GT(run->CountSeries(), 0);
  EXPECT_TRUE(run->flaws.empty());
  EXPECT_EQ(SortedSeries(text_, GetParam()), expected_);
}

TEST_P(ReaderPropertyTest, TheOrderOfRowsChangesNothing) {
  std::mt19937 random(1);
  for (int round = 0; round < 3; ++round) {
    std::ranges::shuffle(file_.items, random);
    EXPECT_EQ(SortedSeries(file_.Text()), expected_);
  }
}

TEST_P(ReaderPropertyTest, TheUnitOfTimeChangesNothing) {
  for (const inputs::TimeUnit unit : {inputs::TimeUnit{"us", 1e3}, inputs::TimeUnit{"ms", 1e6}}) {
    const inputs::Recipe recipe = {.items = kPropertyItems, .unit = unit};
    EXPECT_EQ(SortedSeries(inputs::Generate(GetParam(), recipe).Text()), expected_);
  }
}

TEST_P(ReaderPropertyTest, CompressionChangesNothing) {
  EXPECT_EQ(SortedSeries(Gzipped(text_)), expected_);
  EXPECT_EQ(SortedSeries(Zstded(text_)), expected_);
}

TEST_P(ReaderPropertyTest, HowTextIsSavedChangesNothing) {
  if (file_.binary) return;
  const std::pair<std::string_view, std::string> forms[] = {
      {"CRLF", ReplaceAll(text_, "\n", "\r\n")},
      {"CR", ReplaceAll(text_, "\n", "\r")},
      {"byte order mark", "\uFEFF" + text_},
      {"UTF-16", AsUtf16("\uFEFF" + ReplaceAll(text_, "\n", "\r\n"), false)},
      {"blank lines round it", Cat("\n\n", text_, "\n\n")},
      {"colour", Cat("\x1b[32m", ReplaceAll(text_, "\n", "\x1b[0m\n\x1b[32m"))},
  };
  for (const auto& [name, form] : forms) EXPECT_EQ(SortedSeries(form), expected_) << name;
}

TEST_P(ReaderPropertyTest, ALogsTimestampsChangeNoConsoleOutputAndAreRefusedInAToolsFile) {
  const Reader& reader = *std::ranges::find(Readers(), GetParam(), &Reader::name);
  if (file_.binary || &reader == &AnyTableReader()) return;
  const std::vector<std::string> refusal = {
      Cat("input:1: it holds ", GetParam(),
          " behind a log's timestamps; give the file as the tool wrote it")};
  for (const std::string stamp : {"2026-03-01T10:00:00.1234567Z ", "10:00:00  "}) {
    EXPECT_EQ(SortedSeries(Cat(stamp, ReplaceAll(text_, "\n", "\n" + stamp), "\n")),
              reader.medium == Medium::kConsole ? expected_ : refusal);
  }
}

TEST_P(ReaderPropertyTest, DamageGivesARunOrAnErrorThatNamesTheFile) {
  std::mt19937 random(2);
  const std::string whole = inputs::Generate(GetParam(), {.items = 4}).Text();
  for (int round = 0; round < 60; ++round) {
    std::string damaged = whole;
    damaged.replace(random() % whole.size(), round % 3 == 0 ? whole.size() : random() % 20,
                    random() % 2, static_cast<char>(random()));
    const absl::StatusOr<noworse::Run> run = ReadGenerated(damaged, GetParam());
    EXPECT_TRUE(run.ok() ? run->rows.size() > 0 || run->HasKind(Kind::kFinding)
                         : ErrorOf(run).starts_with("input:"))
        << damaged;
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, ReaderPropertyTest, ::testing::ValuesIn(inputs::Formats()),
                         [](const auto& test) { return ReplaceAll(test.param, "-", "_"); });

TEST(GeneratedInputsTest, CoverEveryFormat) {
  std::vector<std::string_view> formats = inputs::Formats();
  formats.insert(formats.end(), {"perf-data", "file-size"});
  EXPECT_THAT(formats, ::testing::UnorderedElementsAreArray(FormatNames()));
}

TEST(FormatsPageTest, ListsEveryFormat) {
  const std::string page = Contents(SourcePath("docs/formats.md"));
  for (const std::string_view format : FormatNames()) {
    EXPECT_TRUE(Contains(page, Cat("`", format, "`"))) << format;
  }
}

}  // namespace
}  // namespace noworse::testing
