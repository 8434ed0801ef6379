#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "readers/tables/cells.h"

// Finds a table's separator, width, header and first row.
namespace noworse::tables {

// Where a table stands in its file, and how it is split.
struct Layout {
  Separator separator = Separator::kComma;
  size_t width = 0;                   // Cells in a row.
  std::vector<std::string> headings;  // `width` of them, or none.
  size_t first_line = 0;              // Of the first row, whole or broken, from 1.
  // A line above that one which is as wide as a row, so that leaving it out is worth a warning.
  size_t doubtful_line = 0;
};

// The table in `text` that has this separator and width, below any title. An unmistakable header
// overrides the width.
std::optional<Layout> LocateTable(std::string_view text, Separator separator, size_t width);

// The table whose separator and width fit most of the text's first lines.
std::optional<Layout> GuessLayout(std::string_view text);

// Whether a line that is not a whole row is the remains of one, rather than a title or a footer.
bool ResemblesRow(std::string_view line, Cells cells, Separator separator);

bool IsComment(std::string_view line);

// A file's head without the line that its end may have cut.
std::string_view WithoutCutLine(std::string_view head);

}  // namespace noworse::tables
