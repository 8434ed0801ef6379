#include "project/vanishing.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "git/path_set.h"
#include "io/files.h"
#include "model/file_roles.h"
#include "project/linter_settings.h"

namespace noworse {
namespace {

Names FilesWithFindings(const Run& run) {
  Names files;
  for (RowId row = 0; row < run.rows.size(); ++row) files.emplace(run.rows.group(row));
  return files;
}

// Of the unchanged files that had findings, those that the linter seems not to have looked at. One
// that lists its clean files tells. Otherwise it is all of them, or all in one top folder, if none
// has a finding left.
Names FindUnseen(const Names& unchanged, const Run& current, bool has_code_changed) {
  const Names found = FilesWithFindings(current);
  Names clean;
  for (const std::string& file : current.clean_files)
    clean.insert(FileNameOf(ReplaceAll(file, "\\", "/")));
  Names unseen = unchanged;
  std::erase_if(unseen, [&](const std::string& file) {
    return found.contains(file) || clean.contains(FileNameOf(file));
  });
  if (!clean.empty()) return unseen;
  // One fix elsewhere, as of a type, may well clear a single file.
  if (unseen.size() == unchanged.size() &&
      (unseen.size() > 1 || (found.empty() && !has_code_changed)))
    return unseen;
  const auto top_of = [](std::string_view file) {
    return std::string(file.substr(0, file.find('/') + 1));
  };
  std::map<std::string, Names> by_folder;
  for (const std::string& file : unseen) by_folder[top_of(file)].insert(file);
  for (const std::string& file : found) by_folder.erase(top_of(file));
  const auto lost =
      std::ranges::find_if(by_folder, [](const auto& each) { return each.second.size() > 1; });
  return lost != by_folder.end() ? lost->second : Names();
}

// Those of the files with a finding that no edit to other code can remove. Ruff and Flake8 read
// each file by itself, though their rules on imports and packages ask which other files exist.
Names WithOwnFindings(const Names& files, const Run& run) {
  static const RE2 kOfOneFile(R"([A-Z]+\d{3}|PL[A-Z]\d{4})", RE2::Latin1);
  static const RE2 kOfPackage(R"((I|INP|TCH?|TID|EXE)\d+|N999)", RE2::Latin1);
  Names own;
  for (RowId row = 0; row < run.rows.size(); ++row) {
    const std::string_view file = run.rows.group(row);
    const std::string_view rule = run.rows.name(row);
    if (files.contains(file) && LanguageOf(file) == "py" && RE2::FullMatch(rule, kOfOneFile) &&
        !RE2::FullMatch(rule, kOfPackage))
      own.emplace(file);
  }
  return own;
}

// Whether the file names a changed file of its language, as it would to import it.
bool UsesAny(const Git& git, const std::string& file, const std::vector<std::string>& changed) {
  const std::string text = ReadFile(JoinPath(git.root(), file)).value_or("");
  return std::ranges::any_of(changed, [&](const std::string& path) {
    if (!IsCode(path) || LanguageOf(path) != LanguageOf(file)) return false;
    std::string module = FileNameOf(path);
    module.resize(module.rfind('.'));
    if (module == "__init__" || module == "index" || module == "mod")
      module = FileNameOf(FolderOf(path));
    return RE2::PartialMatch(text, RE2(Cat("\\b", RE2::QuoteMeta(module), "\\b"), RE2::Latin1));
  });
}

// What has changed since the baseline's commit, apart from the source's own files.
struct Change {
  const Git& git;
  std::string commit;
  std::vector<std::string> changed;
  std::vector<std::string> untracked;
};

absl::StatusOr<Change> ChangeSince(const Project& project, const Source& source,
                                   std::string commit) {
  Change change = {(*project.repository().Open())->git(), std::move(commit)};
  ASSIGN_OR_RETURN(change.changed, change.git.FilesChangedSince(change.commit));
  ASSIGN_OR_RETURN(change.untracked, change.git.UntrackedFiles());
  ASSIGN_OR_RETURN(const auto store, project.StoreOf(source));
  const PathSet stored(change.git, "", store->paths());
  const PathSet outputs(change.git, project.config().folder, source.files);
  const auto is_output = [&](const std::string& path) {
    return stored.globs().Covers(path) || outputs.globs().Covers(path);
  };
  std::erase_if(change.changed, is_output);
  std::erase_if(change.untracked, is_output);
  return change;
}

// An untracked folder, such as one of installed packages, is full of other projects' settings. So a
// new file counts only above one of the `files`.
bool HasNewSettings(const Change& change, const Names& files) {
  const auto changes_settings = [&](const std::string& path) {
    return ChangesLintersSettings(change.git, change.commit, path);
  };
  const auto is_new_settings = [&](const std::string& path) {
    const auto is_below = [&](const std::string& file) { return IsInside(file, FolderOf(path)); };
    return MayHoldLintersSettings(path) && std::ranges::any_of(files, is_below) &&
           changes_settings(path);
  };
  return std::ranges::any_of(change.changed, changes_settings) ||
         std::ranges::any_of(change.untracked, is_new_settings);
}

// Those of the unchanged files whose loss of findings the change does not explain.
Names FindUnexplained(const Names& unchanged, const Run& before, const Run& now,
                      const Change& change, bool has_run) {
  Names own = WithOwnFindings(unchanged, before);
  const bool edits_code = std::ranges::any_of(change.changed, IsCode);
  Names files = FindUnseen(unchanged, now, edits_code);
  const auto may_be_fixed = [&](const std::string& file) {
    return !own.contains(file) && UsesAny(change.git, file, change.changed);
  };
  if (has_run && now.clean_files.empty() && std::ranges::all_of(files, may_be_fixed)) files.clear();
  for (const std::string& file : FilesWithFindings(now)) own.erase(file);
  // A lock file, or the like, may name another release of the linter. Without an edit to code, a
  // skipped file has nothing new to hide.
  const auto names_no_release = [](const std::string& path) {
    return IsCode(path) || IsProse(path) || MayHoldLintersSettings(path);
  };
  if (edits_code && std::ranges::all_of(change.changed, names_no_release)) files.merge(own);
  return files;
}

}  // namespace

absl::Status CheckFindingsMayVanish(const Project& project, const Source& source,
                                    std::span<const Record> baseline,
                                    std::span<const RunPtr> current) {
  const Run& now = *current.back();
  if (baseline.empty() || !now.HasKind(Kind::kFinding) || !project.repository().Open().ok())
    return absl::OkStatus();
  const Run& before = *baseline.back().runs.back();
  Names files = FilesWithFindings(before);
  if (std::ranges::includes(FilesWithFindings(now), files)) return absl::OkStatus();
  const std::string commit = project.CommitOf(source, baseline.back());
  if (commit.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Change change, ChangeSince(project, source, commit));
  // New settings or a fix in other code may remove findings, but the linter may also not have
  // started. A finding, its summary or an exit status shows that it ran.
  const bool has_run = now.rows.size() > 0 || now.says_clean || !source.run.empty();
  if (has_run && HasNewSettings(change, files)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<std::string> tracked, change.git.TrackedFiles());
  std::erase_if(files, [&](const std::string& file) {
    return !std::ranges::binary_search(tracked, file) ||
           std::ranges::binary_search(change.changed, file);
  });
  files = FindUnexplained(files, before, now, change, has_run);
  if (files.empty()) return absl::OkStatus();
  return Error(
      "%s: all findings are gone from %s that did not change, such as %s; "
      "check that the linter ran. If they are gone, run `noworse accept --force --source %s`",
      current[0]->path, Counted(files.size(), "file"), *files.begin(), source.name);
}

}  // namespace noworse
