#include "sources/line_reports.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "io/files.h"
#include "model/coverage.h"
#include "model/findings.h"
#include "sources/resolve_paths.h"

namespace noworse {
namespace {

void MoveLinesOf(Run& file, RowId row, std::string_view path, CoverageBuilder& builder) {
  builder.Add({path}, std::move(file.coverage[row]));
}

void MoveLinesOf(Run& file, RowId row, std::string_view path, FindingsBuilder& builder) {
  builder.StartPass();  // Two spellings of a file may have the same findings.
  for (const Occurrence& each : std::exchange(file.occurrences[row], {}))
    builder.Add(file.rows.name(row), path, each.line, each.column, each.message);
}

bool HasBranches(const Run& report) {
  return std::ranges::count(report.columns, kBranchCoverage,
                            [](const Column& column) { return column.metric.name; }) > 0;
}

template <typename Builder>
absl::StatusOr<Run> MergeReports(std::span<Run> files, const ProjectOf& project_of) {
  Builder builder(files[0].path);
  const std::shared_ptr<const ProjectFiles> project = project_of(files[0]);
  std::optional<PathIndex> index;
  if (project) index.emplace(*project);
  for (Run& file : files) {
    std::map<std::string, std::string, std::less<>> paths;
    if (index) paths = ResolvePaths(file, *index);
    if (file.format != files[0].format && HasBranches(file) && HasBranches(files[0]))
      file.warnings.push_back(Cat(file.path, ": it names branches in another way than ",
                                  files[0].path,
                                  ", so those of a file that is in both count twice"));
    if (files.size() == 1 &&
        std::ranges::all_of(paths, [](const auto& path) { return path.first == path.second; })) {
      file.project = project;
      return std::move(file);
    }
    for (RowId row = 0; row < file.rows.size(); ++row) {
      const std::string_view spelled = file.rows.file(row);
      MoveLinesOf(file, row, project ? std::string_view(paths.find(spelled)->second) : spelled,
                  builder);
    }
  }
  ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
  run.format = files[0].format;
  run.project = project;
  run.says_clean = std::ranges::all_of(files, &Run::says_clean);
  for (const Run& file : files) {
    run.warnings.insert(run.warnings.end(), file.warnings.begin(), file.warnings.end());
    run.clean_files.insert(run.clean_files.end(), file.clean_files.begin(), file.clean_files.end());
  }
  return run;
}

template <typename Builder>
absl::Status MergeInto(std::vector<Run>& merged, std::span<Run> files, const ProjectOf& project_of,
                       bool apart) {
  for (const size_t count = apart ? 1 : files.size(); !files.empty();
       files = files.subspan(count)) {
    ASSIGN_OR_RETURN(merged.emplace_back(), MergeReports<Builder>(files.first(count), project_of));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Run>> MergeLineReports(std::vector<Run> files,
                                                  const ProjectOf& project_of, bool apart) {
  std::vector<Run> coverage;
  std::vector<Run> findings;
  std::vector<Run> merged;
  for (Run& file : files) {
    std::vector<Run>& others = file.HasKind(Kind::kFinding) ? findings : merged;
    (file.HasKind(Kind::kCoverage) ? coverage : others).push_back(std::move(file));
  }
  RETURN_IF_ERROR(MergeInto<CoverageBuilder>(merged, coverage, project_of, apart));
  RETURN_IF_ERROR(MergeInto<FindingsBuilder>(merged, findings, project_of, apart));
  return merged;
}

void ResolvePlaces(Run& run, std::shared_ptr<const ProjectFiles> project) {
  PathIndex index(*project);
  const auto paths = ResolvePaths(run, index);
  for (RowId row = 0; row < run.rows.size(); ++row)
    run.rows.SetPlace(row, paths.find(run.rows.file(row))->second, 0);
  run.project = std::move(project);
}

}  // namespace noworse
