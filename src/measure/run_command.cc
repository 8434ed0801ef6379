#include "measure/run_command.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/text.h"
#include "io/files.h"

namespace noworse {
namespace {

constexpr std::string_view kHiddenSuffix = ".noworse-old";

std::string Hidden(const std::string& path) {
  return JoinPath(FolderOf(path), Cat(".", FileNameOf(path), kHiddenSuffix));
}

// Puts back the source's hidden files, but with `replaced` not those that have a successor.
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

absl::StatusOr<std::vector<RunPtr>> RunAfresh(const Source& source, const InputOptions& options,
                                              const Job& job) {
  for (const std::string& path : FilesOf(source, job.folder)) {
    if (std::rename(path.c_str(), Hidden(path).c_str()) != 0)
      return Error("%s: cannot move the old output aside: %s", path, std::strerror(errno));
  }
  ASSIGN_OR_RETURN(const Ended ended, RunJob(job));
  const std::string what = Cat(source.place.Prefix(), "`run` of source ", Quoted(source.name));
  if (ended.status != 0) return Error("%s %s", what, ended.Complaint());
  if (FilesOf(source, job.folder).empty()) {
    return Error("%s did not write %s; a file from before is not taken for a new one", what,
                 Join(source.files, ", "));
  }
  return ReadSource(source, job.folder, options);
}

}  // namespace

absl::StatusOr<std::vector<RunPtr>> RunAndRead(const Source& source, const std::string& folder,
                                               const InputOptions& options, Deadline deadline,
                                               int core) {
  Restore(source, folder, true);  // A run that was killed leaves hidden files.
  absl::StatusOr<std::vector<RunPtr>> runs = RunAfresh(source, options,
                                                       {.arguments = {"sh", "-c", source.run},
                                                        .folder = folder,
                                                        .deadline = deadline,
                                                        .core = core});
  Restore(source, folder,
          !absl::IsDeadlineExceeded(runs.status()) && !absl::IsCancelled(runs.status()));
  return runs;
}

}  // namespace noworse
