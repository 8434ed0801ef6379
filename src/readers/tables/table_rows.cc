#include "readers/tables/table_rows.h"

#include <algorithm>

#include "base/limits.h"
#include "readers/tables/headings.h"
#include "readers/tables/quantity.h"

namespace noworse::tables {

bool TableRows::TakeLine(std::string_view line) {
  if (IsBlankOrRule(line) || IsComment(line) || !SplitRecord(line) || RepeatsHeader()) return false;
  if (IsAnotherHeader()) {
    status_ = lines_.Fail("the header %s differs from the first; give each table a file of its own",
                          Quoted(line));
    return false;
  }
  if (MayBeFooter(line)) {
    if (footer_line_ == 0) {
      footer_line_ = lines_.number();
      footer_ = Quoted(Trim(line));
      footer_as_row_ = WrongWidth(line);
    }
    return false;
  }
  if (cells().size() != layout_.width) status_ = WrongWidth(line);
  if (footer_line_ != 0) status_ = footer_as_row_;
  last_row_line_ = lines_.number();
  return status_.ok();
}

// A quoted cell may hold line ends, which become spaces.
bool TableRows::SplitRecord(std::string_view& line) {
  constexpr size_t kMostLines = 50;
  if (splitter_.Split(line)) return true;
  const absl::Status unclosed = lines_.Fail("a quote is never closed in %s", Quoted(line));
  record_ = line;
  for (size_t joined = 1; joined < kMostLines && record_.size() < limits::kMiB; ++joined) {
    if (!lines_.Next(line)) break;
    line = record_.append(" ").append(line);
    if (splitter_.Split(line)) return true;
  }
  status_ = unclosed;
  return false;
}

bool TableRows::RepeatsHeader() const {
  // A heading may have gained a unit from the row below it.
  return std::ranges::equal(
      cells(), layout_.headings, [](std::string_view cell, std::string_view heading) {
        return EqualsIgnoreCase(cell, heading) || cell == heading.substr(0, heading.rfind(" ("));
      });
}

bool TableRows::IsAnotherHeader() const {
  const auto heads_names = [&](std::string_view cell) {
    return std::ranges::any_of(layout_.headings, [&](std::string_view heading) {
      return !cell.empty() && EqualsIgnoreCase(cell, heading) &&
             (heading == layout_.headings[0] || RoleOfHeading(heading) == Role::kName);
    });
  };
  return cells().size() == layout_.width && std::ranges::any_of(cells(), heads_names) &&
         std::ranges::none_of(cells(), IsQuantity);
}

bool TableRows::MayBeFooter(std::string_view line) const {
  if (last_row_line_ == 0) return false;
  const bool set_apart = lines_.number() > last_row_line_ + 1;
  const auto filled = cells().size() - std::ranges::count(cells(), "");
  const bool phrase = Contains(cells()[0], " ") || layout_.separator == Separator::kSpaces;
  if (cells().size() == layout_.width) {
    // A spreadsheet pads its notes to the table's width.
    if (filled == 1) return set_apart || phrase;
    return footer_line_ != 0 && std::ranges::none_of(cells(), IsQuantity);
  }
  if (ResemblesRow(line, cells(), layout_.separator)) return false;
  const std::string in_prose = {CharacterOf(layout_.separator), ' '};
  if (!set_apart && IsDelimiter(layout_.separator) && cells().size() > 1 &&
      !Contains(line, in_prose)) {
    return false;
  }
  // A lone word straight after the rows is the start of a name, in a file that was cut off.
  return set_apart || Contains(Trim(line), " ");
}

absl::Status TableRows::WrongWidth(std::string_view line) const {
  const size_t found = cells().size();
  if (found == layout_.width) return lines_.Fail("a row has no values: %s", Quoted(line));
  const bool may_need_quotes = found > layout_.width && IsDelimiter(layout_.separator);
  return lines_.Fail(
      "expected %d cells, found %d in %s; %s", layout_.width, found, Quoted(line),
      may_need_quotes
          ? "quote a cell that holds the separator"
          : "a table's rows are all as wide, so this row is damaged or the file is no table");
}

void TableRows::LeaveOutTotal(RunBuilder& builder) const {
  builder.Warn(
      Cat(lines_.place(), ": left out the sum of the rows above; `aggregate: sum` gates one"));
}

absl::Status TableRows::Finish(RunBuilder& builder) const {
  RETURN_IF_ERROR(lines_.status());
  RETURN_IF_ERROR(status_);
  if (input_.lacked_final_newline()) {
    if (footer_line_ == lines_.number() && footer_line_ == last_row_line_ + 1)
      return footer_as_row_;
  }
  if (layout_.doubtful_line != 0) {
    builder.Warn(absl::StrFormat("%s:%d: left out, as it stands above the table", input_.path(),
                                 layout_.doubtful_line));
  }
  if (footer_line_ != 0) {
    builder.Warn(absl::StrFormat("%s:%d: the table ends here; left out %s and what follows",
                                 input_.path(), footer_line_, footer_));
  }
  return absl::OkStatus();
}

}  // namespace noworse::tables
