#include "git/patch.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <tuple>

#include "base/text.h"
#include "base/utf8.h"

namespace noworse {

Patch::Patch(const Git& git, const std::string& base, const std::string& current,
             const std::string& path) {
  static const RE2 kHunk(R"(^@@ -(\d+)\S* \+(\d+))", RE2::Latin1);
  constexpr size_t kLongestLine = 200;
  std::vector<std::string> arguments = {current.empty() ? "diff-index" : "diff-tree", "--unified=2",
                                        base};
  if (!current.empty()) arguments.push_back(current);
  arguments.insert(arguments.end(), {"--", path});
  const std::string diff = git.Run(std::move(arguments)).value_or("");
  Line next;
  for (std::string_view rest = diff; !rest.empty();) {
    const std::string_view text = ConsumeUntil(rest, '\n');
    if (RE2::PartialMatch(text, kHunk, &next.before, &next.now)) {
      ++next.hunk;
    } else if (next.hunk > 0 && !text.starts_with('\\')) {
      lines_.emplace_back(next).text = TrimRight(Utf8Prefix(text, kLongestLine));
      if (!text.starts_with('+')) ++next.before;
      if (!text.starts_with('-')) ++next.now;
    }
  }
}

std::vector<std::string> Patch::Near(uint32_t line) const {
  constexpr ptrdiff_t kReach = 12;
  // Of removed lines that are equally near, the last stands next to what took their place.
  const auto nearest = std::ranges::min_element(lines_, {}, [&](const Line& each) {
    const bool is_edit = each.text.starts_with('+') || each.text.starts_with('-');
    return std::tuple(!is_edit, std::abs(each.now - line), lines_.data() - &each);
  });
  std::vector<std::string> near;
  for (auto each = lines_.begin(); each != lines_.end(); ++each) {
    const ptrdiff_t distance = std::abs(each - nearest);
    if (each->hunk == nearest->hunk && distance <= kReach + 1)
      near.push_back(distance <= kReach ? each->text : "…");
  }
  return near;
}

uint32_t Patch::LineBefore(uint32_t line) const {
  int64_t shift = 0;
  std::deque<int64_t> removed;
  for (const Line& each : lines_) {
    if (each.now > line) break;
    if (each.text.starts_with('-')) {
      removed.push_back(each.before);
      ++shift;
    } else if (!each.text.starts_with('+')) {
      removed.clear();
    } else {
      if (each.now == line) return removed.empty() ? 0 : static_cast<uint32_t>(removed.front());
      if (!removed.empty()) removed.pop_front();
      --shift;
    }
  }
  return static_cast<uint32_t>(line + shift);
}

}  // namespace noworse
