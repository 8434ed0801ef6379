#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "git/clone.h"
#include "model/history.h"
#include "store/records.h"

// The git branch that holds the records of every source that is stored on it.
namespace noworse {

using RecordsByCommit = std::map<std::string, StoredRecord>;

// Changes are committed to the local branch first and published from there, so neither a kill nor a
// failed push loses one. May be used from several threads.
class RecordBranch {
 public:
  // `name` passes IsRefName(). `git` outlives this.
  RecordBranch(const Git& git, std::string remote, std::string name)
      : clone_(git, std::move(remote)), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  const std::string& remote() const { return clone_.remote(); }

  // Only the first call fetches.
  absl::Status FetchOnce();
  // The records in a folder of the local branch and the remote's. It calls FetchOnce().
  absl::StatusOr<RecordsByCommit> List(const std::string& folder);
  // As many as a RecordWindow takes.
  absl::StatusOr<Baseline> Read(const std::vector<StoredRecord>& newest_first) const;

  // One commit. An accepted record replaces its commit's; any other adds its runs.
  absl::Status Add(const std::string& folder, const std::vector<Record>& records,
                   std::string_view message, int jobs);
  absl::Status Remove(const std::vector<StoredRecord>& records, std::string_view message);

  // Pushes what the remote lacks, on top of what others have pushed. Never forces.
  absl::Status Publish(int jobs);

 private:
  using Files = std::map<std::string, std::string>;  // Blobs by path.
  class Changes;

  absl::StatusOr<Record> ReadBlob(const std::string& path, const std::string& blob) const;
  std::vector<std::string> Tips() const;
  absl::StatusOr<std::string> TipForWriting() const;
  absl::StatusOr<Files> FilesOf(const std::string& commit) const;
  absl::StatusOr<std::string> Replay(const std::string& local, const std::string& remote, int jobs);
  absl::Status Commit(const std::string& parent, Changes changes, std::string_view message) const;
  std::string LocalRef() const { return "refs/heads/" + name_; }

  Clone clone_;
  std::string name_;
  std::mutex fetch_mutex_;
  std::optional<absl::Status> fetched_;
  std::string published_;  // The commit that the remote was last seen to have from us.
};

}  // namespace noworse
