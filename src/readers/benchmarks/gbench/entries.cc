#include "readers/benchmarks/gbench/entries.h"

#include <algorithm>

#include "base/limits.h"
#include "io/numbers.h"

namespace noworse::gbench {

Role RoleOfAggregate(std::string_view aggregate_name) {
  if (aggregate_name == "median") return Role::kMedian;
  return aggregate_name == "mean" ? Role::kMean : Role::kOtherAggregate;
}

void Entries::Reserve(size_t entries) {
  constexpr size_t kUsualNameBytes = 32;
  names_.Reserve(entries, entries * kUsualNameBytes);
  entries_.reserve(entries);
  cells_.reserve(2 * entries);
}

void Entries::Start(std::string_view name, Role role, double iterations, size_t line) {
  names_.Append(name);
  entries_.push_back(
      {iterations, static_cast<uint32_t>(cells_.size()), static_cast<uint32_t>(line), 0, role});
}

bool Entries::MayAggregateLast(std::string_view name, double iterations) const {
  if (name.ends_with("_cv")) return true;
  return !entries_.empty() && entries_.back().iterations == iterations && Contains(name, "_") &&
         names_[entries_.size() - 1] != name;
}

void Entries::Fail(std::string place, std::string cause) {
  cells_.push_back({0, Flaw::kWholeRow, Remember(std::move(place))});
  Remember(std::move(cause));
}

uint32_t Entries::Remember(std::string note) {
  notes_.push_back(std::move(note));
  return static_cast<uint32_t>(notes_.size() - 1);
}

Slot Entries::Counter(std::string_view name) {
  const uint32_t id = counter_names_.Intern(name);
  if (id == counters_.size()) counters_.push_back(Counter(MeasureForCounter(name)));
  return counters_[id];
}

Slot Entries::Counter(Measure measure) {
  std::string& name = measure.metric.name;
  if (name == kTime || name == kCpuTime) name = Cat("counter_", name);
  return results_.SlotFor(measure);
}

void Entries::AddCache(std::string_view level, double bytes) {
  constexpr size_t kMostCaches = 16;
  std::string cache = Cat(level, " ", FormatValue(bytes, kBytes));
  if (caches_.size() < kMostCaches && std::ranges::count(caches_, cache) == 0) {
    caches_.push_back(std::move(cache));
  }
}

void Entries::ReadContextLine(std::string_view line) {
  // "  L2 Unified 1280 KiB (x2)"
  const std::string_view level = ConsumeWord(line);
  if (level.size() != 2 || level[0] != 'L' || !IsDigit(level[1])) return;
  const std::string_view type = ConsumeWord(line);
  if (type != "Data" && type != "Instruction" && type != "Unified") return;
  line = TrimLeft(line);
  const std::optional<double> kibibytes = ConsumeNumber(line);
  if (kibibytes && TrimLeft(line).starts_with('K')) AddCache(level, *kibibytes * 1024);
}

bool Entries::full() const {
  return std::max(entries_.size(), cells_.size()) > limits::kSamples ||
         notes_.size() > limits::kFlaws || names_.bytes() > limits::kNameBytes ||
         counters_.size() > limits::kMetrics;
}

bool Entries::IsUnmarked(size_t entry, std::string_view stem, std::string_view suffix) const {
  if (entry >= entries_.size() || entries_[entry].role != Role::kUnmarked) return false;
  std::string_view name = names_[entry];
  return ConsumeSuffix(name, suffix) && name == stem;
}

// A benchmark may be called "x_mean" itself. An aggregate has "x_stddev" close behind it, and the
// same count in place of iterations.
bool Entries::StartsAggregates(size_t entry) const {
  std::string_view stem = names_[entry];
  if (entries_[entry].role != Role::kUnmarked || !ConsumeSuffix(stem, "_mean")) return false;
  const size_t spread = entry + (IsUnmarked(entry + 1, stem, "_median") ? 2 : 1);
  if (!IsUnmarked(spread, stem, "_stddev")) return false;
  // In old versions a spread has 0 iterations.
  const double count = entries_[spread].iterations;
  return count == entries_[entry].iterations || count == 0;
}

bool Entries::ContinuesAggregates(size_t entry, std::string_view stem) const {
  if (entry == entries_.size() || entries_[entry].role != Role::kUnmarked) return false;
  std::string_view suffix = names_[entry];
  if (!ConsumePrefix(suffix, stem) || !suffix.starts_with('_')) return false;
  if (suffix == "_median" || suffix == "_stddev") return true;
  const bool is_repeated = IsUnmarked(entry + 1, names_[entry], "");
  return entries_[entry].iterations == entries_[entry - 1].iterations && !is_repeated &&
         !StartsAggregates(entry);
}

absl::Status Entries::MarkAggregates() {
  for (size_t entry = 0; entry < entries_.size();) {
    if (!StartsAggregates(entry)) {
      ++entry;
      continue;
    }
    std::string_view stem = names_[entry];
    ConsumeSuffix(stem, "_mean");
    do {
      const std::string_view suffix = names_[entry].substr(stem.size());
      entries_[entry].role = RoleOfAggregate(suffix.substr(1));
      entries_[entry].suffix_bytes = static_cast<uint32_t>(suffix.size());
    } while (ContinuesAggregates(++entry, stem));
  }
  RETURN_IF_ERROR(CheckLastAggregates());
  for (Entry& entry : entries_) {
    if (entry.role == Role::kUnmarked) entry.role = Role::kRepetition;
  }
  return absl::OkStatus();
}

// In a file that is cut off before "x_stddev", "x_mean" would be read as a benchmark of its own.
absl::Status Entries::CheckLastAggregates() const {
  if (entries_.size() < 2) return absl::OkStatus();
  const size_t last = entries_.size() - 1;
  const Entry& before = entries_[last - 1];
  std::string_view stem = names_[last - 1];
  const bool lone_mean = IsUnmarked(last, stem, "_mean") && last >= 2 && names_[last - 2] == stem;
  const bool mean_and_median = ConsumeSuffix(stem, "_mean") && IsUnmarked(last, stem, "_median") &&
                               before.iterations == entries_[last].iterations;
  if (!lone_mean && !mean_and_median) return absl::OkStatus();
  return CutOff(LinePlace{path_, entries_[last].line}, Cat("after ", Quoted(names_[last])));
}

void Entries::Store(size_t entry, RowId row) {
  const size_t end = entry + 1 < entries_.size() ? entries_[entry + 1].first_cell : cells_.size();
  for (size_t i = entries_[entry].first_cell; i < end; ++i) {
    const Cell& cell = cells_[i];
    if (cell.note == kNoId) {
      results_.builder().Add(row, cell.column, cell.value);
    } else if (cell.column == Flaw::kWholeRow) {
      results_.Fail(row, std::move(notes_[cell.note]), std::move(notes_[cell.note + 1]));
    } else {
      results_.AddInvalid(row, cell.column, cell.value, std::move(notes_[cell.note]));
    }
  }
}

absl::StatusOr<Run> Entries::Finish() && {
  if (full()) return Error("%s: more results than the limits allow; split the file", path_);
  RETURN_IF_ERROR(MarkAggregates());
  std::vector<RowId> rows(entries_.size());
  std::vector<Role> best_roles;
  for (size_t entry = 0; entry < entries_.size(); ++entry) {
    const std::string_view name = names_[entry];
    const RowId row = results_.Row({name.substr(0, name.size() - entries_[entry].suffix_bytes)});
    if (row >= best_roles.size()) best_roles.resize(row + 1, Role::kOtherAggregate);
    best_roles[row] = std::min(best_roles[row], entries_[entry].role);
    rows[entry] = row;
  }
  for (size_t entry = 0; entry < entries_.size(); ++entry) {
    const Role role = entries_[entry].role;
    if (role != Role::kOtherAggregate && role == best_roles[rows[entry]]) Store(entry, rows[entry]);
  }
  for (RowId row = 0; row < best_roles.size(); ++row) {
    if (best_roles[row] != Role::kOtherAggregate) continue;
    results_.Fail(row, std::string(path_), "has no repetition, median or mean");
  }
  if (cpu_model_.empty() && !caches_.empty()) cpu_model_ = Cat("caches ", Join(caches_, ", "));
  results_.builder().SetCpuModel(cpu_model_);
  return std::move(results_).Finish();
}

}  // namespace noworse::gbench
