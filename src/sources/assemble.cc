#include "sources/assemble.h"

#include <algorithm>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "base/text.h"
#include "model/combine.h"

namespace noworse {
namespace {

// The files of one run, and which of them has each row.
class Shards {
 public:
  struct Overlap {
    bool measured = false;  // A benchmark or a profile is in both.
    size_t code_rows = 0;
    const Run* file = nullptr;  // With the first of those rows.
    RowId row = kNoRow;
  };

  void Add(Run& file) {
    files_.push_back(&file);
    for (const Profile& profile : file.profiles) groups_.insert(profile.group);
  }

  Overlap OverlapWith(const Run& file) {
    Overlap overlap;
    for (const Profile& profile : file.profiles)
      overlap.measured |= groups_.contains(profile.group);
    if (!overlap.measured) IndexFiles();
    for (RowId row = 0; row < file.rows.size() && !overlap.measured; ++row) {
      const RowId known = rows_.Find(file.rows[row]);
      if (known == kNoRow) continue;
      for (uint32_t owner = last_owner_[known]; owner != kNoId; owner = owners_[owner].previous) {
        Compare(file, row, owners_[owner], overlap);
      }
    }
    return overlap;
  }

  absl::StatusOr<RunPtr> Finish() const {
    if (files_.size() == 1) return std::make_shared<const Run>(std::move(*files_[0]));
    std::vector<RunPart> parts;
    parts.reserve(files_.size());
    for (const Run* file : files_) parts.push_back({.run = file});
    ASSIGN_OR_RETURN(Run run, Combine(parts));
    return std::make_shared<const Run>(std::move(run));
  }

 private:
  struct Owner {
    const Run* file;
    RowId row;
    uint32_t previous;  // Another file with the same row.
  };

  void IndexFiles() {
    for (; indexed_ < files_.size(); ++indexed_) {
      const Run& file = *files_[indexed_];
      for (RowId row = 0; row < file.rows.size(); ++row) {
        const RowId known = rows_.FindOrAdd(file.rows[row]);
        last_owner_.resize(rows_.size(), kNoId);
        owners_.push_back({&file, row, std::exchange(last_owner_[known], owners_.size())});
      }
    }
  }

  static void Compare(const Run& file, RowId row, const Owner& owner, Overlap& overlap) {
    const auto shared = std::ranges::find_if(file.columns, [&](const Column& column) {
      return column.Has(row) && owner.file->FindColumn(column.metric.name, owner.row) != nullptr;
    });
    if (shared == file.columns.end()) return;
    if (shared->metric.policy().repeats || shared->metric.noisy) {
      overlap.measured = true;
    } else if (overlap.code_rows++ == 0) {
      overlap.file = owner.file;
      overlap.row = row;
    }
  }

  std::vector<Run*> files_;
  std::set<std::string_view> groups_;  // Of their profiles.
  size_t indexed_ = 0;
  Rows rows_;
  std::vector<uint32_t> last_owner_;  // By row.
  std::vector<Owner> owners_;
};

// Files with the same series have the same hash.
size_t HashOfSeries(const Run& file) {
  size_t hash = 0;
  for (const Profile& profile : file.profiles) hash = absl::HashOf(hash, profile.group);
  if (!file.profiles.empty()) return hash;
  for (const Column& column : file.columns) {
    const size_t metric = absl::HashOf(column.metric.name, column.metric.kind, column.metric.noisy);
    for (RowId row = 0; row < file.rows.size(); ++row) {
      const auto [name, group, variant] = file.rows[row];
      if (column.Has(row)) hash += absl::HashOf(metric, name, group, variant);
    }
  }
  return hash;
}

// Looks from the run at `first` on, and moves that past the runs that have no room.
absl::StatusOr<Shards*> FindRoom(std::vector<Shards>& runs, size_t& first, const Run& file,
                                 RepeatedTables repeated) {
  for (; first < runs.size(); ++first) {
    Shards& run = runs[first];
    const Shards::Overlap overlap = run.OverlapWith(file);
    if (overlap.measured) continue;
    if (overlap.code_rows == 0) return &run;
    if (repeated == RepeatedTables::kAreRuns && 2 * overlap.code_rows > file.rows.size()) continue;
    return Error(
        "%s: %s is in %s too; to keep the files apart, give the source `group_by: file` (or `diff` "
        "--group-by file)",
        file.path, Quoted(Describe(file.rows[overlap.row])), overlap.file->path);
  }
  return &runs.emplace_back();
}

}  // namespace

absl::StatusOr<std::vector<RunPtr>> AssembleRuns(std::vector<Run> files, RepeatedTables repeated) {
  std::vector<Shards> shards;
  // A run that has no room for a file has none for a later one with the same series.
  absl::flat_hash_map<size_t, size_t> first_with_room;
  for (Run& file : files) {
    size_t& first = first_with_room[shards.empty() ? 0 : HashOfSeries(file)];
    ASSIGN_OR_RETURN(Shards * room, FindRoom(shards, first, file, repeated));
    room->Add(file);
  }
  std::vector<RunPtr> runs;
  for (const Shards& each : shards) {
    ASSIGN_OR_RETURN(runs.emplace_back(), each.Finish());
  }
  return runs;
}

void GroupByFile(Run& run, std::string_view group) {
  run.rows.NestIn(group);
  for (Profile& profile : run.profiles)
    profile.group = profile.group.empty() ? std::string(group) : Cat(group, "/", profile.group);
}

}  // namespace noworse
