#include "readers/tables/tool_rows.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "io/numbers.h"
#include "readers/tables/quantity.h"

namespace noworse::tables {
namespace {

// The separator, if the line has been through a spreadsheet: its first cell is then quoted, or
// ends at a semicolon or at a comma that marks no thousands.
std::optional<char> SavedSeparator(std::string_view line) {
  if (ConsumePrefix(line, "\"")) {
    ConsumeUntil(line, '"');
    return line.empty() || !Contains(",;\t", line.substr(0, 1)) ? std::nullopt
                                                                : std::optional(line[0]);
  }
  const std::string_view first = ConsumeWord(line);
  if (Contains(first, ";")) return ';';
  if (Contains(first, ",") && (line.empty() || first.ends_with(',') || !ParseCount(first)))
    return ',';
  return std::nullopt;
}

std::string_view Unquoted(std::string_view text) {
  text = Trim(text);
  const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return quoted ? Trim(text.substr(1, text.size() - 2)) : text;
}

}  // namespace

std::optional<double> ParseCount(std::string_view cell) {
  if (const std::optional<uint64_t> plain = ParseUnsigned(cell)) return static_cast<double>(*plain);
  // A count is whole, so "1.204" has a thousands mark. "1.000" is a thousand, unless an exponent
  // follows.
  std::optional<double> count;
  for (const DecimalMark mark : {DecimalMark::kPoint, DecimalMark::kComma}) {
    const std::optional<double> value = ParseLocalNumber(cell, mark);
    if (!value || !std::isfinite(*value) || *value != std::floor(*value)) continue;
    const bool has_exponent = cell.find_first_of("eE") != std::string_view::npos;
    if (!count || (std::abs(*value) > std::abs(*count)) != has_exponent) count = value;
  }
  return count;
}

void SetCount(RowId row, ColumnId column, std::optional<double> count, std::string_view cell,
              const LineReader& lines, RunBuilder& builder) {
  builder.Set(row, column, count.value_or(std::nan("")));
  if (!count) builder.AddFlaw(row, column, lines.place(), NotANumber(cell));
}

RowId AppendFunction(std::string_view name, std::string_view signature, std::string_view file,
                     std::string_view line, std::string_view length, RunBuilder& builder) {
  if (!ConsumePrefix(file, "./")) ConsumePrefix(file, ".\\");
  const RowId row = builder.AppendRow({.name = name, .group = file, .variant = signature});
  const auto first = static_cast<uint32_t>(ParseUnsigned(line).value_or(0));
  const auto lines = static_cast<uint32_t>(ParseUnsigned(length).value_or(0));
  builder.SetPlace(row, file, first, lines > 0 ? first + lines - 1 : 0);
  return row;
}

void CountsAndLabel::Split(std::string_view line, size_t count) {
  words.clear();
  const std::optional<char> separator = SavedSeparator(line);
  for (line = Trim(line); words.size() < count && !line.empty();) {
    words.push_back(Unquoted(separator ? ConsumeUntil(line, *separator) : ConsumeWord(line)));
  }
  label = Unquoted(separator ? line.substr(0, line.find_last_not_of(*separator) + 1) : line);
}

void WarnIfUnended(const Input& input, const LineReader& lines, RunBuilder& builder) {
  if (!input.lacked_final_newline()) return;
  builder.WarnOfCut(
      Cat(lines.place(), ": the last line has no line end; check that it is not cut off"));
}

absl::StatusOr<Layout> LayoutOfInput(Input& input,
                                     std::optional<Layout> (*locate)(std::string_view head),
                                     std::string_view lacking) {
  for (const size_t bytes : {size_t{16} << 10, limits::kLineBytes}) {
    ASSIGN_OR_RETURN(const std::string_view head, input.Head(bytes));
    if (std::optional<Layout> layout =
            locate(input.head_is_whole() ? head : WithoutCutLine(head))) {
      return *std::move(layout);
    }
  }
  return Error("%s:1: %s", input.path(), lacking);
}

}  // namespace noworse::tables
