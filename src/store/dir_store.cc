#include "store/dir_store.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "io/files.h"
#include "io/numbers.h"
#include "store/format/format.h"

namespace noworse {
namespace {

// The number that a recorded file's name starts with; unset for any other file.
std::optional<uint64_t> RecordNumber(const std::string& path) {
  const std::string name = FileNameOf(path);
  return name.ends_with(".txt") ? ParseUnsigned(name.substr(0, name.find('-'))) : std::nullopt;
}

std::string CommitInName(const std::string& path) {
  const std::string name = FileNameOf(path);
  for (const std::string_view part : Split(name, '-')) {
    if (IsObjectId(part)) return std::string(part);
  }
  return "";
}

}  // namespace

DirStore::DirStore(const std::string& folder, const StoreKey& key) {
  const std::string stem =
      JoinPath(JoinPath(folder, AsFileName(key.testbed)), AsFileName(key.source));
  accepted_path_ = Cat(stem, ".txt");
  history_folder_ = Cat(stem, ".history");
}

absl::StatusOr<DirStore> DirStore::At(const Git& git, const std::string& commit) const {
  const std::optional<std::string> accepted = git.PathInRepository(accepted_path_);
  if (!accepted) {
    return absl::OutOfRangeError(Cat(
        accepted_path_, " is outside the repository, so no commit has it; move `baselines.dir`"));
  }
  DirStore store = *this;
  store.accepted_path_ = *accepted;
  store.history_folder_ = *git.PathInRepository(history_folder_);
  store.git_ = &git;
  store.commit_ = commit;
  return store;
}

std::string DirStore::Describe(const std::string& path) const {
  return git_ == nullptr ? path : Cat(ShortId(commit_), ":", path);
}

absl::StatusOr<DirStore::Listing> DirStore::List() const {
  std::vector<Git::File> files;
  if (git_ != nullptr) {
    ASSIGN_OR_RETURN(files, git_->ListFiles(commit_, {accepted_path_, history_folder_}));
  } else if (IsFolder(history_folder_)) {
    ASSIGN_OR_RETURN(const std::vector<std::string> paths, ListFiles(history_folder_));
    for (const std::string& path : paths) files.push_back({.path = path});
  }
  if (git_ == nullptr && PathExists(accepted_path_)) files.push_back({.path = accepted_path_});

  Listing listing;
  for (const Git::File& file : files) {
    if (file.path == accepted_path_) {
      listing.accepted = {.path = file.path, .blob = file.blob};
    } else if (RecordNumber(file.path)) {
      listing.recorded.push_back({CommitInName(file.path), file.path, file.blob});
    }
  }
  // Git lists by bytes and the folder by numbers, and both must give one order.
  std::ranges::sort(listing.recorded, [](const StoredRecord& a, const StoredRecord& b) {
    const size_t a_digits = a.path.find('-', a.path.rfind('/'));
    const size_t b_digits = b.path.find('-', b.path.rfind('/'));
    return a_digits != b_digits ? a_digits < b_digits : a.path < b.path;
  });
  return listing;
}

absl::StatusOr<std::vector<StoredRecord>> DirStore::ListRecorded() const {
  ASSIGN_OR_RETURN(Listing listing, List());
  return std::move(listing.recorded);
}

// Gives `take` the files' records until it returns false.
absl::Status DirStore::Read(const std::vector<StoredRecord>& files, bool accepted,
                            const std::function<bool(Record)>& take) const {
  const auto parse = [&](size_t index, ByteSourcePtr bytes) -> absl::StatusOr<bool> {
    const StoredRecord& file = files[index];
    ASSIGN_OR_RETURN(Record record, ReadStored(Describe(file.path), std::move(bytes),
                                               accepted ? "run `noworse accept` to replace it"
                                                        : "delete the file"));
    record.commit = accepted ? commit_ : file.commit;
    record.label = accepted ? FileNameOf(file.path)
                            : absl::StrFormat("record %d", RecordNumber(file.path).value_or(0));
    record.starts_level = accepted;
    return take(std::move(record));
  };
  if (git_ != nullptr) {
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const StoredRecord& file : files) names.push_back(Cat(commit_, ":", file.path));
    return git_->ReadBlobs(names, parse);
  }
  for (size_t i = 0; i < files.size(); ++i) {
    absl::StatusOr<ByteSourcePtr> bytes = OpenBytes(files[i].path);
    if (!bytes.ok()) return Error("%s: %s", files[i].path, Message(bytes.status()));
    ASSIGN_OR_RETURN(const bool more, parse(i, *std::move(bytes)));
    if (!more) break;
  }
  return absl::OkStatus();
}

absl::StatusOr<Baseline> DirStore::LoadFrom(const Listing& listing, int most_records) const {
  RecordWindow window(most_records);
  std::vector<RunPtr> accepted;
  if (listing.accepted) {
    RETURN_IF_ERROR(Read({*listing.accepted}, true, [&](Record record) {
      accepted = record.runs;
      window.AddOlder(std::move(record));
      return true;
    }));
  }
  if (!window.full()) {
    const std::vector<StoredRecord> newest_first(listing.recorded.rbegin(),
                                                 listing.recorded.rend());
    RETURN_IF_ERROR(Read(newest_first, false, [&](Record record) {
      DropRunsIn(accepted, record.runs);
      if (!record.runs.empty()) window.AddOlder(std::move(record));
      return !window.full();
    }));
  }
  const bool recorded_only = !listing.accepted && !listing.recorded.empty();
  return Baseline{.records = std::move(window).OldestFirst(),
                  .origin = recorded_only ? Cat("the newest record in ", Describe(history_folder_))
                                          : Describe(accepted_path_)};
}

absl::StatusOr<Baseline> DirStore::Load(int most_records) const {
  ASSIGN_OR_RETURN(const Listing listing, List());
  return LoadFrom(listing, most_records);
}

absl::StatusOr<Baseline> DirStore::LoadRecorded(int most_records) const {
  ASSIGN_OR_RETURN(Listing listing, List());
  if (!listing.recorded.empty()) listing.accepted.reset();
  return LoadFrom(listing, most_records);
}

absl::StatusOr<std::string> DirStore::ContentsId(const Git& git, size_t most_files) const {
  ASSIGN_OR_RETURN(Listing listing, List());
  std::vector<StoredRecord>& files = listing.recorded;
  if (listing.accepted) files.push_back(*listing.accepted);
  std::vector<std::string> names;
  for (const StoredRecord& file : std::span(files).last(std::min(files.size(), most_files))) {
    names.push_back(git_ != nullptr ? file.blob
                                    : git.PathInRepository(file.path).value_or(file.path));
  }
  if (git_ != nullptr || names.empty()) return Join(names, "\n");
  return git.Run({"hash-object", "--stdin-paths"}, Cat(Join(names, "\n"), "\n"));
}

absl::StatusOr<std::string> DirStore::Accept(const std::vector<RunPtr>& runs, int jobs) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> pieces, WriteRecord({.runs = runs}, jobs));
  RETURN_IF_ERROR(WriteFileAtomically(accepted_path_, pieces));
  return accepted_path_;
}

// The name ends in a hash, so that two jobs or two branches that take one number lose nothing.
absl::StatusOr<std::string> DirStore::WriteRecorded(std::string_view number, const Record& record,
                                                    int jobs) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> pieces, WriteRecord({.runs = record.runs}, jobs));
  size_t hash = 0;
  for (const std::string& piece : pieces) hash = hash * 31 + std::hash<std::string>()(piece);
  const std::string commit = IsObjectId(record.commit) ? Cat(record.commit, "-") : "";
  std::string path = JoinPath(history_folder_, absl::StrFormat("%s-%s%08x.txt", number, commit,
                                                               static_cast<uint32_t>(hash)));
  RETURN_IF_ERROR(WriteFileAtomically(path, pieces));
  return path;
}

absl::StatusOr<std::string> DirStore::Add(const Record& record, int jobs) const {
  ASSIGN_OR_RETURN(const std::vector<StoredRecord> recorded, ListRecorded());
  const uint64_t last = recorded.empty() ? 0 : *RecordNumber(recorded.back().path);
  return WriteRecorded(absl::StrFormat("%06d", last + 1), record, jobs);
}

absl::StatusOr<size_t> DirStore::Import(const std::vector<Record>& records, int jobs) const {
  ASSIGN_OR_RETURN(const std::vector<StoredRecord> recorded, ListRecorded());
  std::set<std::string> known;
  size_t imported = 0;
  for (const StoredRecord& file : recorded) {
    known.insert(file.commit);
    if (RecordNumber(file.path) == 0) ++imported;
  }
  size_t written = 0;
  for (const Record& record : records) {
    if (known.contains(record.commit)) continue;
    const std::string number = absl::StrFormat("000000-%06d", imported + ++written);
    RETURN_IF_ERROR(WriteRecorded(number, record, jobs).status());
  }
  return written;
}

}  // namespace noworse
