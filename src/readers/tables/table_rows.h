#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/lines.h"
#include "model/run_builder.h"
#include "readers/tables/cells.h"
#include "readers/tables/layout.h"

// Tells a table's rows from what stands round them: a title, blank rows, rules, comments, repeated
// headers and a footer. Any other line is an error, so that no row is lost in silence.
namespace noworse::tables {

class TableRows {
 public:
  TableRows(Input& input, const Layout& layout)
      : input_(input), layout_(layout), lines_(input), splitter_(layout.separator, layout.width) {}

  // False at the end or on an error.
  bool Next() {
    return Next([](std::string_view) { return false; });
  }

  // As Next(), but each line is first offered to `shortcut`, which returns whether it took it.
  template <typename Shortcut>
  bool Next(const Shortcut& shortcut) {
    for (std::string_view line; status_.ok() && lines_.Next(line);) {
      if (lines_.number() < layout_.first_line) continue;
      if (footer_line_ == 0 && shortcut(line)) {
        last_row_line_ = lines_.number();
      } else if (TakeLine(line)) {
        return true;
      }
    }
    return false;
  }

  // As many as the layout is wide. Valid until the next call.
  Cells cells() const { return splitter_.cells(); }
  const LineReader& lines() const { return lines_; }
  const absl::Status& status() const { return status_; }

  // Leaves out the current row, as being the sum of those above it.
  void LeaveOutTotal(RunBuilder& builder) const;

  // The error that ended the rows, if any. Warns of the lines that were left out.
  absl::Status Finish(RunBuilder& builder) const;

 private:
  bool TakeLine(std::string_view line);
  bool SplitRecord(std::string_view& line);
  bool RepeatsHeader() const;
  bool IsAnotherHeader() const;
  bool MayBeFooter(std::string_view line) const;
  absl::Status WrongWidth(std::string_view line) const;

  Input& input_;
  const Layout& layout_;
  LineReader lines_;
  CellSplitter splitter_;
  std::string record_;  // The lines that a quoted cell runs over.
  absl::Status status_;
  size_t last_row_line_ = 0;
  size_t footer_line_ = 0;
  std::string footer_;
  absl::Status footer_as_row_;  // The error if rows follow it.
};

}  // namespace noworse::tables
