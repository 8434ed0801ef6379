#include "gate/unreported.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/text.h"
#include "io/files.h"
#include "io/path_glob.h"
#include "model/code_lines.h"
#include "model/combine.h"
#include "model/coverage.h"
#include "model/file_roles.h"
#include "model/unshipped.h"
#include "sources/fingerprints.h"

namespace noworse {
namespace {

std::string TextOf(const Run& run, std::string_view path) {
  return ReadFile(JoinPath(run.project->root, path)).value_or("");
}

// Whether its head says that it is generated, is built only for some systems, or is not to be
// covered.
bool ExcusesItself(std::string_view path, std::string_view text) {
  static const RE2 kHead(
      R"((?m)^//\s*(go:build|\+build) |Code generated .* DO NOT EDIT|@generated|(istanbul|v8|c8) ignore (file|start)|^# pragma: (no cover|exclude file))",
      RE2::Latin1);
  static const RE2 kSystem(
      R"(_(windows|darwin|\w*bsd|solaris|plan9|js|wasip1|wasm|android|ios|aix|386|arm|arm64|ppc64\w*|riscv64|s390x)\.go$)",
      RE2::Latin1);
  return RE2::PartialMatch(text.substr(0, 2000), kHead) || RE2::PartialMatch(path, kSystem);
}

// The statements of a file, as their first and last lines.
ChangedLines::Ranges StatementsIn(const std::vector<CodeLine>& lines) {
  ChangedLines::Ranges statements;
  for (uint32_t number = 1; number <= lines.size(); ++number) {
    const CodeLine& line = lines[number - 1];
    if (line.code.empty()) continue;
    if (!line.continues || statements.empty()) statements.push_back({number, number});
    statements.back().last = number;
  }
  return statements;
}

// What a report has, by which to tell whether another file belongs in it.
class ReportReach {
 public:
  explicit ReportReach(const Run& report) : project_(report.project.get()) {
    for (RowId row = 0; row < report.rows.size(); ++row) {
      const std::string_view file = report.rows.file(row);
      if (!report.IsInProject(file)) {
        outside_.emplace(file.substr(file.rfind('/') + 1), file);
        continue;
      }
      files_.emplace(file);
      for (std::string folder = FolderOf(file);
           folders_[std::string(LanguageOf(file))].insert(folder).second && !folder.empty();)
        folder = FolderOf(folder);
    }
  }

  // A path that names no file may mean any file of its name.
  bool MayHave(const std::string& path) const {
    if (files_.contains(path)) return true;
    const auto [first, last] = outside_.equal_range(FileNameOf(path));
    return std::any_of(first, last, [&](const auto& each) {
      return project_ == nullptr || !project_->Exists(each.second);
    });
  }

  // The length of the nearest folder above the path that holds code of its language, or -1.
  ptrdiff_t Nearness(const std::string& path) const {
    const auto found = folders_.find(LanguageOf(path));
    if (found == folders_.end() || !IsCode(path)) return -1;
    std::string folder = FolderOf(path);
    while (!found->second.contains(folder)) folder = FolderOf(folder);
    return std::ssize(folder);
  }

 private:
  const ProjectFiles* project_;
  Names files_;
  std::unordered_multimap<std::string_view, std::string_view> outside_;  // By base name.
  std::map<std::string, Names, std::less<>> folders_;                    // By language.
};

class Completer {
 public:
  Completer(const CoverageContext& context, const RunPtr& report)
      : context_(context), report_(report), reach_(*report), builder_(report->path) {
    const std::string folder =
        RelativePath(AbsolutePath(context.config.folder), report->project->root);
    // A checkout of another commit holds no rules file, so then the whole tree counts.
    const std::string base = folder.starts_with("..") ? "" : folder;
    if (context.source.paths.empty()) scope_.Add(base);
    for (std::string_view glob : context.source.paths) {
      const bool excludes = ConsumePrefix(glob, "!");
      scope_.Add(JoinPath(base, glob), excludes);
    }
  }

  void AddLeftOut(const Run& baseline, const Renames& renames) {
    for (RowId row = 0; row < baseline.rows.size(); ++row) {
      const auto renamed = renames.find(baseline.rows.name(row));
      const std::string path(renamed != renames.end() ? renamed->second : baseline.rows.name(row));
      const Column* lines = baseline.FindColumn(WeightOf(kCoverage), row);
      if (lines != nullptr && lines->At(row) > 0 && report_->IsInProject(path) &&
          !reach_.MayHave(path) && added_.insert(path).second)
        Add(path, nullptr);
    }
  }

  void AddChanged(const ChangedLines& change) {
    for (const auto& [path, lines] : change.files) {
      if (!lines.novel.empty() && !added_.contains(path) && BelongsInReport(path))
        Add(path, &change);
    }
  }

  absl::StatusOr<RunPtr> Finish() && {
    ASSIGN_OR_RETURN(Run lacking, std::move(builder_).Finish());
    if (lacking.rows.size() == 0) return report_;
    for (RowId row = 0; row < lacking.rows.size(); ++row)
      AddFingerprints(TextOf(*report_, lacking.rows.name(row)), lacking.coverage[row]);
    lacking.warnings.push_back(Cat(
        report_->path, " lacks ", lacking.rows.name(0),
        lacking.rows.size() > 1 ? Cat(" and ", Counted(lacking.rows.size() - 1, "more file")) : "",
        ", which therefore counts as not covered; write a test that loads it and have the tool "
        "measure it, or `exclude` it"));
    ASSIGN_OR_RETURN(Run whole, Combine(std::array<RunPart, 2>{{{report_.get()}, {&lacking}}}));
    return std::make_shared<const Run>(std::move(whole));
  }

 private:
  // The part of the path that the report's own files share says nothing about this file. Of several
  // sources, a file belongs to that whose files are nearest.
  bool BelongsInReport(const std::string& path) {
    const ptrdiff_t nearness = reach_.Nearness(path);
    if (nearness < 0 || reach_.MayHave(path) || !scope_.Covers(path) ||
        IsTestCode(*report_->project, path, nearness) ||
        IsAuxiliary(*report_->project, path, nearness))
      return false;
    if (others_.empty()) {
      for (const RunPtr& other : context_.reports) others_.emplace_back(*other);
    }
    return std::ranges::none_of(others_, [&](const ReportReach& other) {
      return other.MayHave(path) || other.Nearness(path) > nearness;
    });
  }

  // With `change`, only the statements that it wrote.
  void Add(const std::string& path, const ChangedLines* change) {
    const std::string text = TextOf(*report_, path);
    const std::vector<CodeLine> lines = ScanCode(path, text);
    if (HasOnlyDeclarations(path, lines) || (change != nullptr && ExcusesItself(path, text)))
      return;
    FileCoverage file;
    for (const auto& [first, last] : StatementsIn(lines)) {
      if (StartsStatement(lines[first - 1]) &&
          (change == nullptr || change->Touches(path, first, last, &ChangedLines::File::novel)))
        file.lines.push_back({first});
    }
    if (!file.lines.empty()) builder_.Add({path}, std::move(file));
  }

  const CoverageContext& context_;
  const RunPtr& report_;
  ReportReach reach_;
  std::vector<ReportReach> others_;
  PathGlobs scope_;
  Names added_;
  CoverageBuilder builder_;
};

ChangedLines::Ranges WithCode(const ChangedLines::Ranges& ranges,
                              const std::vector<CodeLine>& lines) {
  ChangedLines::Ranges kept;
  for (const auto& [first, last] : ranges) {
    for (uint32_t number = first; number <= std::min<size_t>(last, lines.size()); ++number) {
      if (IsWordy(lines[number - 1].code)) kept.push_back({number, number});
    }
  }
  return kept;
}

}  // namespace

ChangedLines WithStatements(ChangedLines change, const Run& coverage) {
  for (RowId row = 0; coverage.project && row < coverage.rows.size(); ++row) {
    const std::string_view path = coverage.rows.file(row);
    const auto found = change.files.find(path);
    if (found == change.files.end() || !IsCode(path)) continue;
    const std::vector<CodeLine> lines = ScanCode(path, TextOf(coverage, path));
    found->second.novel = WithCode(found->second.novel, lines);
    found->second.fresh = WithCode(found->second.fresh, lines);
    for (const ChangedLines::Range& each : StatementsIn(lines)) {
      if (each.last > each.first &&
          change.Touches(path, each.first, each.last, &ChangedLines::File::novel))
        found->second.statements.push_back(each);
    }
  }
  return change;
}

absl::Status AddUnreportedFiles(const CoverageContext& context, Sides& sides) {
  RunPtr& report = sides.current.back();
  if (!report->HasKind(Kind::kCoverage) || !report->project || sides.partial ||
      context.source.group_by_file)
    return absl::OkStatus();
  Completer completer(context, report);
  if (!sides.records().empty())
    completer.AddLeftOut(*sides.records().back().runs.back(), sides.renamed_files);
  if (context.change != nullptr) completer.AddChanged(*context.change);
  ASSIGN_OR_RETURN(const RunPtr whole, std::move(completer).Finish());
  report = whole;
  sides.is_complete = true;
  return absl::OkStatus();
}

}  // namespace noworse
