#include "workspace/build_cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

#include "io/files.h"
#include "io/numbers.h"
#include "io/shell.h"
#include "re2/re2.h"

namespace noworse {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostBuilds = 4;
constexpr uint64_t kMostCachedBytes = uint64_t{8} << 30;

std::string CacheFolder() {
  if (const std::string cache = GetEnvironment("XDG_CACHE_HOME"); cache.starts_with('/'))
    return JoinPath(cache, "noworse/builds");
  const std::string home = GetEnvironment("HOME");
  return home.starts_with('/') ? JoinPath(home, ".cache/noworse/builds") : "";
}

// What changes a build without an incremental one noticing.
std::string Toolchain() {
  std::string text;
  for (const char* name : {"PATH", "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS",
                           "CMAKE_BUILD_TYPE", "GOFLAGS", "GOAMD64", "RUSTFLAGS"})
    text += Cat(GetEnvironment(name), "\n");
  for (const char* name : {"cc", "c++", "clang", "go", "rustc"}) {
    std::error_code missing;
    text +=
        std::to_string(fs::last_write_time(FindProgram(name), missing).time_since_epoch().count());
  }
  return text;
}

// The values of the variables that a shell line names.
std::string VariablesIn(re2::StringPiece line) {
  static const RE2 variable(R"(\$\{?(\w+))");
  std::string text;
  for (std::string name; RE2::FindAndConsume(&line, variable, &name);)
    text += Cat(GetEnvironment(name.c_str()), "\n");
  return text;
}

// False if another process has the entry, or has just removed it.
bool Lock(const std::string& entry, Descriptor& lock) {
  lock.Reset(open(entry.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct stat held{};
  struct stat named{};
  return lock.open() && flock(lock.get(), LOCK_EX | LOCK_NB) == 0 &&
         fstat(lock.get(), &held) == 0 && stat(entry.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

// The marks go first, so that a kill leaves no build that looks whole.
bool Empty(const std::string& entry) {
  std::error_code error;
  for (const char* part : {"bytes", "tree", "busy"}) {
    if (!error) fs::remove_all(JoinPath(entry, part), error);
  }
  return !error;
}

uint64_t BytesIn(const std::string& folder) {
  uint64_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator each(folder, error); !error && each != decltype(each)();
       each.increment(error)) {
    struct stat file{};
    if (lstat(each->path().c_str(), &file) == 0) bytes += file.st_size;
  }
  return bytes;
}

// Keeps the builds that were used last.
void Evict(const std::string& cache) {
  std::error_code error;
  std::vector<std::pair<fs::file_time_type, std::string>> entries;
  for (fs::directory_iterator each(cache, error); !error && each != decltype(each)();
       each.increment(error))
    entries.emplace_back(each->last_write_time(error), each->path());
  std::ranges::sort(entries, std::greater());
  uint64_t bytes = 0;
  size_t kept = 0;
  for (const auto& [used, entry] : entries) {
    const uint64_t size =
        ParseUnsigned(ReadFile(JoinPath(entry, "bytes")).value_or("")).value_or(0);
    if (kept < kMostBuilds && bytes + size <= kMostCachedBytes &&
        !PathExists(JoinPath(entry, "busy"))) {
      ++kept;
      bytes += size;
    } else if (Descriptor lock; Lock(entry, lock) && Empty(entry)) {
      fs::remove_all(entry, error);
    }
  }
}

}  // namespace

std::unique_ptr<CachedBuild> CachedBuild::Open(const std::string& commit,
                                               std::span<const std::string> recipe) {
  const std::string cache = CacheFolder();
  if (cache.empty()) return nullptr;
  const std::string lines = Join(recipe, "\n");
  const size_t hash = std::hash<std::string>()(Cat(lines, "\n", VariablesIn(lines), Toolchain()));
  std::unique_ptr<CachedBuild> build(
      new CachedBuild(JoinPath(cache, absl::StrFormat("%s-%016x", commit, hash))));
  const std::string& entry = build->entry_;
  std::error_code error;
  fs::create_directories(entry, error);
  if (!Lock(entry, build->lock_)) return nullptr;
  const bool is_whole =
      PathExists(JoinPath(entry, "bytes")) && !PathExists(JoinPath(entry, "busy"));
  if (!is_whole && !Empty(entry)) return nullptr;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), error);
  return error ? nullptr : std::move(build);
}

CachedBuild::~CachedBuild() {
  lock_.Reset();
  Evict(FolderOf(entry_));
}

std::string CachedBuild::folder() const { return JoinPath(entry_, "tree"); }

void CachedBuild::Clear() { is_spoilt_ = !Empty(entry_); }

absl::Status CachedBuild::Change(const std::function<absl::Status()>& work) {
  const std::string busy = JoinPath(entry_, "busy");
  RETURN_IF_ERROR(WriteFileAtomically(busy, ""));
  absl::Status status = work();
  is_spoilt_ |= !status.ok();
  if (is_spoilt_) return status;
  RETURN_IF_ERROR(
      WriteFileAtomically(JoinPath(entry_, "bytes"), std::to_string(BytesIn(folder()))));
  std::error_code ignored;
  fs::remove(busy, ignored);
  return absl::OkStatus();
}

}  // namespace noworse
