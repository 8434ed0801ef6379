#include "git/changed_lines.h"

#include "absl/strings/escaping.h"
#include "base/text.h"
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

ChangedLines LinesOfPatch(std::string_view patch) {
  ChangedLines changed;
  std::vector<ChangedLines::Range>* ranges = nullptr;
  while (!patch.empty()) {
    std::string_view line = ConsumeUntil(patch, '\n');
    if (ConsumePrefix(line, "+++ ")) {
      ranges = &changed.files[PathInHeader(line)];
    } else if (line.starts_with("@@ ") && ranges != nullptr) {
      ConsumeUntil(line, '+');  // "@@ -12,3 +14,2 @@"
      std::string_view range = ConsumeWord(line);
      const auto first = static_cast<uint32_t>(ParseUnsigned(ConsumeUntil(range, ',')).value_or(0));
      const auto count = static_cast<uint32_t>(ParseUnsigned(range).value_or(1));
      ranges->push_back({count > 0 ? first : first + 1, count > 0 ? first + count - 1 : first});
    }
  }
  changed.files.erase("/dev/null");
  return changed;
}

}  // namespace

absl::StatusOr<ChangedLines> FindChangedLines(const Git& git, const std::string& base,
                                              const std::string& current) {
  if (base.empty()) {
    ASSIGN_OR_RETURN(const std::string nothing, git.Run({"hash-object", "-t", "tree", "--stdin"}));
    return FindChangedLines(git, nothing, current);
  }
  // The plumbing commands ignore the user's settings for diffs.
  std::vector<std::string> arguments = {current.empty() ? "diff-index" : "diff-tree",
                                        "--patch",
                                        "--unified=0",
                                        "--find-renames",
                                        "--no-prefix",
                                        "--ignore-submodules",
                                        "--output-indicator-new=>",
                                        base};
  if (!current.empty()) arguments.push_back(current);
  arguments.emplace_back("--");
  ASSIGN_OR_RETURN(const std::string patch, git.Run(std::move(arguments)));
  ChangedLines changed = LinesOfPatch(patch);
  if (!current.empty()) return changed;
  ASSIGN_OR_RETURN(const std::string untracked,
                   git.Run({"ls-files", "--others", "--exclude-standard", "-z"}));
  for (const std::string_view path : Split(untracked, '\0'))
    changed.files[std::string(path)] = {{1, UINT32_MAX}};
  return changed;
}

}  // namespace noworse
