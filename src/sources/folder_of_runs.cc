#include "sources/folder_of_runs.h"

#include "io/files.h"
#include "readers/tables/file_size.h"
#include "sources/assemble.h"
#include "sources/line_reports.h"
#include "sources/project_files.h"

namespace noworse {

absl::StatusOr<std::vector<std::string>> FilesAt(const std::string& path) {
  if (!IsFolder(path)) return std::vector{path};
  ASSIGN_OR_RETURN(std::vector<std::string> paths, ListFiles(path));
  if (paths.empty()) return Error("%s: the folder is empty", path);
  return paths;
}

absl::StatusOr<std::vector<RunPtr>> ReadRunsAt(const std::string& path, const Source& source,
                                               const InputOptions& options, Progress* progress) {
  // Sizes are of a whole tree, whose files are named from its top.
  const bool is_folder = IsFolder(path);
  const bool is_tree = is_folder && options.format == tables::kFileSize;
  ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                   is_tree ? FindFiles(path, "**/*") : FilesAt(path));
  if (paths.empty()) return Error("%s: the folder is empty", path);
  std::vector<Run> files;
  for (absl::StatusOr<Run>& read :
       ReadEach(paths, source, is_folder ? path : FolderOf(path), options, progress)) {
    ASSIGN_OR_RETURN(files.emplace_back(), std::move(read));
  }
  // The two sides may be in two clones, or one may have been copied out of this one.
  const ProjectOf project_of = [](const Run& file) {
    const std::shared_ptr<const ProjectFiles> own = ListRepository(FolderOf(file.path));
    return own ? own : ListRepository("");
  };
  ASSIGN_OR_RETURN(files, MergeLineReports(std::move(files), project_of, source.group_by_file));
  for (Run& file : files) {
    if (source.group_by_file && is_folder) GroupByFile(file, FileNameOf(file.path));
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
