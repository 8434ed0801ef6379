#include "sources/folder_of_runs.h"

#include "io/files.h"
#include "sources/assemble.h"

namespace noworse {

absl::StatusOr<std::vector<std::string>> FilesAt(const std::string& path) {
  if (!IsFolder(path)) return std::vector{path};
  ASSIGN_OR_RETURN(std::vector<std::string> paths, ListFiles(path));
  if (paths.empty()) return Error("%s: the folder is empty", path);
  return paths;
}

absl::StatusOr<std::vector<RunPtr>> ReadRunsAt(const std::string& path, const InputOptions& options,
                                               bool group_by_file, Progress* progress) {
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, FilesAt(path));
  std::vector<Run> files;
  for (absl::StatusOr<Run>& read : ReadEach(paths, {}, options, progress)) {
    ASSIGN_OR_RETURN(files.emplace_back(), std::move(read));
    if (group_by_file && IsFolder(path)) GroupByFile(files.back(), FileNameOf(files.back().path));
  }
  return AssembleRuns(std::move(files), RepeatedTables::kAreRuns);
}

Baseline AsHistory(const std::vector<RunPtr>& runs, const std::string& origin) {
  Baseline history = {.origin = origin};
  for (const RunPtr& run : runs)
    history.records.push_back({.label = FileNameOf(run->path), .runs = {run}});
  return history;
}

}  // namespace noworse
