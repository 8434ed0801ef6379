#include "git/changed_lines.h"

#include <algorithm>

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

}  // namespace

absl::StatusOr<ChangedLines> ChangedLines::Between(const Git& git, const std::string& base,
                                                   const std::string& current) {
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
  ChangedLines changed;
  ASSIGN_OR_RETURN(const std::string patch, git.Run(std::move(arguments)));
  changed.AddPatch(patch);
  if (!current.empty()) return changed;
  ASSIGN_OR_RETURN(const std::string untracked,
                   git.Run({"ls-files", "--others", "--exclude-standard", "-z"}));
  for (const std::string_view path : Split(untracked, '\0'))
    changed.files_[std::string(path)] = {{1, UINT32_MAX}};
  return changed;
}

void ChangedLines::AddPatch(std::string_view patch) {
  std::vector<Range>* ranges = nullptr;
  while (!patch.empty()) {
    std::string_view line = ConsumeUntil(patch, '\n');
    if (ConsumePrefix(line, "+++ ")) {
      ranges = &files_[PathInHeader(line)];
    } else if (line.starts_with("@@ ") && ranges != nullptr) {
      ConsumeUntil(line, '+');  // "@@ -12,3 +14,2 @@"
      std::string_view range = ConsumeWord(line);
      const auto first = static_cast<uint32_t>(ParseUnsigned(ConsumeUntil(range, ',')).value_or(0));
      const auto count = static_cast<uint32_t>(ParseUnsigned(range).value_or(1));
      if (count > 0) ranges->push_back({first, first + count - 1});
    }
  }
}

bool ChangedLines::Touches(std::string_view file, uint32_t first, uint32_t last) const {
  const auto found = files_.find(file);
  if (found == files_.end()) return false;
  const auto range = std::ranges::lower_bound(found->second, first, {}, &Range::last);
  return range != found->second.end() && range->first <= last;
}

}  // namespace noworse
