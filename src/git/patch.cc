#include "git/patch.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "base/text.h"
#include "base/utf8.h"

namespace noworse {
namespace {

struct HunkLine {
  std::string_view text;
  size_t hunk = 0;
  int64_t number = 0;  // In the current file. A removed line has that of the next.
};

std::vector<HunkLine> LinesOf(std::string_view diff) {
  static const RE2 kHunk(R"(^@@ \S+ \+(\d+))", RE2::Latin1);
  std::vector<HunkLine> lines;
  size_t hunk = 0;
  for (int64_t number = 0; !diff.empty();) {
    const std::string_view text = ConsumeUntil(diff, '\n');
    if (RE2::PartialMatch(text, kHunk, &number)) {
      ++hunk;
    } else if (hunk > 0 && !text.starts_with('\\')) {
      lines.push_back({text, hunk, number});
      if (!text.starts_with('-')) ++number;
    }
  }
  return lines;
}

}  // namespace

std::vector<std::string> PatchNear(const Git& git, const std::string& base,
                                   const std::string& current, const std::string& path,
                                   uint32_t line) {
  constexpr ptrdiff_t kReach = 9;
  constexpr size_t kLongestLine = 200;
  std::vector<std::string> arguments = {current.empty() ? "diff-index" : "diff-tree", "--unified=2",
                                        base};
  if (!current.empty()) arguments.push_back(current);
  arguments.insert(arguments.end(), {"--", path});
  const std::string diff = git.Run(std::move(arguments)).value_or("");
  const std::vector<HunkLine> lines = LinesOf(diff);
  // Of removed lines that are equally near, the last stands next to what took their place.
  const auto nearest = std::ranges::min_element(lines, {}, [&](const HunkLine& each) {
    const bool is_edit = each.text.starts_with('+') || each.text.starts_with('-');
    return std::tuple(!is_edit, std::abs(each.number - line), lines.data() - &each);
  });
  std::vector<std::string> patch;
  for (auto each = lines.begin(); each != lines.end(); ++each) {
    if (each->hunk == nearest->hunk && std::abs(each - nearest) <= kReach)
      patch.emplace_back(TrimRight(Utf8Prefix(each->text, kLongestLine)));
  }
  return patch;
}

}  // namespace noworse
