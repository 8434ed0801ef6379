#include "sources/sources.h"

#include <algorithm>
#include <set>

#include "base/lazy.h"
#include "base/text.h"
#include "io/files.h"
#include "model/combine.h"
#include "readers/read.h"
#include "sources/assemble.h"
#include "sources/fingerprints.h"
#include "sources/line_reports.h"
#include "sources/project_files.h"

namespace noworse {
namespace {

absl::StatusOr<ReadOptions> ReadOptionsOf(const Source& source, const InputOptions& options,
                                          const std::string& folder) {
  const auto either = [](const std::string& flag, const std::string& key) {
    return flag.empty() ? key : flag;
  };
  ReadOptions read = {.format = either(options.format, source.format),
                      .columns = source.columns,
                      .name_column = either(options.name_column, source.name_column),
                      .group_column = either(options.group_column, source.group_column),
                      .event = either(options.event, source.event),
                      .decimal_mark = source.decimal_mark,
                      .json = source.json,
                      .folder = folder,
                      .jobs = options.jobs,
                      .choose_cut = HalveForIdleCores(options.jobs)};
  if (!options.json.empty()) {
    ASSIGN_OR_RETURN(read.json, ParseJsonLayout("--json", options.json));
  }
  if (!options.columns.empty()) {
    read.columns.clear();
    for (const std::string_view name : Split(options.columns, ','))
      read.columns.emplace_back(Trim(name));
  }
  if (!options.decimal_mark.empty())
    read.decimal_mark = options.decimal_mark == "comma" ? DecimalMark::kComma : DecimalMark::kPoint;
  return read;
}

RunPtr WithoutCallPaths(Run run) {
  for (Profile& profile : run.profiles) {
    profile.tree = {};
    profile.callees = {};
    profile.complete_stacks = false;
    profile.advice_for_paths = "remove `call_paths: false` from its source";
  }
  return std::make_shared<const Run>(std::move(run));
}

}  // namespace

absl::Status KeepMetrics(const Source& source, std::vector<RunPtr>& runs) {
  if (source.metrics.empty()) return absl::OkStatus();
  for (RunPtr& run : runs) {
    std::set<const Column*> kept;
    std::vector<std::string_view> names;
    for (const Column& column : run->columns) {
      names.push_back(column.metric.name);
      if (MatchesAny(source.metrics, column.metric.name)) kept.insert(&column);
    }
    if (kept.empty()) {
      return Error("%s`metrics` of source %s keeps nothing of %s, which has %s",
                   source.place.Prefix(), Quoted(source.name), run->path, Join(names, ", "));
    }
    const RunPart part = {run.get(), [&](RowId, const Column* column) {
                            return column == nullptr || kept.contains(column);
                          }};
    ASSIGN_OR_RETURN(Run narrowed, Combine({&part, 1}));
    run = std::make_shared<const Run>(std::move(narrowed));
  }
  return absl::OkStatus();
}

std::vector<std::string> FilesOf(const Source& source, const std::string& folder) {
  std::vector<std::string> paths;
  std::set<std::string> seen;
  for (const std::string& pattern : source.files) {
    if (!pattern.starts_with('!')) continue;
    for (std::string& path : FindFiles(folder, pattern.substr(1))) seen.insert(std::move(path));
  }
  for (const std::string& pattern : source.files) {
    for (std::string& path : pattern == "-" ? std::vector{pattern} : FindFiles(folder, pattern)) {
      if (seen.insert(path).second) paths.push_back(std::move(path));
    }
  }
  return paths;
}

std::vector<absl::StatusOr<Run>> ReadEach(std::span<const std::string> paths, const Source& source,
                                          const std::string& folder, const InputOptions& options,
                                          Progress* progress) {
  const absl::StatusOr<ReadOptions> read = ReadOptionsOf(source, options, folder);
  if (!read.ok()) return {read.status()};
  std::vector<absl::StatusOr<Run>> runs(paths.size());
  ParallelFor(paths.size(), options.jobs,
              [&](size_t i) { runs[i] = ReadRunFile(paths[i], *read, progress); });
  return runs;
}

namespace {

absl::Status CheckAllMatch(const Source& source, const std::string& folder,
                           std::span<const std::string> paths, bool partial) {
  const std::set<std::string_view> taken(paths.begin(), paths.end());
  for (const std::string& pattern : source.files) {
    const auto is_taken = [&](const std::string& path) { return taken.contains(path); };
    const bool found =
        source.files.size() == 1
            ? !paths.empty()
            : pattern == "-" || std::ranges::any_of(FindFiles(folder, pattern), is_taken);
    if (found || (pattern.starts_with('!') && !paths.empty()) || (partial && !paths.empty()))
      continue;
    return Error("%ssource %s: no file matches %s; run %s first", source.place.Prefix(),
                 Quoted(source.name), Quoted(JoinPath(folder, pattern)),
                 source.CanBeMeasured() ? "`noworse measure`" : "the tool that writes it");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<RunPtr>> ReadSource(const Source& source, const std::string& folder,
                                               const InputOptions& options, Progress* progress) {
  return ReadFiles(source, folder, FilesOf(source, folder), options, progress);
}

absl::StatusOr<std::vector<RunPtr>> ReadFiles(const Source& source, const std::string& folder,
                                              std::span<const std::string> paths,
                                              const InputOptions& options, Progress* progress,
                                              const SharedListing& listing) {
  RETURN_IF_ERROR(CheckAllMatch(source, folder, paths, options.partial));
  std::vector<Run> files;
  for (absl::StatusOr<Run>& read : ReadEach(paths, source, folder, options, progress)) {
    ASSIGN_OR_RETURN(files.emplace_back(), std::move(read));
  }
  const ProjectOf project_of = [&](const Run&) {
    return listing.Get([&] { return ListProject(folder); });
  };
  ASSIGN_OR_RETURN(files, MergeLineReports(std::move(files), project_of, source.group_by_file));
  for (Run& file : files) {
    if (source.has_changed_rule && !file.project) ResolvePlaces(file, project_of(file));
    AddFingerprints(file, options.jobs);
    if (source.group_by_file) GroupByFile(file, RelativePath(file.path, folder));
  }
  ASSIGN_OR_RETURN(std::vector<RunPtr> runs,
                   AssembleRuns(std::move(files), RepeatedTables::kRefuse));
  RETURN_IF_ERROR(KeepMetrics(source, runs));
  if (!source.call_paths) {
    for (RunPtr& run : runs) run = WithoutCallPaths(*run);
  }
  return runs;
}

}  // namespace noworse
