#include "model/run.h"

#include <algorithm>

namespace noworse {

const Column* Run::FindColumn(std::string_view metric, RowId row) const {
  for (const Column& column : columns) {
    if (column.Has(row) && column.metric.name == metric) return &column;
  }
  return nullptr;
}

const Profile* Run::FindProfile(std::string_view group) const {
  const auto found = std::ranges::find(profiles, group, &Profile::group);
  return found == profiles.end() ? nullptr : &*found;
}

bool Run::HasKind(Kind kind) const {
  return std::ranges::any_of(columns,
                             [&](const Column& column) { return column.metric.kind == kind; });
}

bool Run::HasUnreadableValue() const {
  return std::ranges::any_of(columns, [](const Column& column) {
    return std::ranges::any_of(column.values, IsUnreadable);
  });
}

const Breakdown* Run::FindBreakdown(RowId row, std::string_view metric) const {
  const auto found = std::ranges::find_if(
      breakdowns, [&](const Breakdown& each) { return each.row == row && each.metric == metric; });
  return found == breakdowns.end() ? nullptr : &*found;
}

size_t Run::CountSeries() const {
  size_t count = 0;
  for (const Column& column : columns) {
    count += column.values.size() - std::ranges::count_if(column.values, IsAbsent);
  }
  return count;
}

}  // namespace noworse
