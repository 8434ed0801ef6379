#include "render/text/table.h"

#include <algorithm>
#include <map>

#include "base/utf8.h"

namespace noworse {
namespace {

constexpr size_t kColumnGap = 2;
constexpr size_t kLeastNameWidth = 24;
constexpr size_t kOrdinaryNameWidth = 64;

}  // namespace

Table::Row Table::Heading(std::span<const std::string_view> titles) {
  Row row{.heading = true};
  for (const std::string_view title : titles) {
    row.cells.push_back({std::string(title), row.cells.empty() ? Style::kBold : Style::kDim});
  }
  return row;
}

void Table::PrintAll(std::string alignment, std::span<const Row> rows, Terminal& terminal) {
  Table table(std::move(alignment));
  for (const Row& row : rows) table.Measure(row);
  table.Fit(terminal.width());
  for (const Row& row : rows) table.Print(row, terminal);
}

void Table::Measure(const Row& row) {
  for (size_t column = 0; column < row.cells.size(); ++column) {
    std::string text = Printable(row.cells[column].text);
    size_t width = DisplayWidth(text);
    if (!row.heading && !text.empty()) used_[column] = true;
    if (column == 0) {
      const size_t mark_width = DisplayWidth(row.mark.text);
      width += mark_width;
      if (width <= kOrdinaryNameWidth) ordinary_name_width_ = std::max(ordinary_name_width_, width);
      if (width > kLeastNameWidth) long_names_.push_back({std::move(text), mark_width});
    }
    widths_[column] = std::max(widths_[column], width);
  }
}

size_t Table::WidthAfterNames() const {
  size_t width = 0;
  for (size_t column = 1; column < widths_.size(); ++column) {
    if (used_[column]) width += kColumnGap + widths_[column];
  }
  return width;
}

size_t Table::LeastWidth() const {
  return std::min(widths_[0], kLeastNameWidth) + WidthAfterNames();
}

void Table::Fit(size_t width) {
  shorten_ = width > 0;
  if (!shorten_) {
    widths_[0] = ordinary_name_width_;
    return;
  }
  widths_[0] = std::min(widths_[0], std::max(width, LeastWidth()) - WidthAfterNames());
  std::map<std::string, std::string_view> first_with_form;
  for (const LongName& name : long_names_) {
    if (name.mark_width >= widths_[0]) continue;
    std::string form = Shortened(name.text, widths_[0] - name.mark_width);
    if (form == name.text) continue;
    const auto first = first_with_form.emplace(std::move(form), name.text).first;
    if (first->second != name.text) ambiguous_.insert(first->first);
  }
}

void Table::Print(const Row& row, Terminal& terminal) const {
  const size_t room = widths_[0] - std::min(widths_[0], DisplayWidth(row.mark.text));
  std::vector<Cell> line = {row.mark, {Printable(row.cells[0].text), row.cells[0].style}};
  if (shorten_) {
    std::string form = Shortened(line[1].text, room);
    if (!ambiguous_.contains(form)) line[1].text = std::move(form);
  }
  size_t padding = widths_[0];
  if (const size_t width = DisplayWidth(line[1].text); width <= room) {
    padding = room - width;
  } else {
    terminal.Line(line);
    line.clear();
    if (row.cells.size() == 1) return;
  }
  for (size_t column = 1; column < row.cells.size(); ++column) {
    if (!used_[column]) continue;
    const size_t spare = widths_[column] - DisplayWidth(Printable(row.cells[column].text));
    const bool right = alignment_[column] == 'r';
    line.push_back({std::string(padding + kColumnGap + (right ? spare : 0), ' ')});
    line.push_back(row.cells[column]);
    padding = right ? 0 : spare;
  }
  terminal.Line(line);
}

}  // namespace noworse
