#include "readers/ci_log.h"

#include <algorithm>

#include "base/text.h"

namespace noworse {
namespace {

// Consumes text of the given shape, in which 9 stands for any digit.
bool ConsumeShape(std::string_view& text, std::string_view shape) {
  const auto fits = [](char wanted, char c) { return wanted == '9' ? IsDigit(c) : wanted == c; };
  if (!std::ranges::equal(shape, text.substr(0, shape.size()), fits)) return false;
  text.remove_prefix(shape.size());
  return true;
}

// Bytes in a leading "2026-01-02T03:04:05.678Z ", "[03:04:05] " or the like; 0 if there is none.
size_t TimestampLength(std::string_view line) {
  std::string_view rest = line;
  const bool bracketed = ConsumePrefix(rest, "[");
  if (ConsumeShape(rest, "9999-99-99") && !ConsumePrefix(rest, "T")) ConsumePrefix(rest, " ");
  if (!ConsumeShape(rest, "99:99:99")) return 0;
  if (ConsumeShape(rest, ".9")) {
    while (ConsumeShape(rest, "9")) {
    }
  }
  if (!ConsumePrefix(rest, "Z") && !ConsumeShape(rest, "+99:99")) ConsumeShape(rest, "-99:99");
  if (bracketed && !ConsumePrefix(rest, "]")) return 0;
  if (!ConsumeShape(rest, " 99O")) ConsumeShape(rest, " 99E");  // GitLab's stream marks.
  if (!rest.empty() && rest[0] != '\n' && !ConsumePrefix(rest, " ")) return 0;
  return line.size() - rest.size();
}

// As TimestampLength(), also after the job and step that `gh run view --log` puts first.
size_t LogPrefixLength(std::string_view line) {
  if (const size_t length = TimestampLength(line)) return length;
  std::string_view rest = line;
  ConsumeUntil(rest, '\t');
  ConsumeUntil(rest, '\t');
  const size_t length = TimestampLength(rest);
  return length > 0 && Contains(rest.substr(0, length), "Z") ? line.size() - rest.size() + length
                                                             : 0;
}

// The number of spaces, 1 or 2, that follow each timestamp; 0 unless most lines have one.
size_t LogTimestampGap(std::string_view text) {
  constexpr size_t kLinesToJudgeBy = 50;
  size_t lines = 0;
  size_t stamped = 0;
  size_t gap = 2;
  while (!text.empty() && lines < kLinesToJudgeBy) {
    const std::string_view line = TrimRight(ConsumeUntil(text, '\n'));
    if (line.empty()) continue;
    ++lines;
    const size_t prefix = LogPrefixLength(line);
    if (prefix == 0) continue;
    ++stamped;
    // Only Jenkins puts two, and it writes the time of day bare.
    if (line[2] != ':' || (prefix < line.size() && line[prefix] != ' ')) gap = 1;
  }
  return stamped * 2 > lines ? gap : 0;
}

void StripLogPrefixes(std::string& text, size_t gap) {
  size_t kept = 0;
  for (size_t from = 0; from < text.size();) {
    const size_t end = std::min(text.find('\n', from), text.size() - 1) + 1;
    const size_t prefix = LogPrefixLength(std::string_view(text).substr(from, end - from));
    from += prefix;
    if (prefix > 0 && gap > 1 && text[from] == ' ') ++from;
    std::copy(text.data() + from, text.data() + end, text.data() + kept);
    kept += end - from;
    from = end;
  }
  text.resize(kept);
}

}  // namespace

absl::StatusOr<bool> DropLogTimestamps(Input& input) {
  constexpr size_t kBytesToJudgeBy = 8192;
  ASSIGN_OR_RETURN(const std::string_view head, input.Head(kBytesToJudgeBy));
  const size_t gap = LogTimestampGap(head.substr(0, kBytesToJudgeBy));
  if (gap > 0) input.SetFilter([gap](std::string& lines) { StripLogPrefixes(lines, gap); });
  return gap > 0;
}

}  // namespace noworse
