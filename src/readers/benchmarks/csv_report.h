#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "readers/benchmarks/results.h"
#include "readers/reader.h"
#include "readers/tables/quantity.h"

// Reads the CSV exports of benchmark tools, by their headings.
namespace noworse {

// What a spreadsheet may save a CSV file with.
inline constexpr std::string_view kCsvSeparators = ",;\t|";

// For sniffers: whether a line of `head` has all these headings, in any letter case.
bool HasCsvHeader(std::string_view head, std::span<const std::string_view> headings);

struct CsvHeading {
  std::string spelling;
  std::string key;  // In lower case, with underscores for spaces. Columns are asked for by this.
};

// One row of a tool's CSV export.
class CsvRow {
 public:
  CsvRow(const std::vector<CsvHeading>& headings, const std::vector<std::string_view>& cells,
         const tables::NumberReader& numbers, LinePlace at)
      : headings_(headings), cells_(cells), numbers_(numbers), at_(at) {}

  const LinePlace& at() const { return at_; }
  const std::vector<CsvHeading>& headings() const { return headings_; }
  std::string_view Text(size_t column) const { return cells_[column]; }
  // Empty if there is no such column.
  std::string_view Text(std::string_view heading) const;
  // The rest of each heading whose key starts with `prefix`, as it is spelled, with its cell.
  std::vector<std::pair<std::string_view, std::string_view>> CellsUnder(
      std::string_view prefix) const;
  // May be NaN or infinite. An empty cell is an error.
  absl::StatusOr<double> Number(size_t column) const;
  absl::StatusOr<double> Number(std::string_view heading) const;

 private:
  size_t Find(std::string_view heading) const;

  const std::vector<CsvHeading>& headings_;
  const std::vector<std::string_view>& cells_;
  const tables::NumberReader& numbers_;
  LinePlace at_;
};

// A tool's CSV export, as the tool wrote it or a spreadsheet saved it again. A log may surround it,
// and several may follow one another.
struct CsvFormat {
  // What marks the header. The first holds each row's name; the last is all letters.
  std::span<const std::string_view> headings;
  // The columns whose cells show the decimal mark.
  std::span<const std::string_view> number_headings;
  std::function<absl::Status(const CsvRow&)> on_row;
  std::function<void()> on_header = [] {};
  std::function<void(std::string_view)> on_other_line = [](std::string_view) {};
  // A row that has something in this column may end after the next.
  std::string_view ends_early_after;
};

absl::Status ReadCsvReport(Input& input, const ReadOptions& options, const CsvFormat& format);

}  // namespace noworse
