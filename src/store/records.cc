#include "store/records.h"

#include <algorithm>
#include <bit>

#include "base/limits.h"
#include "base/text.h"
#include "io/input.h"
#include "store/format/format.h"

namespace noworse {
namespace {

bool SameBits(const std::vector<double>& a, const std::vector<double>& b) {
  const auto bits = [](double value) { return std::bit_cast<uint64_t>(value); };
  return std::ranges::equal(a, b, {}, bits, bits);
}

bool SameColumn(const Column& a, const Column& b) {
  return a.metric == b.metric && SameBits(a.values, b.values) && SameBits(a.samples, b.samples);
}

bool SameProfile(const Profile& a, const Profile& b) {
  return a.event == b.event && a.samples == b.samples && a.tree.symbol == b.tree.symbol &&
         SameBits(a.tree.weight, b.tree.weight);
}

// Stored runs are in one order, so they compare by position.
bool SameRun(const Run& a, const Run& b) {
  if (a.cpu_model != b.cpu_model || a.occurrences != b.occurrences ||
      a.rows.size() != b.rows.size() || !std::ranges::equal(a.columns, b.columns, SameColumn) ||
      !std::ranges::equal(a.profiles, b.profiles, SameProfile)) {
    return false;
  }
  for (RowId row = 0; row < a.rows.size(); ++row) {
    if (a.rows[row] != b.rows[row]) return false;
  }
  return true;
}

size_t RoughBytes(const Run& run) {
  constexpr size_t kBytesPerRow = 24;
  constexpr size_t kBytesPerNode = 16;
  size_t bytes = run.rows.name_bytes() + run.rows.size() * kBytesPerRow;
  for (const Column& column : run.columns) {
    bytes += (column.values.size() + column.samples.size()) * sizeof(double);
  }
  for (const Profile& profile : run.profiles) {
    bytes += (profile.tree.size() + profile.callees.size()) * kBytesPerNode;
  }
  return bytes;
}

}  // namespace

std::string AsFileName(std::string_view text) {
  std::string name;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool inner = i > 0 && i + 1 < text.size();
    if (IsLetter(c) || IsDigit(c) || c == '_' || (c == '-' && i > 0) || (c == '.' && inner)) {
      name += c;
    } else {
      absl::StrAppendFormat(&name, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return name;
}

absl::StatusOr<Record> ReadStored(std::string path, ByteSourcePtr bytes, std::string_view remedy) {
  ASSIGN_OR_RETURN(Input input, Input::FromSource(std::move(path), std::move(bytes)));
  absl::StatusOr<Record> record = ReadRecord(input);
  if (!absl::IsDataLoss(record.status())) return record;
  return absl::DataLossError(Cat(Message(record.status()), "; ", remedy));
}

void DropRunsIn(const std::vector<RunPtr>& others, std::vector<RunPtr>& runs) {
  std::erase_if(runs, [&](const RunPtr& run) {
    return std::ranges::any_of(others, [&](const RunPtr& other) { return SameRun(*run, *other); });
  });
}

std::vector<StoredRecord> Expendable(std::vector<StoredRecord> newest_first, int keep,
                                     const TagsByCommit& tags) {
  newest_first.erase(newest_first.begin(),
                     newest_first.begin() + std::min<size_t>(keep, newest_first.size()));
  std::erase_if(newest_first, [&](const StoredRecord& old) { return tags.contains(old.commit); });
  return newest_first;
}

void RecordWindow::AddOlder(Record record) {
  for (const RunPtr& run : record.runs) bytes_ += RoughBytes(*run);
  records_.push_back(std::move(record));
  --room_;
}

bool RecordWindow::full() const {
  constexpr size_t kMostBytes = 512 * limits::kMiB;
  return !records_.empty() && (room_ <= 0 || bytes_ > kMostBytes);
}

absl::Status RecordWindow::PassOver(const absl::Status& unread) {
  if (records_.empty() || !(absl::IsDataLoss(unread) || absl::IsUnimplemented(unread)))
    return unread;
  warnings_.push_back(Cat("left out of the history: ", Message(unread)));
  return absl::OkStatus();
}

Baseline RecordWindow::Finish() && {
  std::ranges::reverse(records_);
  return {.records = std::move(records_), .warnings = std::move(warnings_)};
}

}  // namespace noworse
