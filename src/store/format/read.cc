#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/numbers.h"
#include "store/format/escape.h"
#include "store/format/format.h"
#include "store/format/read_profile.h"
#include "store/format/record_lines.h"

namespace noworse::format_read {
namespace {

class RecordReader {
 public:
  explicit RecordReader(Input& input) : lines_(input) {}

  absl::StatusOr<Record> Read() {
    Record record;
    RETURN_IF_ERROR(ReadVersion());
    record.starts_level = lines_.Skip("@accepted");
    while (lines_.Skip("@run")) {
      RETURN_IF_ERROR(ReadRun());
      record.runs.push_back(std::make_shared<const Run>(std::exchange(run_, {})));
    }
    if (record.runs.empty()) return lines_.Expected("@run");
    if (!lines_.Skip("@end")) return lines_.Expected("@run, @profile or @end");
    if (!lines_.at_end()) return lines_.Expected("nothing after @end");
    return record;
  }

 private:
  absl::Status ReadVersion() {
    lines_.Advance();
    std::string_view rest = lines_.line();
    const std::optional<uint64_t> version =
        ConsumePrefix(rest, kBaselineMagic) ? ParseUnsigned(rest) : std::nullopt;
    if (version.value_or(0) == 0) return lines_.Expected("\"noworse baseline\" and a version");
    if (*version > kBaselineVersion) {
      return lines_.Damaged(
          lines_.number(),
          absl::StrFormat("the baseline has format %d, and this release reads up to %d; "
                          "upgrade noworse",
                          *version, kBaselineVersion));
    }
    lines_.Advance();
    return absl::OkStatus();
  }

  absl::Status ReadRun() {
    run_.path = lines_.input().path();
    labels_ = {};
    row_lines_.clear();
    RETURN_IF_ERROR(lines_.ReadText("@format", run_.format));
    RETURN_IF_ERROR(lines_.ReadText("@cpu", run_.cpu_model));
    for (std::string_view rest; lines_.IsDirective("@metric", rest); lines_.Advance()) {
      if (!AddColumn(rest))
        return lines_.Expected("a new metric's name, direction, kind, noise and unit");
    }
    while (!lines_.line().empty() && lines_.line()[0] != '@') RETURN_IF_ERROR(ReadRow());
    if (const auto repeats = run_.rows.Index(); !repeats.empty()) {
      const auto [first, again] = repeats[0];
      return lines_.Damaged(row_lines_[again],
                            absl::StrFormat("%s is also on line %d",
                                            Quoted(Describe(run_.rows[first])), row_lines_[first]));
    }
    for (std::string_view rest; lines_.IsDirective("@profile", rest);) {
      RETURN_IF_ERROR(profiles_.Read(run_.profiles.emplace_back()));
    }
    return absl::OkStatus();
  }

  bool AddColumn(std::string_view fields) {
    std::string name_buffer;
    std::string unit_buffer;
    const std::string_view label = ConsumeUntil(fields, '\t');
    const std::optional<std::string_view> name = Unescape(WithoutOrdinal(label), name_buffer);
    const std::optional<Better> better = ParseBetter(ConsumeUntil(fields, '\t'));
    const size_t kind =
        std::ranges::find(kStoredKinds, ConsumeUntil(fields, '\t')) - kStoredKinds.begin();
    const std::string_view noise = ConsumeUntil(fields, '\t');
    const std::optional<std::string_view> unit = Unescape(fields, unit_buffer);
    if (!name || !better || kind == kStoredKinds.size() || !unit ||
        (noise != "noisy" && noise != "exact") || labels_.size() >= limits::kMetrics ||
        labels_.Intern(label) != run_.columns.size()) {
      return false;
    }
    run_.columns.push_back({.metric = {.name = std::string(*name),
                                       .unit = std::string(*unit),
                                       .better = *better,
                                       .kind = static_cast<Kind>(kind),
                                       .noisy = noise == "noisy"}});
    return true;
  }

  absl::Status ReadRow() {
    Identity identity;
    if (lines_.line()[0] == '\t' || lines_.line()[0] == ' ' || IsConflictMarker(lines_.line()) ||
        !lines_.ParseIdentity(lines_.line(), "", identity)) {
      return lines_.Expected("a name, or a tab and a value");
    }
    if (run_.rows.size() > limits::kRows || run_.rows.name_bytes() > limits::kNameBytes ||
        gaps_ > 2 * limits::kCells) {
      return lines_.Damaged(lines_.number(), "the baseline is past the limits on size");
    }
    const RowId row = run_.rows.Append(identity);
    row_lines_.push_back(static_cast<uint32_t>(lines_.number()));
    if (row == kManyEntries) ReserveRows();
    lines_.Advance();
    while (lines_.line().starts_with('\t')) {
      if (!lines_.line().starts_with("\t= ")) {
        RETURN_IF_ERROR(ReadSeries(row));
        continue;
      }
      if (!PutPacked(row, lines_.line().substr(3)))
        return lines_.Expected("a number or \"-\" for each metric");
      lines_.Advance();
    }
    return absl::OkStatus();
  }

  // Growing by doubling would copy every column. Room that is never used takes no memory.
  void ReserveRows() {
    const size_t name_bytes = run_.rows.name_bytes() / run_.rows.size() + 1;
    const size_t least_row_bytes = name_bytes + 2 * run_.columns.size();
    const size_t rows =
        std::min<size_t>({lines_.input().size_hint() / least_row_bytes, limits::kRows,
                          limits::kCells / (run_.columns.size() + 1)});
    if (std::exchange(reserved_rows_, true)) return;
    run_.rows.Reserve(rows, std::min(rows * name_bytes, limits::kNameBytes));
    ReserveLarge(row_lines_, rows);
    for (Column& column : run_.columns) ReserveLarge(column.values, rows);
  }

  // False if the series has a value already.
  bool Put(RowId row, Column& column, double value) {
    if (column.values.size() != row) {
      if (column.values.size() > row) return false;
      gaps_ += row - column.values.size();
      column.values.resize(row, kAbsent);
    }
    column.values.push_back(value);
    if (!column.sample_starts.empty()) {
      column.sample_starts.resize(row + 1, column.samples.size());
      column.samples.push_back(value);
      column.sample_starts.push_back(column.samples.size());
    }
    return true;
  }

  bool PutPacked(RowId row, std::string_view values) {
    for (Column& column : run_.columns) {
      if (values.empty()) break;
      if (ConsumePrefix(values, "- ")) continue;
      double value = 0;
      if (!ConsumeValue(values, ' ', value)) return false;
      if (column.values.size() == row && column.sample_starts.empty()) {
        column.values.push_back(value);
      } else if (!Put(row, column, value)) {
        return false;
      }
    }
    return values.empty();
  }

  absl::Status ReadSeries(RowId row) {
    std::string_view rest = lines_.line().substr(1);
    const std::string_view label = ConsumeUntil(rest, '\t');
    const bool in_turn = next_column_ < labels_.size() && labels_[next_column_] == label;
    const ColumnId id = in_turn ? next_column_ : labels_.Find(label);
    if (id == kNoId) return lines_.Expected("a metric that @metric declares");
    next_column_ = id + 1 < labels_.size() ? id + 1 : 0;
    double value = 0;
    if (!ConsumeValue(rest, '\t', value) || !rest.empty()) return lines_.Expected("a number");
    if (!Put(row, run_.columns[id], value)) return lines_.Expected("each metric once in a row");
    lines_.Advance();
    return lines_.line().starts_with("\t\t") ? ReadSamples(run_.columns[id]) : absl::OkStatus();
  }

  static void StartSamples(Column& column) {
    column.sample_starts.push_back(0);
    for (const double value : column.values) {
      if (!IsAbsent(value)) column.samples.push_back(value);
      column.sample_starts.push_back(column.samples.size());
    }
  }

  // Of the column's last value.
  absl::Status ReadSamples(Column& column) {
    const size_t line = lines_.number();
    if (column.sample_starts.empty()) StartSamples(column);
    column.samples.pop_back();
    const size_t first = column.samples.size();
    for (; lines_.line().starts_with("\t\t"); lines_.Advance()) {
      std::string_view rest = lines_.line().substr(2);
      do {
        if (!ConsumeValue(rest, ' ', column.samples.emplace_back()))
          return lines_.Expected("samples");
      } while (!rest.empty());
      if (column.samples.size() > limits::kSamples + limits::kRows)
        return lines_.Expected("fewer samples");
    }
    if (lines_.line().empty() || IsConflictMarker(lines_.line())) return lines_.Expected("more");
    column.sample_starts.back() = column.samples.size();
    const std::span<const double> samples = std::span(column.samples).subspan(first);
    const double value = column.values.back();
    const bool sound = std::ranges::all_of(samples, [](double x) { return std::isfinite(x); }) &&
                       std::ranges::is_sorted(samples) &&
                       samples[(samples.size() - 1) / 2] <= value &&
                       value <= samples[samples.size() / 2];
    return sound ? absl::OkStatus()
                 : lines_.Damaged(line,
                                  "expected rising samples, with the value above as their median");
  }

  RecordLines lines_;
  size_t gaps_ = 0;             // Cells that take memory, but no room in the file.
  bool reserved_rows_ = false;  // The file's size is a guide only for its first large run.
  Run run_;
  ProfileReader profiles_{lines_, run_.rows};
  NameTable labels_;  // By column.
  ColumnId next_column_ = 0;
  std::vector<uint32_t> row_lines_;
};

}  // namespace
}  // namespace noworse::format_read

namespace noworse {

absl::StatusOr<Record> ReadRecord(Input& input) { return format_read::RecordReader(input).Read(); }

}  // namespace noworse
