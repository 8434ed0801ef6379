#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "readers/benchmarks/results.h"

// Collects Google Benchmark's entries from any of its formats, tells repetitions from aggregates,
// and makes a run of them.
namespace noworse::gbench {

// What an entry of a report is. A benchmark takes its values from the first of these that it has.
enum class Role : uint8_t {
  kRepetition,
  kMedian,
  kMean,
  kOtherAggregate,  // A spread, or a statistic of the user's.
  kUnmarked,        // The file does not say, so the names around it must.
};

Role RoleOfAggregate(std::string_view aggregate_name);

// The rows that fit a curve to a family of benchmarks, and are no timings.
inline bool IsCurveFit(std::string_view name) {
  return name.ends_with("_BigO") || name.ends_with("_RMS");
}

class Entries {
 public:
  explicit Entries(std::string_view path) : path_(path), results_(path) {}

  // A hint that saves copying.
  void Reserve(size_t entries);

  // Starts an entry. `line` is needed for an unmarked one only.
  void Start(std::string_view name, Role role, double iterations, size_t line = 0);

  // Whether such an entry could be a further aggregate of the last entry's benchmark.
  bool MayAggregateLast(std::string_view name, double iterations) const;

  // Add to the entry that was started last.
  template <typename At>
  void Add(const Slot& slot, double number, const At& at) {
    const double value = slot.Convert(number);
    cells_.push_back({value, slot.column, slot.Admits(value) ? kNoId : Remember(at.place())});
  }
  void Fail(std::string place, std::string cause);

  Slot Time(double nanoseconds) const { return {time_.column, nanoseconds, true}; }
  Slot CpuTime(double nanoseconds) const { return {cpu_time_.column, nanoseconds, true}; }
  // A counter of which only the name is known.
  Slot Counter(std::string_view name);
  Slot Counter(Measure measure);

  // The reports name no processor, and their clock rate drifts on one machine. Cache sizes do not,
  // and differ between most models, so they stand for the model.
  void AddCache(std::string_view level, double bytes);
  // Takes the caches from a line of the context that text reports start with.
  void ReadContextLine(std::string_view line);
  void SetCpuModel(std::string_view model) { cpu_model_ = model; }

  bool full() const;
  absl::StatusOr<Run> Finish() &&;

 private:
  struct Entry {
    double iterations;
    uint32_t first_cell;
    uint32_t line;
    uint32_t suffix_bytes;  // Of "_mean" and the like, at the end of the name.
    Role role;
  };
  struct Cell {
    double value;
    ColumnId column;  // Flaw::kWholeRow for a failure.
    uint32_t note;    // In notes_: a bad value's place, or a failure's place and then its cause.
  };

  uint32_t Remember(std::string note);
  bool IsUnmarked(size_t entry, std::string_view stem, std::string_view suffix) const;
  bool StartsAggregates(size_t entry) const;
  bool ContinuesAggregates(size_t entry, std::string_view stem) const;
  absl::Status MarkAggregates();
  absl::Status CheckLastAggregates() const;
  void Store(size_t entry, RowId row);

  std::string_view path_;
  Results results_;
  Slot time_ = results_.SlotFor(MeasureOf(kTime, kNanoseconds));
  Slot cpu_time_ = results_.SlotFor(MeasureOf(kCpuTime, kNanoseconds));
  TextColumn names_;
  std::vector<Entry> entries_;
  std::vector<Cell> cells_;
  std::vector<std::string> notes_;
  NameTable counter_names_;
  std::vector<Slot> counters_;
  std::vector<std::string> caches_;
  std::string cpu_model_;
};

}  // namespace noworse::gbench
