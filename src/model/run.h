#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/breakdown.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/rows.h"
#include "model/shard.h"
#include "model/source_lines.h"

// One measurement of a source, in columns.
namespace noworse {

// A cell with no measurement. It is a NaN of its own, distinct from one that a file held.
inline constexpr uint64_t kAbsentBits = 0x7FF8'0000'00AB'5E17;
inline constexpr double kAbsent = std::bit_cast<double>(kAbsentBits);
inline bool IsAbsent(double value) { return std::bit_cast<uint64_t>(value) == kAbsentBits; }

// Whether a file held something other than a finite number.
inline bool IsUnreadable(double value) { return !std::isfinite(value) && !IsAbsent(value); }

using ColumnId = uint32_t;

// One metric of every row. A name may head several columns, when rows differ in unit or direction;
// a row then has a value in one of them.
struct Column {
  Metric metric;
  // By row: the median of the samples, or NaN if one of them is not finite. May end early.
  std::vector<double> values;
  // Each row's samples in rising order, end to end. Both are empty when no row has more than one.
  std::vector<double> samples;
  std::vector<uint32_t> sample_starts;  // One more than `values`.

  // Takes kNoRow too.
  double At(RowId row) const { return row < values.size() ? values[row] : kAbsent; }
  bool Has(RowId row) const { return !IsAbsent(At(row)); }
  std::span<const double> SamplesAt(RowId row) const {
    if (!Has(row)) return {};
    if (sample_starts.empty()) return {&values[row], 1};
    return std::span(samples).subspan(sample_starts[row],
                                      sample_starts[row + 1] - sample_starts[row]);
  }
};

// Something that could not be measured or read. It is an error only for a rule that needs it.
struct Flaw {
  static constexpr ColumnId kWholeRow = kNoId;

  RowId row = kNoRow;
  ColumnId column = kWholeRow;  // kWholeRow: a benchmark that skipped, erred or exited non-zero.
  std::string place;            // "file:line", or the file.
  std::string cause;            // `expected a number, found "n/a"`; "was skipped: no GPU".
};

// How much of a source was measured, where noworse measured it. Code relies on this order.
enum class Extent : uint8_t { kWhole, kSomeMetrics, kShard, kSomeNames };

// One measurement of everything in a source: one file, or several shards together.
struct Run {
  std::string format;              // The reader's name.
  std::string path;                // The first file, for messages. Not stored.
  std::string cpu_model;           // Empty when unknown.
  Extent extent = Extent::kWhole;  // Not stored.
  Share share;                     // Not stored.
  // Set if the file lacks its closing lines. It says so, with the place. Not stored.
  std::string may_be_cut;
  Rows rows;
  std::vector<Column> columns;
  std::vector<Profile> profiles;
  std::vector<Breakdown> breakdowns;                 // Those of a profile's symbols are not stored.
  std::vector<FileCoverage> coverage;                // By row, or empty.
  std::vector<std::vector<Occurrence>> occurrences;  // By row, or empty.
  // The folders from which the file says that its paths start, and the project's files once those
  // paths have been resolved. Not stored.
  std::vector<std::string> roots;
  std::shared_ptr<const ProjectFiles> project;
  // The files in which a linter says that it found nothing, as it spells them. Not stored.
  std::vector<std::string> clean_files;
  bool says_clean = false;            // A linter says in words that it found nothing. Not stored.
  std::vector<Flaw> flaws;            // Not stored.
  std::vector<std::string> warnings;  // Each names its file. Not stored.

  // The column called `metric` in which `row` has a value, or null.
  const Column* FindColumn(std::string_view metric, RowId row) const;
  // The next two need SortForLookUp(), which whoever makes a run calls last.
  const Profile* FindProfile(std::string_view group) const;
  const Breakdown* FindBreakdown(RowId row, std::string_view metric) const;
  void SortForLookUp();
  // Whether its project is known, and has the file.
  bool IsInProject(std::string_view file) const { return project && project->Has(file); }
  bool HasKind(Kind kind) const;
  // Whether the kind of some column has this part of a policy.
  bool Has(bool KindPolicy::* trait) const;
  size_t CountSeries() const;
  bool HasUnreadableValue() const;
};

using RunPtr = std::shared_ptr<const Run>;

}  // namespace noworse
