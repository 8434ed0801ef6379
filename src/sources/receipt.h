#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "config/config.h"
#include "io/files.h"
#include "sources/working_tree.h"

// A receipt says which tree and which commands a source's files came from. It is a cache of one
// working tree: without it, the files are judged by their dates.
namespace noworse {

// Files that one command copies or checks out get their dates in no useful order, within this time.
inline constexpr int64_t kOneBatch = 2'000'000'000;

struct Receipt {
  enum class State : uint8_t { kRunning, kFailed, kFinished };
  enum class Role : uint8_t {
    kMade,     // The command wrote it.
    kKept,     // It belongs to the source, though the command does not write it.
    kLeftOut,  // It is from before, and the command no longer writes it.
  };
  struct File {
    Stamp stamp;
    Role role = Role::kMade;
    bool operator==(const File&) const = default;
  };

  State state = State::kRunning;
  std::string recipe;
  int64_t time = 0;  // When the files were whole, in nanoseconds since 1970.
  TreeState tree;
  std::map<std::string, File> files;  // By their paths from the folder of the rules file.

  // Null unless the file is still what it was. `path` is seen from the current folder.
  const File* Find(const std::string& folder, const std::string& path) const;
  // If the receipt at `path` is a copy, it takes the files that were copied with it for its own.
  void FollowCopies(const std::string& path, const std::string& folder);
};

std::string ReceiptPath(const std::string& folder, const Source& source);
// Unset if there is none, or another release wrote it.
std::optional<Receipt> ReadReceipt(const std::string& path);
// Where nothing can be written, there is no receipt.
void WriteReceipt(const std::string& path, const Receipt& receipt);

}  // namespace noworse
