#include "model/run.h"

#include <algorithm>

namespace noworse {
namespace {

std::string_view GroupOf(const Profile& profile) { return profile.group; }

std::pair<RowId, std::string_view> SeriesOf(const Breakdown& breakdown) {
  return {breakdown.row, breakdown.metric};
}

}  // namespace

const Column* Run::FindColumn(std::string_view metric, RowId row) const {
  for (const Column& column : columns) {
    if (column.Has(row) && column.metric.name == metric) return &column;
  }
  return nullptr;
}

const Profile* Run::FindProfile(std::string_view group) const {
  const auto found = std::ranges::lower_bound(profiles, group, {}, GroupOf);
  return found == profiles.end() || found->group != group ? nullptr : &*found;
}

void Run::SortForLookUp() {
  std::ranges::stable_sort(profiles, {}, GroupOf);
  if (!std::ranges::is_sorted(breakdowns, {}, SeriesOf))
    std::ranges::stable_sort(breakdowns, {}, SeriesOf);
  for (Breakdown& each : breakdowns) {
    if (!std::ranges::is_sorted(each.functions, {}, &FunctionCost::name))
      std::ranges::stable_sort(each.functions, {}, &FunctionCost::name);
  }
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
  const std::pair series(row, metric);
  const auto found = std::ranges::lower_bound(breakdowns, series, {}, SeriesOf);
  return found == breakdowns.end() || SeriesOf(*found) != series ? nullptr : &*found;
}

bool Run::Has(bool KindPolicy::* trait) const {
  return std::ranges::any_of(columns,
                             [&](const Column& column) { return column.metric.policy().*trait; });
}

size_t Run::CountSeries() const {
  size_t count = 0;
  for (const Column& column : columns) {
    count += column.values.size() - std::ranges::count_if(column.values, IsAbsent);
  }
  return count;
}

}  // namespace noworse
