#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/text/terminal.h"

// Aligns rows whose first cell is a name. Measure() every row, Fit() once, then Print() each; rows
// are not kept, so there may be millions. A column that only headings fill is left out.
namespace noworse {

class Table {
 public:
  struct Row {
    Cell mark;  // Stands before the name, and is never shortened.
    std::vector<Cell> cells;
    bool heading = false;
  };

  // A letter a column: 'l' or 'r'.
  explicit Table(std::string alignment)
      : alignment_(std::move(alignment)), widths_(alignment_.size()), used_(alignment_.size()) {}

  static Row Heading(std::span<const std::string_view> titles);
  // All three steps.
  static void PrintAll(std::string alignment, std::span<const Row> rows, Terminal& terminal);

  void Measure(const Row& row);
  // The width below which names would be too short to recognise.
  size_t LeastWidth() const;
  // Names are shortened to fit `width`. One that would then look like another, or that is very long
  // where `width` is 0, is printed whole on a line of its own.
  void Fit(size_t width);
  void Print(const Row& row, Terminal& terminal) const;

 private:
  struct LongName {
    std::string text;
    size_t mark_width = 0;
  };

  size_t WidthAfterNames() const;

  std::string alignment_;
  std::vector<size_t> widths_;
  std::vector<bool> used_;
  size_t ordinary_name_width_ = 0;
  std::vector<LongName> long_names_;
  std::set<std::string> ambiguous_;  // Shortened forms that several names share.
  bool shorten_ = false;
};

}  // namespace noworse
