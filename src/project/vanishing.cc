#include "project/vanishing.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "git/path_set.h"
#include "model/file_roles.h"

namespace noworse {
namespace {

// The commit whose code the baseline describes, as nearly as git knows.
std::string CommitOf(const Project& project, const Git& git, const Record& record,
                     const std::vector<std::string>& stored) {
  if (std::string commit = git.FindCommit(record.commit); !commit.empty()) return commit;
  const std::string base = project.base()
                               ? project.base()->commit
                               : project.repository().DefaultBase().value_or(BaseCommit()).commit;
  if (base.empty()) return "";
  std::vector<std::string> arguments = {"rev-list", "-1", base, "--"};
  for (const std::string& path : stored)
    arguments.push_back(git.PathInRepository(path).value_or("."));
  const std::string accepted = git.Run(arguments).value_or("");
  return accepted.empty() ? base : accepted;
}

}  // namespace

absl::Status CheckFindingsMayVanish(const Project& project, const Source& source,
                                    std::span<const Record> baseline,
                                    std::span<const RunPtr> current) {
  const auto is_clean = [](const RunPtr& run) {
    return run->HasKind(Kind::kFinding) && run->rows.size() == 0;
  };
  if (baseline.empty() || !std::ranges::all_of(current, is_clean) ||
      !project.repository().Open().ok())
    return absl::OkStatus();
  const Git& git = (*project.repository().Open())->git();
  const Rows& rows = baseline.back().runs.back()->rows;
  Names files;
  for (RowId row = 0; row < rows.size(); ++row) files.emplace(rows.group(row));
  ASSIGN_OR_RETURN(const auto store, project.StoreOf(source));
  const std::string commit =
      files.empty() ? "" : CommitOf(project, git, baseline.back(), store->paths());
  if (commit.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<std::string> tracked, git.TrackedFiles());
  ASSIGN_OR_RETURN(const std::vector<std::string> changed, git.FilesChangedSince(commit));
  const PathSet stored(git, "", store->paths());
  const PathSet outputs(git, project.config().folder, source.files);
  // The linter's settings are in some file that is no code. One fix elsewhere, as of a type, may
  // well clear a single file.
  const auto may_fix_all = [&](const std::string& path) {
    if (stored.globs().Covers(path) || outputs.globs().Covers(path)) return false;
    return files.contains(path) || (IsCode(path) ? files.size() == 1 : !IsProse(path));
  };
  const auto is_there = [&](const std::string& file) {
    return std::ranges::binary_search(tracked, file);
  };
  if (!std::ranges::all_of(files, is_there) || std::ranges::any_of(changed, may_fix_all))
    return absl::OkStatus();
  return Error(
      "%s: it has no finding, though the baseline has some in %s that did not change, such as %s; "
      "check that the linter ran. If they are gone, run `noworse accept --force --source %s`",
      current[0]->path, Counted(files.size(), "file"), *files.begin(), source.name);
}

}  // namespace noworse
