#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

// Paths are plain strings. Errors start with the path.
namespace noworse {

bool PathExists(const std::string& path);
bool IsFolder(const std::string& path);

// `path` as seen from `folder`, tidied; an absolute `path` stands. Either may be empty.
std::string JoinPath(std::string_view folder, std::string_view path);
// Empty for a bare name.
std::string FolderOf(std::string_view path);
std::string FileNameOf(std::string_view path);
// `path` as seen from `folder`. Both may be relative to the current folder.
std::string RelativePath(const std::string& path, const std::string& folder);

// Whether `path` is `folder` or lies below it, by their spelling. All is inside an empty folder.
bool IsInside(std::string_view path, std::string_view folder);
// With no link in the part of it that exists.
std::string AbsolutePath(const std::string& path);
// The executable that a command's first word names in `folder`, or nothing. A PATH among the
// "NAME=value" of `environment` takes the place of noworse's own.
std::string FindProgram(const std::string& name, const std::string& folder = "",
                        std::span<const std::string> environment = {});

// Tells the versions of a file apart without reading it.
struct Stamp {
  int64_t modified = 0;  // In nanoseconds since 1970.
  int64_t bytes = 0;
  bool operator==(const Stamp&) const = default;
};
// Unset for what is no regular file.
std::optional<Stamp> StampOf(const std::string& path);
// When the file was last written, renamed or given another date. 0 if it is missing.
int64_t ArrivalOf(const std::string& path);
void SetModified(const std::string& path, int64_t nanoseconds);

// The bytes as they are, with no decoding.
absl::StatusOr<std::string> ReadFile(const std::string& path);

// Creates missing folders. On failure, or if the process is killed, the old file is left whole.
absl::Status WriteFileAtomically(const std::string& path, std::string_view contents);
absl::Status WriteFileAtomically(const std::string& path, std::span<const std::string> pieces);
using FileWriter = std::function<void(std::ostream&)>;
absl::Status WriteFileAtomically(const std::string& path, const FileWriter& write);

// The files in a folder, not hidden ones, by name with numbers in order: run2 before run10.
absl::StatusOr<std::vector<std::string>> ListFiles(const std::string& folder);

// The files that `pattern` names, seen from `folder`, in the order of ListFiles(). `*`, `?` and
// `[a-z]` stay within a folder, and `**` crosses folders. A folder's name gives all files below it.
std::vector<std::string> FindFiles(const std::string& folder, const std::string& pattern);

// Makes other threads and processes wait for a folder. The system lets go of it when a process is
// killed. Where it has no such lock, nobody waits.
class FolderLock {
 public:
  // `on_wait` is called once if another has the folder. Under an InterruptGuard, an interrupt ends
  // the wait.
  explicit FolderLock(const std::string& folder, const std::function<void()>& on_wait = nullptr);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

// A new private folder, removed with all in it when the object goes.
class TempFolder {
 public:
  static absl::StatusOr<TempFolder> Create();
  TempFolder(TempFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  TempFolder& operator=(TempFolder&& other) noexcept {
    path_.swap(other.path_);
    return *this;
  }
  ~TempFolder();

  const std::string& path() const { return path_; }

 private:
  explicit TempFolder(std::string path) : path_(std::move(path)) {}
  std::string path_;
};

}  // namespace noworse
