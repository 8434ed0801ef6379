// Divan's tree of results. The median column is read.

#include <algorithm>

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace divan {
namespace {

constexpr std::string_view kBar = "│";

bool IsHeader(std::string_view line) {
  return Contains(line, " fastest ") && Contains(line, "│ median ");
}

// A line's first cell, which also holds the tree and the fastest sample, and its third.
struct Cells {
  std::string_view first;
  std::string_view median;
};

// Unset unless the line has all five bars between its columns.
std::optional<Cells> SplitCells(std::string_view line) {
  constexpr int kBarsFromMedian = 4;
  Cells cells;
  for (int bars = 1; bars <= kBarsFromMedian + 1; ++bars) {
    const size_t at = line.rfind(kBar);
    if (at == std::string_view::npos) return std::nullopt;
    if (bars == kBarsFromMedian) cells.median = Trim(line.substr(at + kBar.size()));
    line = line.substr(0, at);
  }
  cells.first = TrimRight(line);
  return cells;
}

std::string_view WithoutLastWord(std::string_view text) {
  return TrimRight(text.substr(0, text.rfind(' ') + 1));
}

// Of a counter such as "MiB/s", "Mitem/s" or "GHz".
std::optional<Measure> CounterMeasure(std::string_view unit) {
  if (const std::optional<Unit> known = ParseUnit(unit);
      known && known->canonical == kBytesPerSecond)
    return MeasureOf(kByteRate, kBytesPerSecond, known->scale);
  const size_t power = std::string_view("KMGTP").find(unit.substr(0, 1)) + 1;
  const double scale = std::pow(1000, static_cast<double>(power));
  if (unit.ends_with("item/s")) return MeasureOf(kItemRate, kItemsPerSecond, scale);
  if (unit.ends_with("char/s")) return MeasureOf("chars_per_second", "chars/s", scale);
  if (unit.ends_with("Hz")) return MeasureOf("cycles_per_second", "cycles/s", scale);
  return std::nullopt;
}

class Parser {
 public:
  explicit Parser(Input& input) : lines_(input), results_(input.path()) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; lines_.Next(line);) RETURN_IF_ERROR(ReadLine(line));
    RETURN_IF_ERROR(lines_.status());
    // The allocation profiler prints nothing for a benchmark that does not allocate.
    for (const RowId row : counts_allocations_ ? not_allocating_ : std::vector<RowId>()) {
      results_.Add(row, MeasureOf(kAllocsPerOp, ""), 0, lines_);
      results_.Add(row, MeasureOf(kBytesPerOp, kBytes), 0, lines_);
    }
    return std::move(results_).Finish();
  }

 private:
  absl::Status ReadLine(std::string_view line) {
    if (IsHeader(line)) {
      root_ = Trim(line.substr(0, line.rfind(" fastest ")));
      path_.clear();
      row_ = kNoRow;
      return absl::OkStatus();
    }
    const size_t twig = std::min(line.find("├─ "), line.find("╰─ "));
    const std::optional<Cells> cells = SplitCells(line);
    if (root_.empty() || (!cells && twig == std::string_view::npos)) return absl::OkStatus();
    if (!cells || (twig != std::string_view::npos && twig >= cells->first.size()))
      return CutOff(lines_, "inside a row");
    if (twig != std::string_view::npos) return ReadTwig(*cells, twig);
    if (cells->first.ends_with(':')) section_ = Trim(ReplaceAll(cells->first, kBar, ""));
    return cells->median.empty() || row_ == kNoRow ? absl::OkStatus() : ReadCounter(cells->median);
  }

  // Each level of the tree is three characters wide.
  absl::Status ReadTwig(Cells cells, size_t twig) {
    const size_t depth = ReplaceAll(cells.first.substr(0, twig), kBar, " ").size() / 3;
    std::string_view name = cells.first.substr(twig + std::string_view("├─").size());
    const bool ignored = ConsumeSuffix(name, "(ignored)");
    if (!cells.median.empty()) name = WithoutLastWord(WithoutLastWord(name));
    path_.resize(std::min(path_.size(), depth));
    path_.emplace_back(Trim(name));
    section_.clear();
    row_ = kNoRow;
    if (ignored)
      results_.Fail(results_.Row({Join(path_, "/"), root_}), lines_.place(), "was ignored");
    if (cells.median.empty()) return absl::OkStatus();
    const auto [number, unit] = SplitNumberAndUnit(cells.median);
    ASSIGN_OR_RETURN(const double nanoseconds, NanosecondsOrError(unit, lines_));
    row_ = results_.Row({Join(path_, "/"), root_});
    not_allocating_.push_back(row_);
    results_.Add(row_, MeasureOf(kTime, kNanoseconds, nanoseconds),
                 ParseNumber(number).value_or(NAN), lines_);
    return absl::OkStatus();
  }

  absl::Status ReadCounter(std::string_view cell) {
    const auto [number, unit] = SplitNumberAndUnit(cell);
    std::optional<Measure> measure;
    if (section_.empty()) {
      measure = CounterMeasure(unit);
    } else if (section_ != "alloc:") {
      return absl::OkStatus();
    } else if (unit.empty()) {
      measure = MeasureOf(kAllocsPerOp, "");
      counts_allocations_ = true;
      if (!not_allocating_.empty() && not_allocating_.back() == row_) not_allocating_.pop_back();
    } else if (const std::optional<Unit> size = ParseUnit(unit)) {
      measure = MeasureOf(kBytesPerOp, kBytes, size->scale);
    }
    if (!measure) return lines_.Fail("expected a counter such as 3.2 GB/s, found %s", Quoted(cell));
    results_.Add(row_, *measure, ParseNumber(number).value_or(NAN), lines_);
    return absl::OkStatus();
  }

  LineReader lines_;
  Results results_;
  std::string root_;
  std::vector<std::string> path_;
  RowId row_ = kNoRow;
  std::string section_;  // Of the lines under a row, such as "alloc:". Empty for its counters.
  std::vector<RowId> not_allocating_;
  bool counts_allocations_ = false;
};

}  // namespace
}  // namespace divan

bool IsDivan(std::string_view head) { return AnyLineWith(head, " fastest ", divan::IsHeader); }

absl::StatusOr<Run> ReadDivan(Input& input, const ReadOptions& /*options*/) {
  return divan::Parser(input).Read();
}

}  // namespace noworse
