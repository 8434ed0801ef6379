#include "git/changed_lines.h"

#include <filesystem>
#include <set>

#include "absl/strings/escaping.h"
#include "base/text.h"
#include "io/files.h"
#include "io/numbers.h"

namespace noworse {
namespace {

// Git puts a tab after a name with a space, and quotes an unusual one as C does.
std::string PathInHeader(std::string_view text) {
  ConsumeSuffix(text, "\t");
  std::string path(text);
  if (ConsumePrefix(text, "\"") && ConsumeSuffix(text, "\""))
    absl::CUnescape({text.data(), text.size()}, &path);
  return path;
}

// Reads a patch with no context, whose new lines start with ">" and old ones with "<".
class PatchReader {
 public:
  ChangedLines Read(std::string_view patch) && {
    while (!patch.empty()) {
      std::string_view line = ConsumeUntil(patch, '\n');
      if (ConsumePrefix(line, "+++ ")) {
        file_ = &changed_.files[PathInHeader(line)];
      } else if (line.starts_with("@@ ") && file_ != nullptr) {
        StartHunk(line);
      } else if ((line.starts_with('<') || line.starts_with('>')) && file_ != nullptr) {
        TakeLine(line[0] == '>', Trim(line.substr(1)));
      }
    }
    changed_.files.erase("/dev/null");
    return std::move(changed_);
  }

 private:
  // "@@ -12,3 +14,2 @@". With no new line, 14 is the line before the deleted ones.
  void StartHunk(std::string_view header) {
    ConsumeUntil(header, '+');
    std::string_view range = ConsumeWord(header);
    next_ = static_cast<uint32_t>(ParseUnsigned(ConsumeUntil(range, ',')).value_or(0));
    if (range == "0") ++next_;
  }

  void TakeLine(bool is_new, std::string_view text) {
    const ChangedLines::Range range = {next_, is_new ? next_ : next_ - 1};
    const auto add = [&](ChangedLines::Ranges& ranges) {
      if (ranges.empty() || ranges.back().last + 1 != range.first) ranges.push_back(range);
      ranges.back().last = range.last;
    };
    add(file_->lines);
    if (!text.empty() && !text.starts_with("//")) add(file_->code);
    next_ += is_new ? 1 : 0;
  }

  ChangedLines changed_;
  ChangedLines::File* file_ = nullptr;
  uint32_t next_ = 0;
};

// The plumbing commands ignore the user's settings for diffs.
absl::StatusOr<ChangedLines> Diff(const Git& git, const std::vector<std::string>& command) {
  std::vector<std::string> arguments = {command[0],
                                        "--patch",
                                        "--text",
                                        "--unified=0",
                                        "--find-renames",
                                        "--no-prefix",
                                        "--ignore-submodules",
                                        "--output-indicator-new=>",
                                        "--output-indicator-old=<"};
  arguments.insert(arguments.end(), command.begin() + 1, command.end());
  arguments.emplace_back("--");
  ASSIGN_OR_RETURN(const std::string patch, git.Run(std::move(arguments)));
  return PatchReader().Read(patch);
}

// Git sees a rename only between files that it tracks. So a copy of the index is told of the
// untracked files that may be deleted ones under another name.
absl::StatusOr<ChangedLines> DiffWorkingTree(const Git& git, const std::string& base) {
  ASSIGN_OR_RETURN(const std::string others,
                   git.Run({"ls-files", "--others", "--exclude-standard", "-z"}));
  ASSIGN_OR_RETURN(const std::string deleted,
                   git.Run({"diff-index", "--name-only", "--diff-filter=D", "-z", base, "--"}));
  const auto extension = [](std::string_view path) {
    return std::filesystem::path(path).extension();
  };
  std::set<std::string> extensions;
  for (const std::string_view path : Split(deleted, '\0')) {
    if (!path.empty()) extensions.insert(extension(path));
  }
  std::string suspects;
  std::vector<std::string_view> new_files;
  for (const std::string_view path : Split(others, '\0')) {
    if (path.empty() || path.ends_with('/')) continue;
    if (extensions.contains(extension(path))) {
      suspects.append(path).push_back('\0');
    } else {
      new_files.push_back(path);
    }
  }
  ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create());
  ASSIGN_OR_RETURN(const Git seeing,
                   suspects.empty() ? git : git.WithCopyOfIndex(JoinPath(scratch.path(), "index")));
  if (!suspects.empty()) {
    RETURN_IF_ERROR(
        seeing
            .Run({"add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"},
                 suspects)
            .status());
  }
  ASSIGN_OR_RETURN(ChangedLines changed, Diff(seeing, {"diff-index", base}));
  for (const std::string_view path : new_files)
    changed.files[std::string(path)] = {{{1, UINT32_MAX}}, {{1, UINT32_MAX}}};
  return changed;
}

}  // namespace

absl::StatusOr<ChangedLines> FindChangedLines(const Git& git, const std::string& base,
                                              const std::string& current) {
  if (!base.empty())
    return current.empty() ? DiffWorkingTree(git, base) : Diff(git, {"diff-tree", base, current});
  ASSIGN_OR_RETURN(const std::string nothing, git.Run({"hash-object", "-t", "tree", "--stdin"}));
  return FindChangedLines(git, nothing, current);
}

}  // namespace noworse
