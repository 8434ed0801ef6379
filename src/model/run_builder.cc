#include "model/run_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"

namespace noworse {
namespace {

// Noisy samples defeat the branch predictor, so a few are inserted without branches.
void SortSamples(std::span<double> samples) {
  constexpr size_t kFew = 24;
  if (std::ranges::is_sorted(samples)) return;
  if (samples.size() > kFew) {
    std::ranges::sort(samples);
    return;
  }
  for (size_t i = 1; i < samples.size(); ++i) {
    const double fresh = samples[i];
    samples[i] = std::max(samples[i - 1], fresh);
    for (size_t j = i - 1; j > 0; --j) {
      samples[j] = std::max(samples[j - 1], std::min(samples[j], fresh));
    }
    samples[0] = std::min(samples[0], fresh);
  }
}

double SortAndTakeMedian(std::span<double> samples) {
  if (samples.empty()) return kAbsent;
  if (samples.size() == 1) return samples[0];
  if (!std::ranges::all_of(samples, [](double sample) { return std::isfinite(sample); })) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  SortSamples(samples);
  return std::midpoint(samples[(samples.size() - 1) / 2], samples[samples.size() / 2]);
}

bool HasSmallerValues(const Run& run, RowId a, RowId b) {
  for (const Column& column : run.columns) {
    const std::strong_ordering order =
        std::bit_cast<int64_t>(column.At(a)) <=> std::bit_cast<int64_t>(column.At(b));
    if (order != 0) return order < 0;
  }
  return false;
}

}  // namespace

RunBuilder::RunBuilder(std::string_view path) { run_.path = path; }

void RunBuilder::PassLimit(size_t limit, std::string_view what) {
  if (!full()) passed_limit_ = Cat(WithThousands(limit), " ", what);
}

bool RunBuilder::HasRoomForRow() {
  const size_t rows = run_.rows.size();
  if (rows >= limits::kRows) PassLimit(limits::kRows, "rows");
  if (rows * run_.columns.size() > limits::kCells) PassLimit(limits::kCells, "rows times metrics");
  if (run_.rows.name_bytes() > limits::kNameBytes) PassLimit(limits::kNameBytes, "bytes of names");
  return !full();
}

RowId RunBuilder::Row(const Identity& identity) {
  if (last_row_ != kNoRow && run_.rows[last_row_] == identity) return last_row_;
  if (!HasRoomForRow()) return 0;
  return last_row_ = run_.rows.FindOrAdd(identity);
}

ColumnId RunBuilder::AddColumn(const Metric& metric) {
  if (run_.columns.size() >= limits::kMetrics) PassLimit(limits::kMetrics, "metrics");
  if (!run_.columns.empty() && !HasRoomForRow()) return 0;
  const std::string traits = {'\0', static_cast<char>(metric.better),
                              static_cast<char>(metric.kind), static_cast<char>(metric.noisy)};
  const ColumnId column = column_keys_.Intern(Cat(metric.name, traits, metric.unit));
  if (column == run_.columns.size()) {
    run_.columns.push_back({.metric = metric});
    pending_.emplace_back();
  }
  run_.columns[column].metric.direction_assumed |= metric.direction_assumed;
  return column;
}

void RunBuilder::Add(RowId row, ColumnId column, double sample) {
  if (++sample_count_ > limits::kSamples) return PassLimit(limits::kSamples, "samples");
  Pending& pending = pending_[column];
  if (pending.stretches.empty() || pending.stretches.back().row != row) {
    pending.stretches.push_back({row, 0});
  }
  ++pending.stretches.back().size;
  // Pages that are never written cost nothing, while each doubling copies to fresh ones.
  constexpr size_t kLongColumn = size_t{1} << 13;
  constexpr ColumnId kMostReserved = 16;
  if (pending.samples.size() == kLongColumn && column < kMostReserved) {
    pending.samples.reserve(32 * kLongColumn);
  }
  pending.samples.push_back(sample);
}

void RunBuilder::SetOutOfOrder(RowId row, std::vector<double>& values, double value) {
  if (full()) return;
  if (row >= values.size()) values.resize(row + 1, kAbsent);
  values[row] = value;
}

void RunBuilder::AddFlaw(RowId row, ColumnId column, std::string place, std::string cause) {
  if (run_.flaws.size() >= limits::kFlaws) return PassLimit(limits::kFlaws, "unreadable values");
  run_.flaws.push_back({row, column, std::move(place), std::move(cause)});
}

void RunBuilder::Warn(std::string warning) {
  constexpr size_t kMostWarnings = 20;
  if (run_.warnings.size() < kMostWarnings) {
    run_.warnings.push_back(std::move(warning));
  } else if (run_.warnings.size() == kMostWarnings) {
    run_.warnings.push_back(Cat(run_.path, ": further warnings are left out"));
  }
}

void RunBuilder::Reserve(size_t rows, size_t name_bytes) {
  rows = std::min({rows, limits::kRows, limits::kCells / (run_.columns.size() + 1)});
  run_.rows.Reserve(rows, std::min(name_bytes, limits::kNameBytes));
  for (Column& column : run_.columns) ReserveLarge(column.values, rows);
}

void RunBuilder::GatherSamples(Pending pending, Column& column) {
  constexpr auto kRow = &Pending::Stretch::row;
  const size_t rows = size_t{std::ranges::max(pending.stretches, {}, kRow).row} + 1;
  std::vector<uint32_t> starts(rows + 1);
  for (const auto [row, size] : pending.stretches) starts[row + 1] += size;
  const bool repeated = std::ranges::max(starts) > 1;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<double> samples = std::move(pending.samples);
  if (!std::ranges::is_sorted(pending.stretches, {}, kRow)) {
    const std::vector<double> scattered = samples;
    std::vector<uint32_t> ends = starts;
    const double* from = scattered.data();
    for (const auto [row, size] : pending.stretches) {
      std::copy_n(from, size, &samples[ends[row]]);
      from += size;
      ends[row] += size;
    }
  }

  column.values.resize(rows);
  for (size_t row = 0; row < rows; ++row) {
    column.values[row] =
        SortAndTakeMedian(std::span(samples).subspan(starts[row], starts[row + 1] - starts[row]));
  }
  if (repeated) {
    column.samples = std::move(samples);
    column.sample_starts = std::move(starts);
  }
}

void RunBuilder::NumberNamesakes() {
  // A numbered variant can meet one that the file already had, hence the loop.
  std::vector<std::pair<RowId, RowId>> repeats = run_.rows.Index();
  if (!repeats.empty()) {
    Warn(Cat(run_.path, ": ", Counted(repeats.size(), "row repeats", "rows repeat"),
             " a name, such as ", Quoted(run_.rows.name(repeats[0].first)),
             "; namesakes are numbered #2, #3… and paired by their values"));
  }
  for (; !repeats.empty(); repeats = run_.rows.Reindex()) {
    std::ranges::sort(repeats);
    for (size_t i = 0; i < repeats.size();) {
      std::vector<RowId> rows = {repeats[i].first};
      for (; i < repeats.size() && repeats[i].first == rows[0]; ++i)
        rows.push_back(repeats[i].second);
      const std::string variant(run_.rows.variant(rows[0]));
      std::ranges::stable_sort(rows,
                               [&](RowId a, RowId b) { return HasSmallerValues(run_, a, b); });
      for (size_t n = 1; n < rows.size(); ++n)
        run_.rows.SetVariant(rows[n], WithOrdinal(variant, n + 1));
    }
  }
}

void RunBuilder::DropEmptyColumns() {
  std::vector<ColumnId> moved_to(run_.columns.size(), Flaw::kWholeRow);
  std::vector<Column> kept;
  for (size_t i = 0; i < run_.columns.size(); ++i) {
    const Column& column = run_.columns[i];
    if (!column.metric.policy().missing_is_zero && std::ranges::all_of(column.values, IsAbsent))
      continue;
    moved_to[i] = static_cast<ColumnId>(kept.size());
    kept.push_back(std::move(run_.columns[i]));
  }
  run_.columns = std::move(kept);
  for (Flaw& flaw : run_.flaws) {
    if (flaw.column != Flaw::kWholeRow) flaw.column = moved_to[flaw.column];
  }
}

absl::StatusOr<Run> RunBuilder::Finish() && {
  if (full()) {
    return Error("%s: more than %s, which is the limit; split the file", run_.path, passed_limit_);
  }
  for (size_t i = 0; i < pending_.size(); ++i) {
    if (!pending_[i].samples.empty())
      GatherSamples(std::exchange(pending_[i], {}), run_.columns[i]);
  }
  NumberNamesakes();
  DropEmptyColumns();
  run_.SortForLookUp();
  return std::move(run_);
}

}  // namespace noworse
