#include "readers/benchmarks/csv_report.h"

#include <algorithm>

#include "base/limits.h"
#include "io/fields.h"
#include "readers/tables/cells.h"

namespace noworse {
namespace {

constexpr size_t kLongestCsvHeader = size_t{256} << 10;

// "Real Time" as "real_time".
std::string HeadingKey(std::string_view heading) {
  std::string key = Lower(heading);
  std::ranges::replace(key, ' ', '_');
  return key;
}

// The separator under which the line has all the headings.
std::optional<char> HeaderSeparator(std::string_view line,
                                    std::span<const std::string_view> headings) {
  if (line.size() > kLongestCsvHeader || !Contains(Lower(line), headings.back()))
    return std::nullopt;
  for (const char separator : kCsvSeparators) {
    FieldSplitter splitter(separator);
    const auto is_there = [&](std::string_view heading) {
      return std::ranges::any_of(splitter.fields(), [&](std::string_view field) {
        return field.size() == heading.size() && HeadingKey(field) == heading;
      });
    };
    if (splitter.Split(line) && std::ranges::all_of(headings, is_there)) return separator;
  }
  return std::nullopt;
}

// One pass over the text's rows.
class CsvPass {
 public:
  CsvPass(std::string_view path, std::string_view text, const CsvFormat& format,
          const tables::NumberReader& numbers)
      : format_(format), numbers_(numbers), rest_(text), at_{path} {}

  absl::Status Run() {
    while (!rest_.empty()) {
      at_.line = ++lines_read_;
      const std::string_view line = ConsumeUntil(rest_, '\n');
      if (const std::optional<char> separator = HeaderSeparator(line, format_.headings)) {
        RETURN_IF_ERROR(ReadHeader(line, *separator));
      } else if (!tables::IsBlankOrRule(line)) {
        RETURN_IF_ERROR(ReadLine(line));
      }
    }
    if (splitter_) return absl::OkStatus();
    return Error("%s:1: expected a header with the columns %s", at_.path,
                 Join(format_.headings, ", "));
  }

 private:
  absl::Status ReadHeader(std::string_view line, char separator) {
    splitter_.emplace(separator).Split(line);
    headings_.clear();
    for (const std::string_view field : splitter_->fields())
      headings_.push_back({std::string(field), HeadingKey(field)});
    while (headings_.back().key.empty()) headings_.pop_back();
    if (headings_.size() > limits::kMetrics) {
      return at_.Fail("more than %s columns, which is the limit", WithThousands(limits::kMetrics));
    }
    NameTable seen;
    for (const auto& [heading, key] : headings_) {
      const size_t before = seen.size();
      if (!heading.empty() && seen.Intern(heading) < before) {
        return at_.Fail("the column %s comes twice; remove one", Quoted(heading));
      }
    }
    format_.on_header();
    return absl::OkStatus();
  }

  absl::Status ReadLine(std::string_view line) {
    if (splitter_) RETURN_IF_ERROR(SplitRecord(line));
    if (!splitter_ || IsLog(line)) {
      format_.on_other_line(line);
      return absl::OkStatus();
    }
    std::vector<std::string_view>& cells = cells_ = splitter_->fields();
    const size_t mark = std::ranges::find(headings_, format_.ends_early_after, &CsvHeading::key) -
                        headings_.begin();
    if (!format_.ends_early_after.empty() && cells.size() == mark + 2 && !cells[mark].empty())
      cells.resize(std::max(cells.size(), headings_.size()));
    const auto surplus = std::span(cells).subspan(std::min(cells.size(), headings_.size()));
    if (cells.size() < headings_.size() ||
        !std::ranges::all_of(surplus, &std::string_view::empty)) {
      return at_.Fail("expected %s, found %d; the row is cut off or garbled",
                      Counted(headings_.size(), "cell"), cells.size());
    }
    const CsvRow row(headings_, cells, numbers_, at_);
    if (row.Text(format_.headings[0]).empty()) return at_.Fail("the row has no name");
    return format_.on_row(row);
  }

  // Extends `line` over the line ends inside its quotes.
  absl::Status SplitRecord(std::string_view& line) {
    constexpr int kMostLinesInARow = 100;
    for (int lines = 1; !splitter_->Split(line); ++lines, ++lines_read_) {
      if (rest_.empty() || lines == kMostLinesInARow) {
        return at_.Fail("a quote is never closed; the row is cut off or garbled");
      }
      const std::string_view next = ConsumeUntil(rest_, '\n');
      line = {line.begin(), next.end()};
    }
    return absl::OkStatus();
  }

  // A line with no line end may be the start of a row, so it is not taken for a log's.
  bool IsLog(std::string_view line) const {
    const std::vector<std::string_view>& cells = splitter_->fields();
    if (line.starts_with('"')) return false;
    if (line.starts_with("Load Average:")) return true;
    const bool has_line_end = line.data() + line.size() < rest_.data();
    const auto filled = cells.size() - std::ranges::count(cells, std::string_view());
    return has_line_end && (cells.size() < format_.headings.size() || filled == 1) &&
           std::none_of(cells.begin() + 1, cells.end(), tables::IsQuantity);
  }

  const CsvFormat& format_;
  const tables::NumberReader& numbers_;
  std::string_view rest_;
  LinePlace at_;
  size_t lines_read_ = 0;
  std::optional<FieldSplitter> splitter_;
  std::vector<CsvHeading> headings_;
  std::vector<std::string_view> cells_;
};

}  // namespace

bool HasCsvHeader(std::string_view head, std::span<const std::string_view> headings) {
  const auto is_header = [&](std::string_view line) {
    return HeaderSeparator(line, headings).has_value();
  };
  // The word's first letter is left out, so that a capital there needs no search of its own.
  const std::string_view ending = headings.back().substr(1);
  std::string upper(ending);
  for (char& c : upper) c = static_cast<char>(c - 'a' + 'A');
  return AnyLineWith(head, ending, is_header) || AnyLineWith(head, upper, is_header);
}

size_t CsvRow::Find(std::string_view heading) const {
  return std::ranges::find(headings_, heading, &CsvHeading::key) - headings_.begin();
}

std::string_view CsvRow::Text(std::string_view heading) const {
  const size_t column = Find(heading);
  return column < headings_.size() ? cells_[column] : std::string_view();
}

std::vector<std::pair<std::string_view, std::string_view>> CsvRow::CellsUnder(
    std::string_view prefix) const {
  std::vector<std::pair<std::string_view, std::string_view>> cells;
  for (size_t column = 0; column < headings_.size(); ++column) {
    const auto& [spelling, key] = headings_[column];
    if (key.starts_with(prefix))
      cells.emplace_back(std::string_view(spelling).substr(prefix.size()), cells_[column]);
  }
  return cells;
}

absl::StatusOr<double> CsvRow::Number(size_t column) const {
  const std::string_view cell = cells_[column];
  if (const std::optional<double> plain = ParseNumber(cell); plain && !std::isfinite(*plain)) {
    return *plain;
  }
  const absl::StatusOr<std::optional<tables::Quantity>> read = numbers_.Read(cell);
  if (!read.ok()) return at_.Fail("%s", Message(read.status()));
  if (*read && (*read)->unit.empty()) return (*read)->number;
  return at_.Fail("%s in the column %s", tables::NotANumber(cell),
                  Quoted(headings_[column].spelling));
}

absl::StatusOr<double> CsvRow::Number(std::string_view heading) const {
  const size_t column = Find(heading);
  if (column == headings_.size()) return at_.Fail("there is no column %s", Quoted(heading));
  return Number(column);
}

absl::Status ReadCsvReport(Input& input, const ReadOptions& options, const CsvFormat& format) {
  ASSIGN_OR_RETURN(const std::string text, input.ReadText());
  tables::NumberReader numbers(options.decimal_mark);
  const auto observe = [&](const CsvRow& row) {
    for (const std::string_view heading : format.number_headings)
      numbers.Observe(row.Text(heading));
    return absl::OkStatus();
  };
  const CsvFormat survey = {
      .headings = format.headings, .on_row = observe, .ends_early_after = format.ends_early_after};
  RETURN_IF_ERROR(CsvPass(input.path(), text, survey, numbers).Run());
  return CsvPass(input.path(), text, format, numbers).Run();
}

}  // namespace noworse
