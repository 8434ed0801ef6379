#pragma once

// The tables of a `diff` whose inputs stand side by side: one for each metric, with a row for each
// series. Users' text in them is not yet escaped.

#include <string>
#include <vector>

#include "model/report.h"

namespace noworse {

struct SideBySide {
  struct Cell {
    std::string text;
    Change change = Change::kUnchanged;
  };
  struct Table {
    std::vector<std::string> titles;
    std::string alignment;  // A letter a column: 'l' or 'r'.
    std::vector<std::vector<Cell>> rows;
    size_t left_out = 0;
  };

  std::vector<Table> tables;
  std::string legend;  // For the signs that they use.
};

// Benchmarks are all listed, by name and with their geometric mean. Of other series, the largest
// changes are, unless `all`.
SideBySide SideBySideOf(const Report& report, bool all);

}  // namespace noworse
