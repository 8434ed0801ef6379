// Google Benchmark's --benchmark_format=csv.

#include <algorithm>

#include "readers/benchmarks/csv_report.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/gbench/entries.h"

namespace noworse {
namespace gbench_csv {
namespace {

constexpr std::string_view kHeadings[] = {"name", "real_time", "cpu_time", "time_unit",
                                          "iterations"};
constexpr std::string_view kNumberHeadings[] = {"real_time", "cpu_time", kByteRate, kItemRate};
constexpr std::string_view kRemarkHeadings[] = {"", "label", "error_occurred", "error_message"};

absl::Status ReadCounters(const CsvRow& row, gbench::Entries& entries) {
  for (size_t column = 0; column < row.headings().size(); ++column) {
    const auto& [spelling, key] = row.headings()[column];
    if (std::ranges::count(kHeadings, key) + std::ranges::count(kRemarkHeadings, key) > 0) continue;
    // Someone may have added a column of notes.
    const std::string_view cell = row.Text(column);
    if (cell.empty() || (std::ranges::none_of(cell, IsDigit) && !tables::IsMissing(cell))) continue;
    ASSIGN_OR_RETURN(const double number, row.Number(column));
    const bool is_standard = key == kByteRate || key == kItemRate;
    entries.Add(entries.Counter(is_standard ? key : spelling), number, row.at());
  }
  return absl::OkStatus();
}

absl::Status ReadRow(const CsvRow& row, gbench::Entries& entries) {
  const std::string_view name = row.Text("name");
  if (entries.full()) return absl::OkStatus();
  // A skip leaves "false" here, and an ordinary row nothing.
  const bool failed = EqualsIgnoreCase(row.Text("error_occurred"), "true");
  if (failed || (row.Text("real_time").empty() && !row.Text("error_occurred").empty())) {
    entries.Start(name, gbench::Role::kRepetition, 0);
    entries.Fail(row.at().place(),
                 Because(failed ? "failed" : "was skipped", row.Text("error_message")));
    return absl::OkStatus();
  }
  if (gbench::IsCurveFit(name) && row.Text("iterations").empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const double iterations, row.Number("iterations"));
  const std::string_view unit = row.Text("time_unit");
  // An aggregate in percent, such as _cv, has no unit.
  if (unit.empty() && entries.MayAggregateLast(name, iterations)) return absl::OkStatus();
  entries.Start(name, gbench::Role::kUnmarked, iterations, row.at().line);
  ASSIGN_OR_RETURN(const double nanoseconds, NanosecondsOrError(unit, row.at()));
  ASSIGN_OR_RETURN(const double time, row.Number("real_time"));
  ASSIGN_OR_RETURN(const double cpu_time, row.Number("cpu_time"));
  entries.Add(entries.Time(nanoseconds), time, row.at());
  entries.Add(entries.CpuTime(nanoseconds), cpu_time, row.at());
  return ReadCounters(row, entries);
}

}  // namespace
}  // namespace gbench_csv

bool IsGbenchCsv(std::string_view head) { return HasCsvHeader(head, gbench_csv::kHeadings); }

absl::StatusOr<Run> ReadGbenchCsv(Input& input, const ReadOptions& options) {
  gbench::Entries entries(input.path());
  const CsvFormat format = {
      .headings = gbench_csv::kHeadings,
      .number_headings = gbench_csv::kNumberHeadings,
      .on_row = [&](const CsvRow& row) { return gbench_csv::ReadRow(row, entries); },
      .on_other_line = [&](std::string_view line) { entries.ReadContextLine(line); },
      .ends_early_after = "error_occurred"};
  RETURN_IF_ERROR(ReadCsvReport(input, options, format));
  return std::move(entries).Finish();
}

}  // namespace noworse
