#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "io/bytes.h"
#include "model/history.h"

// What the two stores share.
namespace noworse {

// Whose records are meant.
struct StoreKey {
  std::string source;
  std::string testbed;  // May be empty.
};

// A record as a store lists it, unread.
struct StoredRecord {
  std::string commit;  // Empty when it was made outside git.
  std::string path;
  std::string blob;  // Git's id of the contents, when they are read from git.
};

// Users' text as one file name that is safe on any system: all but letters, digits, "_", "-" and
// inner dots becomes %HH.
std::string AsFileName(std::string_view text);

// Reads a record. If it is damaged, `remedy` ends the message.
absl::StatusOr<Record> ReadStored(std::string path, ByteSourcePtr bytes, std::string_view remedy);

// Removes from `runs` those that `others` has too. Both were read from a store.
void DropRunsIn(const std::vector<RunPtr>& others, std::vector<RunPtr>& runs);

using TagsByCommit = std::map<std::string, std::string>;

// The records that pruning removes: all but the newest `keep` and those of tagged commits.
std::vector<StoredRecord> Expendable(std::vector<StoredRecord> newest_first, int keep,
                                     const TagsByCommit& tags);

// Collects records from the newest back, until there are enough or they take too much memory.
class RecordWindow {
 public:
  explicit RecordWindow(int most_records) : room_(most_records) {}

  void AddOlder(Record record);
  // Only the newest record is the baseline, so an older one that cannot be read is no error.
  absl::Status PassOver(const absl::Status& unread);
  bool full() const;
  Baseline Finish() &&;

 private:
  std::vector<Record> records_;
  std::vector<std::string> warnings_;
  int room_;
  size_t bytes_ = 0;
};

}  // namespace noworse
