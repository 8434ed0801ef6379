// A name and twelve values a function, with no header:
//
//   parse_header : 2 : 20 : 21106.35 : 394 : 0 : 10 : 3 : 0 : 10 : 3 : 0.4 ：0

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/limits.h"
#include "base/text.h"
#include "model/run_builder.h"
#include "readers/tables/formats.h"
#include "readers/tables/function_row.h"
#include "readers/tables/headings.h"
#include "readers/tables/layout.h"
#include "readers/tables/quantity.h"
#include "readers/tables/table_rows.h"

namespace noworse::tables {
namespace {

constexpr size_t kFunctionWidth = 1 + kFunctionValues;

struct FunctionColumn {
  std::string_view name;
  Better better;
  bool whole = true;
  double most = std::numeric_limits<double>::infinity();
};

// The producer is unknown: these meanings are inferred from comparing its output with other tools'.
constexpr FunctionColumn kFunctionColumns[kFunctionValues] = {
    {"params", Better::kLower},
    {"complexity", Better::kLower},
    {"halstead_effort", Better::kLower, false},
    {"age_days", Better::kNone},
    {"call_depth", Better::kNone},
    {"callees", Better::kLower},
    {"callers", Better::kNone},
    {"c8", Better::kNone},
    {"c9", Better::kNone},
    {"nesting", Better::kLower},
    {"simplicity", Better::kHigher, false, 1},
    {"label", Better::kNone, true, 1},
};

const FunctionColumn* FunctionColumnNamed(std::string_view name) {
  const auto* found = std::ranges::find(kFunctionColumns, name, &FunctionColumn::name);
  return found == std::end(kFunctionColumns) ? nullptr : found;
}

// Whether each number in the row is one that its column could hold.
bool HasFunctionShape(Cells cells) {
  for (size_t i = 0; i < kFunctionValues; ++i) {
    const auto fits = [&](DecimalMark mark) {
      const double value = ParseLocalNumber(cells[i + 1], mark).value_or(-1);
      return value >= 0 && value <= kFunctionColumns[i].most &&
             (!kFunctionColumns[i].whole || value == std::floor(value));
    };
    if (IsQuantity(cells[i + 1]) && !fits(DecimalMark::kPoint) && !fits(DecimalMark::kComma)) {
      return false;
    }
  }
  return true;
}

size_t CountNumerals(std::string_view line) {
  size_t count = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    count += IsDigit(line[i]) && (i == 0 || !IsDigit(line[i - 1])) ? 1 : 0;
  }
  return count;
}

// Only this format has a full-width colon, so that marks even a broken row as one of its own.
std::optional<Separator> SeparatorOfFunctionRow(std::string_view line) {
  constexpr ptrdiff_t kLeastNumbers = 9;
  constexpr size_t kLongestRow = 64 << 10;
  if (line.size() > kLongestRow || CountNumerals(line) < kLeastNumbers) return std::nullopt;
  for (const Separator separator : kSeparators) {
    CellSplitter splitter(separator, kFunctionWidth);
    if (!splitter.Split(line)) continue;
    const Cells cells = splitter.cells();
    const bool marked = separator == Separator::kColon && Contains(line, kWideColon);
    if ((cells.size() == kFunctionWidth || marked) && !IsQuantity(cells[0]) &&
        std::ranges::count_if(cells, IsQuantity) >= kLeastNumbers) {
      return separator;
    }
  }
  return std::nullopt;
}

// What the head of a file shows of a function table in it.
struct FunctionSample {
  Layout layout;
  size_t rows = 0;
  size_t plausible_rows = 0;
  size_t broken_rows = 0;
  size_t row_bytes = 0;
  size_t name_bytes = 0;
  bool wide_colon = false;
};

std::optional<Layout> LocateFunctionTable(std::string_view head) {
  for (std::string_view rest = head; !rest.empty();) {
    const std::string_view line = ConsumeUntil(rest, '\n');
    if (const std::optional<Separator> separator = SeparatorOfFunctionRow(line)) {
      return LocateTable(head, *separator, kFunctionWidth)
          .value_or(Layout{.separator = *separator, .width = kFunctionWidth, .first_line = 1});
    }
  }
  return std::nullopt;
}

std::optional<FunctionSample> SampleFunctionTable(std::string_view head, NumberReader& numbers) {
  constexpr size_t kLinesToJudgeBy = 40;
  const std::optional<Layout> layout = LocateFunctionTable(head);
  if (!layout || layout->width != kFunctionWidth) return std::nullopt;
  FunctionSample sample = {.layout = *layout};
  CellSplitter splitter(layout->separator, kFunctionWidth);
  for (size_t number = 1; !head.empty() && number < layout->first_line + kLinesToJudgeBy;
       ++number) {
    const std::string_view line = ConsumeUntil(head, '\n');
    if (number < layout->first_line || !splitter.Split(line)) continue;
    const Cells cells = splitter.cells();
    if (!ResemblesRow(line, cells, layout->separator)) continue;
    sample.wide_colon = sample.wide_colon || Contains(line, kWideColon);
    if (cells.size() != kFunctionWidth) {
      ++sample.broken_rows;
      continue;
    }
    ++sample.rows;
    sample.plausible_rows += HasFunctionShape(cells) ? 1 : 0;
    sample.row_bytes += line.size() + 1;
    sample.name_bytes += cells[0].size();
    for (const std::string_view cell : cells.subspan(1)) numbers.Observe(cell);
  }
  return sample;
}

// A header with names of its own makes it some other table that happens to be as wide.
bool NamesFunctionColumns(const std::vector<std::string>& headings) {
  return std::ranges::equal(
      std::span(headings).subspan(1), kFunctionColumns, {},
      [](const std::string& heading) { return ParseMetricName(heading).name; },
      &FunctionColumn::name);
}

absl::Status AddFunctionColumns(const Input& input, const ReadOptions& options,
                                RunBuilder& builder) {
  if (!options.columns.empty() && options.columns.size() != kFunctionWidth) {
    return Error("%s: --columns gives %s, but a row has %d cells: the name and %d values",
                 input.path(), Counted(options.columns.size(), "name"), kFunctionWidth,
                 kFunctionValues);
  }
  for (size_t i = 0; i < kFunctionValues; ++i) {
    const std::string_view name =
        options.columns.empty() ? kFunctionColumns[i].name : options.columns[i + 1];
    const FunctionColumn* known = FunctionColumnNamed(name);
    const Metric metric = {.name = std::string(name),
                           .better = known != nullptr ? known->better : Better::kLower};
    if (builder.AddColumn(metric) != i) {
      return Error("%s: --columns gives %s twice", input.path(), Quoted(name));
    }
  }
  return absl::OkStatus();
}

// The estimate is generous, since unused room takes no memory and growing would copy every column.
void ReserveFunctions(const Input& input, const FunctionSample& sample, RunBuilder& builder) {
  if (sample.rows == 0) return;
  const size_t samples = input.size_hint() * 3 / 2 / sample.row_bytes + 1;
  builder.Reserve(samples * sample.rows, samples * sample.name_bytes * 2);
}

class FunctionReader {
 public:
  FunctionReader(Input& input, const Layout& layout, const NumberReader& numbers,
                 RunBuilder& builder)
      : rows_(input, layout),
        numbers_(numbers),
        builder_(builder),
        separator_(CharacterOf(layout.separator)),
        scannable_(numbers.reads_points() && separator_ != ' ' && separator_ != '|') {}

  absl::Status Read() {
    const auto scan = [&](std::string_view line) {
      if (!scannable_ || builder_.full() || !ScanFunctionRow(line, separator_, row_)) return false;
      Append();
      return true;
    };
    while (!builder_.full() && rows_.Next(scan)) RETURN_IF_ERROR(TakeCells(rows_.cells()));
    StorePending();
    return rows_.Finish(builder_);
  }

 private:
  static constexpr size_t kRowsPerBatch = 128;

  absl::Status TakeCells(Cells cells) {
    row_.name = cells[0];
    if (row_.name.empty()) return rows_.lines().Fail("the row has no name in its first cell");
    if (cells.back().empty()) {
      return rows_.lines().Fail(
          "the row lacks its last value, so it is cut short; write the file again");
    }
    for (size_t i = 0; i < kFunctionValues; ++i) {
      const absl::StatusOr<std::optional<Quantity>> read = numbers_.Read(cells[i + 1]);
      if (!read.ok()) return rows_.lines().Fail("%s", Message(read.status()));
      const bool bare_number = read->has_value() && (*read)->unit.empty();
      row_.values[i] = bare_number ? (*read)->number : std::nan("");
    }
    const RowId row = Append();
    for (ColumnId i = 0; i < kFunctionValues && row != kNoRow; ++i) {
      if (!std::isnan(row_.values[i])) continue;
      builder_.AddFlaw(row, i, rows_.lines().place(), NotANumber(cells[i + 1]));
    }
    return absl::OkStatus();
  }

  // Gives kNoRow for the total that a spreadsheet adds.
  RowId Append() {
    constexpr size_t kComplexity = 1;
    const double complexity = row_.values[kComplexity];
    if (complexity == complexity_sum_ && builder_.rows().size() > 1 && NamesTotal(row_.name)) {
      rows_.LeaveOutTotal(builder_);
      return kNoRow;
    }
    complexity_sum_ += complexity;
    const RowId row = builder_.AppendRow({.name = row_.name});
    pending_.push_back(row_.values);
    if (pending_.size() == kRowsPerBatch) StorePending();
    return row;
  }

  // A column at a time: writing to all twelve at once makes them evict each other from the cache.
  void StorePending() {
    for (ColumnId column = 0; column < kFunctionValues; ++column) {
      RowId row = stored_rows_;
      for (const auto& values : pending_) builder_.Set(row++, column, values[column]);
    }
    stored_rows_ += pending_.size();
    pending_.clear();
  }

  TableRows rows_;
  const NumberReader& numbers_;
  RunBuilder& builder_;
  char separator_;
  bool scannable_;
  FunctionRow row_;
  double complexity_sum_ = 0;
  std::vector<decltype(FunctionRow::values)> pending_;
  RowId stored_rows_ = 0;
};

}  // namespace

bool IsFunctionTable(std::string_view head) {
  NumberReader numbers(std::nullopt);
  const std::optional<FunctionSample> sample = SampleFunctionTable(WithoutCutLine(head), numbers);
  if (!sample) return false;
  const Layout& layout = sample->layout;
  const bool colons = layout.separator == Separator::kColon;
  if (colons && sample->wide_colon) return true;
  if (sample->rows == 0 || sample->rows < sample->broken_rows) return false;
  const bool plausible = sample->plausible_rows * 2 > sample->rows;
  if (layout.headings.empty()) return colons || plausible;
  return (colons && plausible) || NamesFunctionColumns(layout.headings);
}

absl::StatusOr<Run> ReadFunctionTable(Input& input, const ReadOptions& options) {
  NumberReader numbers(options.decimal_mark);
  std::optional<FunctionSample> sample;
  for (const size_t bytes : {size_t{64} << 10, limits::kLineBytes}) {
    ASSIGN_OR_RETURN(const std::string_view head, input.Head(bytes));
    sample = SampleFunctionTable(input.head_is_whole() ? head : WithoutCutLine(head), numbers);
    if (sample) break;
  }
  if (!sample) {
    return Error("%s:1: no line has a name and %d values, as a function table's rows do",
                 input.path(), kFunctionValues);
  }
  RunBuilder builder(input.path());
  RETURN_IF_ERROR(AddFunctionColumns(input, options, builder));
  ReserveFunctions(input, *sample, builder);
  RETURN_IF_ERROR(FunctionReader(input, sample->layout, numbers, builder).Read());
  return std::move(builder).Finish();
}

}  // namespace noworse::tables
