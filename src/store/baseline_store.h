#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "git/repository.h"
#include "model/history.h"
#include "store/record_branch.h"

// Where one source's baselines are kept: in a folder of the project, or on a branch of their own.
namespace noworse {

// A load gives at most `most_records`, oldest first. Where there are none, the baseline is empty
// and its origin says where they were looked for. A damaged baseline gives DataLoss, and one of a
// later format Unimplemented. An older record that cannot be read is left out, with a warning.
class BaselineStore {
 public:
  virtual ~BaselineStore() = default;

  // The files and folders of the project that hold the baselines, and that a change can edit.
  virtual std::vector<std::string> paths() const = 0;
  bool in_working_tree() const { return !paths().empty(); }

  // The current baseline, which is the last record, with its history before it. A folder gives the
  // working tree's, and a branch the one at or before HEAD.
  virtual absl::StatusOr<Baseline> Load(int most_records) const = 0;
  // The baseline as it was at a commit.
  virtual absl::StatusOr<Baseline> LoadAt(const BaseCommit& at, int most_records) const = 0;
  // What was recorded, in the order that it was.
  virtual absl::StatusOr<Baseline> LoadHistory(int most_records) const {
    return Load(most_records);
  }
  // Whether the working tree's newest `most_files` are other than those that the store `earlier`
  // had at a commit. False unless `earlier` had some there.
  virtual absl::StatusOr<bool> DiffersFrom(const BaselineStore& /*earlier*/,
                                           const std::string& /*commit*/,
                                           size_t /*most_files*/) const {
    return false;
  }

  // An error if what is measured now would be filed under another branch's commit.
  virtual absl::Status CheckWritable() const { return absl::OkStatus(); }
  // Both say where the runs went, for a message: "into baselines/code.txt".
  virtual absl::StatusOr<std::string> Accept(const std::vector<RunPtr>& runs, int jobs) = 0;
  virtual absl::StatusOr<std::string> Add(const std::vector<RunPtr>& runs, int jobs) = 0;
  // Puts records, oldest first, before the others. A commit that has a record keeps it. Returns how
  // many it wrote.
  virtual absl::StatusOr<size_t> Import(const std::vector<Record>& records, int jobs) = 0;
  // Removes old records, and returns how many. It keeps the newest `keep` and those that tags rely
  // on. A folder goes by the order of recording, and a branch prunes only HEAD's main line.
  virtual absl::StatusOr<size_t> Prune(int keep) = 0;
  // Pushes what was written if `push` is set. Returns the end of the message about it, in which
  // `preposition` comes before a branch: " on branch data, pushed to origin".
  virtual absl::StatusOr<std::string> Publish(bool push, int jobs,
                                              std::string_view preposition) = 0;
};

// Exactly one of `dir` and `branch` is set.
struct StoreAddress {
  std::string rules_path;  // `dir` is relative to this file.
  std::string dir;
  std::string branch;
  std::string remote;
  StoreKey key;
};

// Opens stores, so that those on one branch fetch it once. May be used from several threads.
class StoreOpener {
 public:
  // The repository outlives this, which outlives the stores.
  explicit StoreOpener(const Repository& repository) : repository_(repository) {}

  // An error names no file or line; the caller adds where the address was written.
  absl::StatusOr<std::unique_ptr<BaselineStore>> Open(const StoreAddress& address) const;

 private:
  const Repository& repository_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::string, std::string>, RecordBranch>
      branches_;  // By remote, name.
};

}  // namespace noworse
