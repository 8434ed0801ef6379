#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "io/lines.h"
#include "model/run_builder.h"
#include "readers/tables/layout.h"

// What the readers of lizard, pmccabe, size and bloaty share: rows of whole numbers.
namespace noworse::tables {

// Also takes what a spreadsheet makes of one: "1,204", "1 204", "12.0".
std::optional<double> ParseCount(std::string_view cell);

// Sets the value, or else NaN and a flaw that quotes the cell.
void SetCount(RowId row, ColumnId column, std::optional<double> count, std::string_view cell,
              const LineReader& lines, RunBuilder& builder);

// A new row for a function. Its file is both its group and, with its first line and its length in
// lines, its place.
RowId AppendFunction(std::string_view name, std::string_view signature, std::string_view file,
                     std::string_view line, std::string_view length, RunBuilder& builder);

// A line as some words, which should be counts, and the label after them.
struct CountsAndLabel {
  std::vector<std::string_view> words;  // Fewer than asked for if the line ends first.
  std::string_view label;

  // Blanks end a word, and so does a comma or semicolon in a line that has been saved as CSV.
  void Split(std::string_view line, size_t count);
};

// Whether any line of the text passes the test.
template <typename Test>
bool AnyLine(std::string_view text, const Test& test) {
  while (!text.empty()) {
    if (test(ConsumeUntil(text, '\n'))) return true;
  }
  return false;
}

// The layout that `locate` finds in the input's head, or an error that says what is `lacking`.
absl::StatusOr<Layout> LayoutOfInput(Input& input,
                                     std::optional<Layout> (*locate)(std::string_view head),
                                     std::string_view lacking);

// These tools end every line, so a file that does not may be cut off inside a name or a number.
void WarnIfUnended(const Input& input, const LineReader& lines, RunBuilder& builder);

}  // namespace noworse::tables
