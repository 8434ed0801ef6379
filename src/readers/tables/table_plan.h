#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "readers/reader.h"
#include "readers/tables/headings.h"
#include "readers/tables/layout.h"
#include "readers/tables/quantity.h"

// Decides what each column of a generic table holds.
namespace noworse::tables {

struct PlannedColumn {
  Role role = Role::kRemark;
  MetricName metric;  // Of a column of numbers. Its unit is that of its bare numbers.
  // The canonical unit of its values, from the heading or else from the first cell with one.
  std::string unit;
  // A bare count before the first timing, as the size of a benchmark's input would be.
  bool may_be_parameter = false;

  bool is_measured() const { return role == Role::kValues || role == Role::kValue; }
};

// What each column of a table holds, and how its numbers are written. Exactly one column is kName.
// One that is kValue takes its metric's name and unit from the kMetric and kUnit columns, if any.
struct TablePlan {
  std::vector<PlannedColumn> columns;
  NumberReader numbers;
  Kind kind = Kind::kCode;
  std::optional<size_t> status;  // The column that says whether a benchmark ran.
  std::vector<std::string> warnings;

  std::optional<size_t> Find(Role role) const;
};

// Judges by the headings, the user's options and every cell in `head`.
absl::StatusOr<TablePlan> PlanTable(const std::string& path, std::string_view head,
                                    const Layout& layout, const ReadOptions& options);

}  // namespace noworse::tables
