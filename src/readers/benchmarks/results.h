#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "io/json.h"
#include "io/lines.h"
#include "model/run_builder.h"
#include "readers/benchmarks/measures.h"

// What the benchmark readers share: collecting samples, and finding results in JSON and in logs.
namespace noworse {

// Below, `at` is anything with place() and Fail(): a LinePlace, a LineReader or a Json.
template <typename At>
absl::Status CutOff(const At& at, std::string_view where) {
  return at.Fail("the file is cut off %s; check that the benchmarks ran to the end", where);
}

template <typename At>
absl::StatusOr<double> NanosecondsOrError(std::string_view unit, const At& at) {
  if (const std::optional<double> scale = NanosecondsIn(unit)) return *scale;
  return at.Fail("unknown unit of time %s; expected ns, us, ms or s", Quoted(unit));
}

// "was skipped: no GPU", or without a message "was skipped".
std::string Because(std::string_view what_happened, std::string_view message);

// A column of a run, and the scale of the numbers that go into it.
struct Slot {
  ColumnId column = 0;
  double scale = 1;
  bool is_duration = false;  // Cannot be negative.
  double least = 0;          // A positive number below this stands for 0.

  double Convert(double number) const {
    if (number < least && number > 0) return 0;
    return scale == 1 ? number : Unit{.scale = scale}.Convert(number);
  }
  bool Admits(double value) const { return std::isfinite(value) && (value >= 0 || !is_duration); }
};

// A value that was measured `count` times.
struct CountedSample {
  double number = 0;
  uint64_t count = 1;
};

// The run that a benchmark reader fills. A repeated row is more samples of the same series.
class Results {
 public:
  // Longer lists are thinned to this many quantiles, whose middle one is the exact median.
  static constexpr uint64_t kMostSamples = 501;

  explicit Results(std::string_view path) : builder_(path) {}

  RowId Row(const Identity& identity) { return builder_.Row(identity); }

  // For tools in whose reports a repeated name is another benchmark: it is numbered "#2", "#3"…
  // in the tool's order. Numbering starts again with each report, so reruns are samples.
  RowId NumberedRow(const Identity& identity);
  void StartReport();

  Slot SlotFor(const Measure& measure);

  // A value that cannot be gated is kept as NaN, with a flaw.
  template <typename At>
  void Add(RowId row, const Slot& slot, double number, const At& at) {
    const double value = slot.Convert(number);
    if (slot.Admits(value)) return builder_.Add(row, slot.column, value);
    AddInvalid(row, slot.column, value, at.place());
  }
  template <typename At>
  void Add(RowId row, const Measure& measure, double number, const At& at) {
    Add(row, SlotFor(measure), number, at);
  }
  absl::Status AddJson(RowId row, const Measure& measure, Json number);
  void AddAll(RowId row, const Measure& measure, std::vector<CountedSample> samples, Json at);
  // Adds an array of numbers.
  absl::Status AddJsonArray(RowId row, const Measure& measure, Json numbers);
  void AddInvalid(RowId row, ColumnId column, double value, std::string place);

  // Marks a benchmark that gave no result. The cause reads after its name.
  void Fail(RowId row, std::string place, std::string cause) {
    builder_.AddFlaw(row, Flaw::kWholeRow, std::move(place), std::move(cause));
  }

  RunBuilder& builder() { return builder_; }
  absl::StatusOr<Run> Finish() && { return std::move(builder_).Finish(); }

 private:
  RunBuilder builder_;
  std::vector<uint32_t> times_seen_;  // By row, in this report.
  std::vector<RowId> seen_;
};

// The run of all the input's JSON documents that have `key`, each of which is one report.
absl::StatusOr<Run> ReadJsonReports(Input& input, std::string_view key,
                                    const std::function<absl::Status(Json, Results&)>& read);

// VisitJson() for a format of one record a line, which `jq --slurp` may have put in an array.
absl::Status VisitJsonLines(Input& input, std::string_view key, const JsonVisitor& read);

// The value of a summary that has no samples.
inline Json MedianOrMean(Json summary, std::string_view median_key, std::string_view mean_key) {
  return summary[summary[median_key].present() ? median_key : mean_key];
}

// JavaScript and jq write NaN as null.
inline absl::StatusOr<double> NumberOrNan(Json number) {
  if (number.is_null()) return std::numeric_limits<double>::quiet_NaN();
  return number.Number();
}

// A benchmark's name: a string with something in it.
absl::StatusOr<std::string_view> NameIn(Json name);

// "a=1 b=2" for an object of parameters, sorted by name. Empty if there is no object.
absl::StatusOr<std::string> ParametersIn(Json object);

// For sniffers: whether the text from the start of some JSON document on passes `test`. A log may
// have documents of its own before the one that is wanted.
bool AnyJsonStart(std::string_view head, bool (*test)(std::string_view));

// For sniffers: whether a line of `head` that contains `part` passes `test`.
bool AnyLineWith(std::string_view head, std::string_view part,
                 const std::function<bool(std::string_view)>& test);

}  // namespace noworse
