#include "io/files.h"

#include <absl/time/time.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <ext/stdio_filebuf.h>
#include <filesystem>
#include <map>
#include <ostream>
#include <thread>

#include "base/limits.h"
#include "base/text.h"
#include "io/bytes.h"
#include "io/interrupt.h"
#include "io/path_glob.h"
#include "io/shell.h"

namespace noworse {
namespace {

namespace fs = std::filesystem;

// Also removes repeats.
void SortNaturally(std::vector<std::string>& paths) {
  std::map<std::string, std::string> by_key;
  for (const std::string& path : paths) by_key.emplace(NaturalKey(path), path);
  paths.clear();
  for (auto& [key, path] : by_key) paths.push_back(std::move(path));
}

std::vector<fs::directory_entry> EntriesOf(const std::string& folder, std::error_code& error) {
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator it(folder.empty() ? "." : folder, error), end; !error && it != end;
       it.increment(error)) {
    entries.push_back(*it);
  }
  return entries;
}

void MatchParts(const std::string& at, std::span<const std::string_view> parts,
                std::vector<std::string>& found) {
  if (parts.empty()) {
    if (PathExists(at) && !IsFolder(at)) found.push_back(at);
    return;
  }
  const std::string part(parts[0]);
  if (part.find_first_of("*?[") == std::string::npos) {
    return MatchParts(JoinPath(at, part), parts.subspan(1), found);
  }
  const bool any_depth = part == "**";
  if (any_depth) MatchParts(at, parts.subspan(1), found);
  std::error_code error;
  for (const fs::directory_entry& entry : EntriesOf(at, error)) {
    const std::string name = entry.path().filename();
    if (fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
    const bool descend = any_depth && entry.is_directory(error) && !entry.is_symlink(error);
    if (descend || !any_depth || parts.size() == 1) {
      MatchParts(JoinPath(at, name), descend ? parts : parts.subspan(1), found);
    }
  }
}

// Returns errno, or 0.
int WriteTo(const std::string& path, int flags, const FileWriter& write) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return errno;
  __gnu_cxx::stdio_filebuf<char> file(descriptor, std::ios::out);
  std::ostream out(&file);
  write(out);
  if (!out.flush()) return errno != 0 ? errno : EIO;
  return file.close() != nullptr ? 0 : errno;
}

}  // namespace

absl::Status WriteFileAtomically(const std::string& path, const FileWriter& write) {
  static std::atomic<unsigned> writes = 0;
  std::error_code error;
  int failure = 0;
  // A device or a pipe cannot be replaced, nor the file that /dev/stdout has been sent to.
  const bool is_stream =
      path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
  if (is_stream || fs::is_other(path, error)) {
    failure = WriteTo(path, O_APPEND, write);
  } else {
    const std::string target =
        fs::is_symlink(path, error) ? fs::weakly_canonical(path, error).string() : path;
    fs::create_directories(FolderOf(target), error);
    const std::string draft =
        JoinPath(FolderOf(target), absl::StrFormat(".noworse-%d-%d.tmp", getpid(), writes++));
    failure = WriteTo(draft, O_CREAT | O_TRUNC | O_NOFOLLOW, write);
    if (failure == 0 && rename(draft.c_str(), target.c_str()) != 0) failure = errno;
    if (failure != 0) unlink(draft.c_str());
  }
  return failure == 0 ? absl::OkStatus()
                      : Error("%s: cannot write: %s", path, std::strerror(failure));
}

bool PathExists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool IsFolder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

std::string JoinPath(std::string_view folder, std::string_view path) {
  std::string joined = (fs::path(folder) / path).lexically_normal();
  if (joined.size() > 1 && joined.back() == '/') joined.pop_back();
  return joined;
}

std::string FolderOf(std::string_view path) { return fs::path(path).parent_path(); }

std::string FileNameOf(std::string_view path) { return fs::path(path).filename(); }

std::string RelativePath(const std::string& path, const std::string& folder) {
  std::error_code error;
  const fs::path here = fs::current_path(error);
  return fs::path(JoinPath(here.native(), path))
      .lexically_relative(JoinPath(here.native(), folder));
}

bool IsInside(std::string_view path, std::string_view folder) {
  return folder.empty() || (ConsumePrefix(path, folder) && (path.empty() || path.starts_with('/')));
}

std::string AbsolutePath(const std::string& path) {
  std::error_code error;
  return JoinPath("", fs::weakly_canonical(fs::current_path(error) / path, error).native());
}

std::string FindProgram(const std::string& name, const std::string& folder,
                        std::span<const std::string> environment) {
  std::string places = GetEnvironment("PATH");
  for (std::string_view variable : environment) {
    if (ConsumePrefix(variable, "PATH=")) places = variable;
  }
  if (Contains(name, "/")) places.clear();
  for (const std::string_view place : Split(places, ':')) {
    const std::string path = JoinPath(JoinPath(folder, place), name);
    if (access(path.c_str(), X_OK) == 0 && !IsFolder(path)) return path;
  }
  return "";
}

std::optional<Stamp> StampOf(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return std::nullopt;
  return Stamp{absl::ToUnixNanos(absl::TimeFromTimespec(file.st_mtim)), file.st_size};
}

int64_t ArrivalOf(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 ? absl::ToUnixNanos(absl::TimeFromTimespec(file.st_ctim))
                                        : 0;
}

void SetModified(const std::string& path, int64_t nanoseconds) {
  const timespec times[] = {{0, UTIME_OMIT}, absl::ToTimespec(absl::FromUnixNanos(nanoseconds))};
  utimensat(AT_FDCWD, path.c_str(), times, 0);
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  absl::StatusOr<ByteSourcePtr> source = OpenBytes(path);
  absl::StatusOr<std::string> contents =
      source.ok() ? ReadToEnd(**source, limits::kDocumentBytes * 4) : source.status();
  if (!contents.ok()) return Error("%s: %s", path, Message(contents.status()));
  return contents;
}

absl::Status WriteFileAtomically(const std::string& path, std::string_view contents) {
  return WriteFileAtomically(path, [&](std::ostream& out) { out << contents; });
}

absl::Status WriteFileAtomically(const std::string& path, std::span<const std::string> pieces) {
  return WriteFileAtomically(path, [&](std::ostream& out) {
    for (const std::string& piece : pieces) out << piece;
  });
}

absl::StatusOr<std::vector<std::string>> ListFiles(const std::string& folder) {
  std::error_code error;
  const std::vector<fs::directory_entry> entries = EntriesOf(folder, error);
  if (error) return Error("%s: cannot list: %s", folder, error.message());
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && !entry.is_directory(error))
      files.push_back(JoinPath(folder, name));
  }
  SortNaturally(files);
  return files;
}

std::vector<std::string> FindFiles(const std::string& folder, const std::string& pattern) {
  const std::string literal = JoinPath(folder, pattern);
  if (PathExists(literal) && !IsFolder(literal)) return {literal};
  std::vector<std::string> found;
  if (IsFolder(literal)) {
    MatchParts(literal, Split("**", '/'), found);
  } else {
    for (const std::string& glob : SpellOutDoubleStars(pattern))
      MatchParts(glob.starts_with('/') ? "/" : folder, Split(glob, '/'), found);
  }
  SortNaturally(found);
  return found;
}

FolderLock::FolderLock(const std::string& folder, const std::function<void()>& on_wait)
    : descriptor_(open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  for (bool is_first = true; flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
                             !InterruptGuard::interrupted();
       is_first = false) {
    if (is_first && on_wait) on_wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

absl::StatusOr<TempFolder> TempFolder::Create() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  std::string path = (error ? "/tmp" : parent) / "noworse-XXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    return Error("%s: cannot create: %s", path, std::strerror(errno));
  return TempFolder(std::move(path));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace noworse
