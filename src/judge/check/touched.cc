#include "judge/check/touched.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "io/files.h"
#include "judge/compare/renamed_files.h"
#include "model/coverage.h"
#include "model/findings.h"

namespace noworse {
namespace touched {
namespace {

absl::StatusOr<Run> CoverageOf(const Run& run, const ChangedLines& change) {
  CoverageBuilder builder(run.path);
  for (RowId row = 0; row < run.coverage.size(); ++row) {
    const std::string_view path = run.rows.file(row);
    if (!change.files.contains(path)) continue;
    const auto is_untouched = [&](const Probe& probe) {
      return !change.TouchesCode(path, probe.line, probe.line);
    };
    FileCoverage file = run.coverage[row];
    std::erase_if(file.lines, is_untouched);
    std::erase_if(file.branches, is_untouched);
    std::erase_if(file.blocks, [&](const StatementBlock& block) {
      return !change.TouchesCode(path, block.line, block.last_line);
    });
    if (!file.lines.empty() || !file.blocks.empty() || !file.branches.empty())
      builder.Add(run.rows[row], std::move(file));
  }
  return std::move(builder).Finish();
}

// A finding on a whole file is touched with any of its lines.
absl::StatusOr<Run> FindingsOf(const Run& run, const ChangedLines& change) {
  FindingsBuilder builder(run.path);
  for (RowId row = 0; row < run.occurrences.size(); ++row) {
    const std::string_view path = run.rows.file(row);
    for (const Occurrence& each : run.occurrences[row]) {
      if (change.Touches(path, each.line, each.line > 0 ? each.line : UINT32_MAX))
        builder.Add(run.rows.name(row), path, each.line, each.column, each.message);
    }
  }
  return std::move(builder).Finish();
}

std::string_view ExtensionOf(std::string_view path) {
  return path.substr(std::min(path.rfind('.'), path.size()));
}

// The files that a run has, and where.
class ReportedFiles {
 public:
  explicit ReportedFiles(const Run& run) {
    std::set<std::string_view> all;
    for (RowId row = 0; row < run.rows.size(); ++row) all.insert(run.rows.file(row));
    for (const std::string_view path : all) {
      if (!IsInProject(run, path)) {
        if (!path.empty() && !path.starts_with("/usr/"))
          unresolved_.emplace(FileNameOf(path), path);
        continue;
      }
      resolved_.insert(path);
      places_.emplace(FolderOf(path), ExtensionOf(path));
    }
  }

  bool any_resolved() const { return !resolved_.empty(); }
  bool Has(std::string_view path) const { return resolved_.contains(path); }

  // An error if a path that could not be resolved may mean this file.
  absl::Status CheckHasNoNamesake(std::string_view path) const {
    const auto found = unresolved_.find(FileNameOf(path));
    if (found == unresolved_.end()) return absl::OkStatus();
    return Error(
        "it cannot be told whether the report's %s is the changed %s; write the report below the "
        "folder that its paths start from",
        Quoted(found->second), path);
  }

  // Whether the file is no test, and stands beside or below a reported one of its language.
  bool WouldHave(const std::string& path) const {
    if (Contains(Lower(path), "test") || Contains(path, "spec.")) return false;
    for (std::string folder = FolderOf(path);; folder = FolderOf(folder)) {
      if (places_.contains({folder, ExtensionOf(path)})) return true;
      if (folder.empty()) return false;
    }
  }

 private:
  std::set<std::string_view> resolved_;
  std::map<std::string, std::string_view> unresolved_;         // By base name.
  std::set<std::pair<std::string, std::string_view>> places_;  // Folders and extensions.
};

std::vector<std::string> WarnOfLeftOut(const Run& run, const std::vector<std::string>& paths) {
  if (paths.empty()) return {};
  return {Cat(run.path, " lacks the changed ", paths[0],
              paths.size() > 1 ? Cat(" and ", Counted(paths.size() - 1, "more file")) : "",
              "; have the tool report files that no test loads, or `exclude` them")};
}

}  // namespace
}  // namespace touched

absl::StatusOr<ComparisonPtr> OfTouchedLines(const Comparison& comparison,
                                             const ChangedLines& change) {
  const Run& whole = comparison.current();
  const bool is_coverage = whole.HasKind(Kind::kCoverage);
  ASSIGN_OR_RETURN(Run run, is_coverage ? touched::CoverageOf(whole, change)
                                        : touched::FindingsOf(whole, change));
  run.project = whole.project;
  Sides sides = {.source = comparison.sides().source,
                 .current = {std::make_shared<const Run>(std::move(run))}};
  if (!is_coverage) {
    ASSIGN_OR_RETURN(Run clean, FindingsBuilder(whole.path).Finish());
    sides.baseline =
        Baseline{.records = {{.runs = {std::make_shared<const Run>(std::move(clean))}}}};
  }
  return Comparison::Make(std::move(sides), 1);
}

ItemSet TouchedFunctions(const Comparison& comparison, const ChangedLines& change) {
  const Rows& rows = comparison.current().rows;
  std::set<std::pair<std::string_view, uint32_t>> starts;
  const ItemSet in_touched_files = ItemSet::All(rows.size()).Where([&](Item row) {
    return change.files.contains(rows.file(row));
  });
  in_touched_files.ForEach([&](Item row) { starts.emplace(rows.file(row), rows.line(row)); });
  return in_touched_files.Where([&](Item row) {
    const auto next = starts.upper_bound({rows.file(row), rows.line(row)});
    const uint32_t reach =
        next != starts.end() && next->first == rows.file(row) ? next->second - 1 : UINT32_MAX;
    return change.TouchesCode(rows.file(row), rows.line(row),
                              rows.last_line(row) > 0 ? rows.last_line(row) : reach);
  });
}

absl::StatusOr<std::vector<std::string>> CheckSeesChange(const Rule& rule,
                                                         const Comparison& comparison,
                                                         const ChangedLines& change) {
  const Run& run = comparison.current();
  const touched::ReportedFiles reported(run);
  const bool is_coverage = run.HasKind(Kind::kCoverage);
  if (!reported.any_resolved() && !run.Has(&KindPolicy::missing_is_zero))
    return Error(
        "`changed` needs to know where each row is, and %s names no file of this repository",
        run.path);
  if (is_coverage && rule.NeedsBaseline())
    return Error(
        "the changed lines have no baseline to compare with; hold them to a `min` or a `max`");
  std::vector<std::string> left_out;
  for (const auto& [path, lines] : change.files) {
    if (reported.Has(path) || lines.code.empty() || MatchesAny(rule.exclude, path)) continue;
    RETURN_IF_ERROR(reported.CheckHasNoNamesake(path));
    if (!is_coverage || (!rule.match.empty() && !MatchesAny(rule.match, path))) continue;
    if (comparison.baseline().FindColumn(kCoverage, comparison.baseline().rows.Find({path})) !=
        nullptr) {
      return Error(
          "%s lacks the changed %s, which the baseline has; if its tests ran and it has no code "
          "left, run `noworse accept`",
          run.path, path);
    }
    if (reported.WouldHave(path)) left_out.push_back(path);
  }
  return touched::WarnOfLeftOut(run, left_out);
}

}  // namespace noworse
