#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "model/run.h"

// How a reader fills a run.
namespace noworse {

// Collects a run. A builder finds its rows with Row() or adds them with AppendRow(), never both; a
// column is filled with Add() or with Set(), never both. Past a size limit it stops storing, so
// that callers need no checks: full() lets a loop end early, and Finish() gives the error.
class RunBuilder {
 public:
  // `path` names the input in messages.
  explicit RunBuilder(std::string_view path);

  // The row with this identity, added if it is new. For formats in which a repeat is a sample.
  RowId Row(const Identity& identity);

  // A new row. For formats in which a repeat is another thing of the same name: Finish() numbers
  // such rows in the order of their values, so that the order of the file does not matter.
  RowId AppendRow(const Identity& identity) {
    return HasRoomForRow() ? run_.rows.Append(identity) : 0;
  }

  // The column for this metric, added if it is new.
  ColumnId AddColumn(const Metric& metric);

  // One more sample of the series.
  void Add(RowId row, ColumnId column, double sample);

  // The only value of the series.
  void Set(RowId row, ColumnId column, double value) {
    std::vector<double>& values = run_.columns[column].values;
    if (row == values.size()) {
      values.push_back(value);
    } else {
      SetOutOfOrder(row, values, value);
    }
  }

  // Explains a cell that is NaN, or with Flaw::kWholeRow a benchmark that gave no result.
  void AddFlaw(RowId row, ColumnId column, std::string place, std::string cause);
  void Warn(std::string warning);

  void SetPlace(RowId row, std::string_view file, uint32_t line, uint32_t last_line = 0) {
    run_.rows.SetPlace(row, file, line, last_line);
  }
  void SetCpuModel(std::string_view model) { run_.cpu_model = model; }
  void SetExtent(Extent extent) { run_.extent = extent; }
  void SetShare(Share share) { run_.share = std::move(share); }
  // A warning that the file's end is missing. If series are missing too, the judge refuses it.
  void WarnOfCut(const std::string& text) {
    run_.may_be_cut = text;
    Warn(text);
  }
  void AddProfile(Profile profile) { run_.profiles.push_back(std::move(profile)); }
  void AddBreakdown(Breakdown breakdown) { run_.breakdowns.push_back(std::move(breakdown)); }

  // A hint that saves copying, given after the columns are known.
  void Reserve(size_t rows, size_t name_bytes);

  const Rows& rows() const { return run_.rows; }
  bool has_warnings() const { return !run_.warnings.empty(); }
  bool full() const { return !passed_limit_.empty(); }

  // Columns with no value at all are dropped, except that of a linter's clean run.
  absl::StatusOr<Run> Finish() &&;

 private:
  struct Pending {
    // Samples that came one after another for one row.
    struct Stretch {
      RowId row;
      uint32_t size;
    };
    std::vector<Stretch> stretches;
    std::vector<double> samples;
  };

  bool HasRoomForRow();
  void PassLimit(size_t limit, std::string_view what);
  void SetOutOfOrder(RowId row, std::vector<double>& values, double value);
  static void GatherSamples(Pending pending, Column& column);
  void NumberNamesakes();
  void DropEmptyColumns();

  Run run_;
  NameTable column_keys_;
  std::vector<Pending> pending_;  // By column.
  size_t sample_count_ = 0;
  RowId last_row_ = kNoRow;
  std::string passed_limit_;
};

}  // namespace noworse
