#include "store/record_branch.h"

#include <algorithm>
#include <chrono>
#include <random>
#include <thread>

#include "base/text.h"
#include "store/format/format.h"

namespace noworse {

// The files of one commit, as commands for `git fast-import`, which needs no index.
class RecordBranch::Changes {
 public:
  absl::Status Put(std::string_view path, const Record& record, int jobs) {
    ASSIGN_OR_RETURN(const std::vector<std::string> pieces, WriteRecord(record, jobs));
    size_t size = 0;
    for (const std::string& piece : pieces) size += piece.size();
    absl::StrAppendFormat(&text_, "M 100644 inline %s\ndata %d\n", path, size);
    text_.reserve(text_.size() + size + kRoomForFraming);
    for (const std::string& piece : pieces) text_ += piece;
    return absl::OkStatus();
  }
  void Link(std::string_view path, std::string_view blob) {
    text_ += Cat("M 100644 ", blob, " ", path, "\n");
  }
  void Delete(std::string_view path) { text_ += Cat("D ", path, "\n"); }

  bool empty() const { return text_.empty(); }
  std::string Between(std::string_view head, std::string_view tail) && {
    return std::move(text_.insert(0, head).append(tail));
  }

 private:
  static constexpr size_t kRoomForFraming = 4096;
  std::string text_;
};

namespace {

// The record as a store would give it back, which is how runs can be compared.
absl::StatusOr<Record> AsStored(const Record& record, int jobs) {
  ASSIGN_OR_RETURN(const std::vector<std::string> pieces, WriteRecord(record, jobs));
  return ReadStored("the new record", BytesFrom(Join(pieces, "")), "report this as a bug");
}

// A run that is there already is not added again, so repeating a step is harmless.
Record WithRunsOf(Record later, Record earlier) {
  DropRunsIn(earlier.runs, later.runs);
  earlier.runs.insert(earlier.runs.end(), later.runs.begin(), later.runs.end());
  return earlier;
}

std::string_view BlobAt(const std::map<std::string, std::string>& files, const std::string& path) {
  const auto found = files.find(path);
  return found == files.end() ? std::string_view() : found->second;
}

// Jobs that collided wait for different times, so that they do not collide again.
void WaitBeforeAttempt(int attempt) {
  constexpr int kFirstMilliseconds = 100;
  constexpr int kMostDoublings = 5;
  std::random_device random;
  std::uniform_int_distribution<int> wait(0,
                                          kFirstMilliseconds << std::min(attempt, kMostDoublings));
  std::this_thread::sleep_for(std::chrono::milliseconds(wait(random)));
}

}  // namespace

absl::Status RecordBranch::FetchOnce() {
  const std::lock_guard guard(fetch_mutex_);
  if (!fetched_) {
    const Git::Lock lock(clone_.git());
    fetched_ = clone_.FetchBranch(name_, lock).status();
  }
  return *fetched_;
}

// The commits that hold all records, the local branch last: none, one or two.
std::vector<std::string> RecordBranch::Tips() const {
  const Git& git = clone_.git();
  std::vector<std::string> tips = {
      clone_.has_remote() ? git.FindCommit(clone_.TrackingRef(name_)) : "",
      git.FindCommit(LocalRef())};
  std::erase(tips, "");
  if (tips.size() == 2) {
    const std::string base = git.FindMergeBase(tips[0], tips[1]);
    if (base == tips[0]) return {tips[1]};
    if (base == tips[1]) return {tips[0]};
  }
  return tips;
}

absl::StatusOr<RecordsByCommit> RecordBranch::List(const std::string& folder) {
  const absl::Status fetched = FetchOnce();
  const std::vector<std::string> tips = Tips();
  if (!fetched.ok() && tips.empty()) {
    return Error("cannot fetch the branch of baselines (%s); run `git fetch %s %s:%s`",
                 Message(fetched), remote(), name_, clone_.TrackingRef(name_));
  }
  RecordsByCommit records;
  for (const std::string& tip : tips) {
    ASSIGN_OR_RETURN(std::vector<Git::File> files, clone_.git().ListFiles(tip, {folder}));
    for (Git::File& file : files) {
      std::string_view name = std::string_view(file.path).substr(file.path.rfind('/') + 1);
      if (!ConsumeSuffix(name, ".txt") || !IsObjectId(name)) continue;
      const std::string commit(name);
      records[commit] = {commit, std::move(file.path), std::move(file.blob)};
    }
  }
  return records;
}

absl::StatusOr<Baseline> RecordBranch::Read(const std::vector<StoredRecord>& newest_first) const {
  std::vector<std::string> blobs(newest_first.size());
  std::ranges::transform(newest_first, blobs.begin(), &StoredRecord::blob);
  RETURN_IF_ERROR(clone_.FetchBlobs(blobs));
  RecordWindow window(static_cast<int>(blobs.size()));
  const auto add = [&](size_t index, ByteSourcePtr bytes) -> absl::StatusOr<bool> {
    absl::StatusOr<Record> record =
        ReadStored(Cat(name_, ":", newest_first[index].path), std::move(bytes),
                   "run `noworse accept` at that commit to replace it");
    if (!record.ok()) {
      RETURN_IF_ERROR(window.PassOver(record.status()));
      return true;
    }
    record->commit = newest_first[index].commit;
    window.AddOlder(*std::move(record));
    return !window.full();
  };
  RETURN_IF_ERROR(clone_.git().ReadBlobs(blobs, add));
  return std::move(window).Finish();
}

absl::StatusOr<Record> RecordBranch::ReadBlob(const std::string& path,
                                              const std::string& blob) const {
  ASSIGN_OR_RETURN(Baseline read, Read({{.path = path, .blob = blob}}));
  return std::move(read.records[0]);
}

// The commit to build on; nothing for a new branch. Refuses a branch that is in use for code.
absl::StatusOr<std::string> RecordBranch::TipForWriting() const {
  const Git& git = clone_.git();
  const std::vector<std::string> tips = Tips();
  if (tips.empty()) return "";
  ASSIGN_OR_RETURN(const std::string worktree,
                   git.Run({"for-each-ref", "--format=%(worktreepath)", LocalRef()}));
  if (!Trim(worktree).empty()) {
    return Error("the branch %s is checked out in %s; give `baselines.branch` a branch of its own",
                 name_, worktree);
  }
  for (const std::string& tip : tips) {
    if (git.FindMergeBase(tip, "HEAD").empty()) continue;
    return Error("the branch %s holds code; give `baselines.branch` a branch of its own", name_);
  }
  return tips.back();
}

absl::Status RecordBranch::Commit(const std::string& parent, Changes changes,
                                  std::string_view message) const {
  std::string head =
      absl::StrFormat("commit %s\ncommitter noworse <noworse@localhost> now\ndata %d\n%s\n",
                      LocalRef(), message.size(), message);
  if (!parent.empty()) head += Cat("from ", parent, "\n");
  // With --done, a stream that a kill cuts short changes nothing. Only the local ref is forced, to
  // a commit that has all its records.
  return clone_.git()
      .Run({"fast-import", "--quiet", "--done", "--force", "--date-format=now"},
           std::move(changes).Between(head, "\ndone\n"))
      .status();
}

absl::Status RecordBranch::Add(const std::string& folder, const std::vector<Record>& records,
                               std::string_view message, int jobs) {
  const Git::Lock lock(clone_.git());
  ASSIGN_OR_RETURN(const std::string parent, TipForWriting());
  ASSIGN_OR_RETURN(const Files files, FilesOf(parent));
  Changes changes;
  for (Record record : records) {
    const std::string path =
        Cat(folder, "/", record.commit.substr(0, 2), "/", record.commit, ".txt");
    if (const std::string blob(BlobAt(files, path)); !blob.empty() && !record.accepted) {
      ASSIGN_OR_RETURN(Record earlier, ReadBlob(path, blob));
      ASSIGN_OR_RETURN(record, AsStored(record, jobs));
      const size_t runs_before = earlier.runs.size();
      record = WithRunsOf(std::move(record), std::move(earlier));
      if (record.runs.size() == runs_before) continue;
    }
    RETURN_IF_ERROR(changes.Put(path, record, jobs));
  }
  return changes.empty() ? absl::OkStatus() : Commit(parent, std::move(changes), message);
}

absl::Status RecordBranch::Remove(const std::vector<StoredRecord>& records,
                                  std::string_view message) {
  const Git::Lock lock(clone_.git());
  ASSIGN_OR_RETURN(std::string parent, TipForWriting());
  if (const std::vector<std::string> tips = Tips(); tips.size() == 2) {
    ASSIGN_OR_RETURN(parent, Replay(tips[1], tips[0], 1));
  }
  Changes changes;
  for (const StoredRecord& record : records) changes.Delete(record.path);
  return changes.empty() ? absl::OkStatus() : Commit(parent, std::move(changes), message);
}

absl::StatusOr<RecordBranch::Files> RecordBranch::FilesOf(const std::string& commit) const {
  Files files;
  if (commit.empty()) return files;
  ASSIGN_OR_RETURN(std::vector<Git::File> listed, clone_.git().ListFiles(commit, {}));
  for (Git::File& file : listed) {
    if (Contains(file.path, "\n") || file.path.starts_with('"')) continue;  // Not ours.
    files.emplace_hint(files.end(), std::move(file.path), std::move(file.blob));
  }
  return files;
}

// Makes the local branch the remote's commit plus what changed here, and returns it.
absl::StatusOr<std::string> RecordBranch::Replay(const std::string& local,
                                                 const std::string& remote, int jobs) {
  const Git& git = clone_.git();
  const std::string common = git.FindMergeBase(local, remote);
  if (common == remote) return local;
  ASSIGN_OR_RETURN(const Files before, FilesOf(common));
  ASSIGN_OR_RETURN(const Files ours, FilesOf(local));
  ASSIGN_OR_RETURN(const Files theirs, FilesOf(remote));
  Changes changes;
  for (const auto& [path, blob] : before) {
    if (!ours.contains(path) && BlobAt(theirs, path) == blob) changes.Delete(path);
  }
  for (const auto& [path, blob] : ours) {
    const std::string their_blob(BlobAt(theirs, path));
    if (blob == BlobAt(before, path) || blob == their_blob) continue;
    if (their_blob.empty() || their_blob == BlobAt(before, path)) {
      changes.Link(path, blob);
      continue;
    }
    ASSIGN_OR_RETURN(Record record, ReadBlob(path, blob));
    if (!record.accepted) {
      ASSIGN_OR_RETURN(Record earlier, ReadBlob(path, their_blob));
      record = WithRunsOf(std::move(record), std::move(earlier));
    }
    RETURN_IF_ERROR(changes.Put(path, record, jobs));
  }
  if (changes.empty()) {
    RETURN_IF_ERROR(git.Run({"update-ref", LocalRef(), remote, local}).status());
    return remote;
  }
  ASSIGN_OR_RETURN(const std::string message,
                   git.Run({"rev-list", "--max-count=1", "--format=%s", local}));
  RETURN_IF_ERROR(Commit(remote, std::move(changes), message.substr(message.find('\n') + 1)));
  return git.FindCommit(LocalRef());
}

absl::Status RecordBranch::Publish(int jobs) {
  // Losing a race means that another job got in, so it is worth many more attempts than a refusal.
  constexpr int kMostAttempts = 200;
  constexpr int kMostRefusals = 3;
  if (!clone_.has_remote()) {
    return Error("there is no remote called %s to push to; add it, or set `baselines.remote`",
                 Quoted(remote()));
  }
  const Git& git = clone_.git();
  const Git::Lock lock(git);
  std::string complaint;
  std::string seen;
  int refusals = 0;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    std::string local = git.FindCommit(LocalRef());
    if (local.empty() || local == published_) return absl::OkStatus();
    if (attempt > 0) WaitBeforeAttempt(attempt - 1);
    const absl::StatusOr<std::string> tip = clone_.FetchBranch(name_, lock);
    refusals = attempt > 0 && tip.value_or(seen) == seen ? refusals + 1 : 0;
    if (!tip.ok()) complaint = Message(tip.status());
    if (refusals == kMostRefusals) break;
    if (!tip.ok()) continue;
    seen = *tip;
    RETURN_IF_ERROR(TipForWriting().status());
    if (!seen.empty()) {
      ASSIGN_OR_RETURN(local, Replay(local, seen, jobs));
    }
    if (local == seen) return absl::OkStatus();
    // --no-verify, since a pre-push hook may be what called noworse.
    ASSIGN_OR_RETURN(
        const Ended pushed,
        clone_.network().Try({"push", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
                              remote(), Cat(local, ":", LocalRef())}));
    if (pushed.status == 0) {
      published_ = local;
      return absl::OkStatus();
    }
    complaint = GitComplaint(pushed);
  }
  return Error(
      "cannot push %s to %s (%s); the records are kept on the local branch, and the next --push "
      "sends them. In GitHub Actions the job needs `contents: write`",
      name_, remote(), complaint);
}

}  // namespace noworse
