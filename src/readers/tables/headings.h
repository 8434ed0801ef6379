#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/metric.h"
#include "model/units.h"

// Infers a column's role, unit and direction from its heading.
namespace noworse::tables {

// What a column of a table holds.
enum class Role : uint8_t {
  kValues,  // One metric, named by the heading.
  kName,
  kGroup,
  kFile,  // A group that is also the row's place.
  kLine,
  kLastLine,
  kVariant,
  kMetric,  // These three make the long form.
  kValue,
  kUnit,
  kIndex,   // Row numbers.
  kRemark,  // Differs from run to run without being a measurement: a date, a commit, a note.
};

// The role that a heading suggests; the column's cells must bear it out.
Role RoleOfHeading(std::string_view heading);

// A heading, or a cell of the long form, as the name of a metric.
struct MetricName {
  std::string name;  // "Wall Time (ms)" gives wall_time; "time_ms" stays as it is.
  std::optional<Unit> unit;
};
MetricName ParseMetricName(std::string_view heading);

// The meaning of a table's metric, from its canonical unit or else from its name.
Metric MetricOfTable(std::string_view name, std::string_view unit, Kind kind);

// Whether a row of this name may be the sum of those above it.
bool NamesTotal(std::string_view name);

// "(ms)" and "[ms]" as "ms".
std::string_view WithoutBrackets(std::string_view text);

// Whether a cell under "status" says that the row was not measured. Beside a time of 0, any does
// that is not known to mean success.
bool IsFailureStatus(std::string_view cell, bool took_no_time);

}  // namespace noworse::tables
