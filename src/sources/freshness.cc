#include "sources/freshness.h"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/text.h"
#include "io/files.h"
#include "sources/sources.h"

namespace noworse {
namespace {

constexpr std::string_view kHiddenSuffix = ".noworse-old";

std::string Hidden(const std::string& path) {
  return JoinPath(FolderOf(path), Cat(".", FileNameOf(path), kHiddenSuffix));
}

}  // namespace

absl::Status SetAside(const Source& source, const std::string& folder) {
  Restore(source, folder, true);  // A run that was killed leaves hidden files.
  for (const std::string& path : FilesOf(source, folder)) {
    if (std::rename(path.c_str(), Hidden(path).c_str()) != 0)
      return Error("%s: cannot move the old output aside: %s", path, std::strerror(errno));
  }
  return absl::OkStatus();
}

void Restore(const Source& source, const std::string& folder, bool replaced) {
  for (const std::string& pattern : source.files) {
    const bool is_folder = IsFolder(JoinPath(folder, pattern)) || pattern.ends_with("**");
    for (const std::string& hidden :
         FindFiles(folder, Hidden(is_folder ? JoinPath(pattern, "*") : pattern))) {
      const std::string name = FileNameOf(hidden);
      const std::string path =
          JoinPath(FolderOf(hidden), name.substr(1, name.size() - 1 - kHiddenSuffix.size()));
      // NOLINTNEXTLINE(bugprone-unused-return-value): the next run tries again.
      replaced&& PathExists(path) ? std::remove(hidden.c_str())
                                  : std::rename(hidden.c_str(), path.c_str());
    }
  }
}

absl::Status RemoveResults(const std::string& path) {
  RETURN_IF_ERROR(WriteFileAtomically(JoinPath(FolderOf(path), ".gitignore"), "*\n"));
  if (std::remove(path.c_str()) != 0 && PathExists(path))
    return Error("%s: cannot replace it", path);
  return absl::OkStatus();
}

void WarnIfStale(Run& run) {
  constexpr std::chrono::seconds kLeeway(2);
  std::error_code error;
  const auto written = std::filesystem::last_write_time(run.path, error);
  for (RowId row = 0; !error && row < run.rows.size(); ++row) {
    const std::string_view file = run.rows.file(row);
    if ((row > 0 && file == run.rows.file(row - 1)) || !run.project->Has(file)) continue;
    if (std::filesystem::last_write_time(JoinPath(run.project->root, file), error) <=
        written + kLeeway)
      continue;
    return run.warnings.push_back(Cat(run.path, ": it is older than ", file,
                                      ", so its lines may not be today's; write it again"));
  }
}

}  // namespace noworse
