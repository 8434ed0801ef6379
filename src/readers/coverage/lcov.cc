// lcov's tracefile. A file may recur for each test and each capture, so its totals only check its
// own record.

#include <functional>

#include "base/limits.h"
#include "io/lines.h"
#include "model/coverage.h"
#include "readers/coverage/formats.h"

namespace noworse {
namespace lcov {
namespace {

// Removes "12,".
bool ConsumeLineNumber(std::string_view& text, uint32_t& line) {
  constexpr size_t kMostDigits = 9;
  size_t digits = 0;
  for (line = 0; digits < std::min(text.size(), kMostDigits) && IsDigit(text[digits]); ++digits)
    line = 10 * line + (text[digits] - '0');
  text.remove_prefix(digits);
  return digits > 0 && ConsumePrefix(text, ",");
}

// Unset for what is no count. Counters that raced can be negative, and some tools write 1e+06.
std::optional<bool> WasHit(std::string_view count) {
  if (count.size() == 1 && IsDigit(count[0])) return count[0] != '0';
  if (count == "-") return false;
  const std::optional<double> number = ParseNumber(Trim(count));
  return number && std::isfinite(*number) ? std::optional(*number > 0) : std::nullopt;
}

class Parser {
 public:
  explicit Parser(Input& input) : lines_(input), builder_(input.path()) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; lines_.Next(line);) {
      if (!Take(line)) return status_;
    }
    RETURN_IF_ERROR(lines_.status());
    // llvm-cov states a few more, since it counts a line once for each function that has it.
    if (name_.empty() && 4 * stated_in_all_ > 5 * listed_in_all_)
      return lines_.Fail(
          "its LF: totals state %d lines, but it lists only %d; write it again, and edit no DA: "
          "lines out",
          stated_in_all_, listed_in_all_);
    if (name_.empty()) return std::move(builder_).Finish();
    return lines_.Fail(
        "the file is cut off before end_of_record; check the command that writes it");
  }

 private:
  // These return false once `status_` has the error.
  bool Take(std::string_view line) {
    if (ConsumePrefix(line, "DA:")) return ReadLine(line);
    return ConsumePrefix(line, "BRDA:") ? ReadBranch(line) : ReadOther(Trim(line));
  }

  bool Expected(std::string_view what, std::string_view found) {
    status_ = lines_.Fail("expected %s, found %s", what, Quoted(found));
    return false;
  }

  bool Add(uint32_t line, uint32_t key, bool hit, std::vector<Probe>& probes) {
    if (name_.empty()) return Expected("SF: and a file's name first", "a line's count");
    if (probes.size() <= limits::kProbes) probes.push_back({line, key, hit});
    return true;
  }

  // "line,count[,checksum]"
  bool ReadLine(std::string_view text) {
    std::string_view rest = text;
    uint32_t line = 0;
    const std::optional<bool> hit =
        ConsumeLineNumber(rest, line) ? WasHit(ConsumeUntil(rest, ',')) : std::nullopt;
    return hit ? Add(line, 0, *hit, file_.lines) : Expected("a line and its count after DA:", text);
  }

  // "line,block,branch,count", where the branch may be any text.
  bool ReadBranch(std::string_view text) {
    std::string_view rest = text;
    uint32_t line = 0;
    // Node writes this for a branch that it cannot place.
    const bool has_place = ConsumePrefix(rest, "undefined,") || ConsumeLineNumber(rest, line);
    const size_t comma = has_place ? rest.rfind(',') : std::string_view::npos;
    const std::optional<bool> hit =
        comma != std::string_view::npos ? WasHit(rest.substr(comma + 1)) : std::nullopt;
    if (!hit) return Expected("a line, a block, a branch and its count after BRDA:", text);
    // "U" before the block marks a branch that cannot be reached.
    if (Contains(rest.substr(0, rest.find(',')), "U")) return true;
    // The keys decide whether the branches must be sorted, so they are the same in every run.
    return Add(line, std::hash<std::string_view>()(rest.substr(0, comma)) & INT32_MAX, *hit,
               file_.branches);
  }

  bool ReadOther(std::string_view line) {
    if (line == "end_of_record") {
      if (stated_lines_ > 0 && file_.lines.empty())
        return Expected("the lines' counts, as DA:", line);
      stated_in_all_ += std::max<uint64_t>(stated_lines_, file_.lines.size());
      listed_in_all_ += file_.lines.size();
      // A copy has no spare room, and the next record reuses these lists.
      if (!name_.empty()) builder_.Add({name_}, file_);
      name_.clear();
      file_.lines.clear();
      file_.branches.clear();
      stated_lines_ = 0;
    } else if (line.starts_with("SF:") || line.starts_with("KF:")) {
      if (!name_.empty()) return Expected("end_of_record", line);
      name_ = Trim(line.substr(3));
      if (name_.empty()) return Expected("a file's name", line);
    } else if (line.starts_with("LF:")) {
      stated_lines_ =
          std::min<uint64_t>(ParseUnsigned(Trim(line.substr(3))).value_or(1), UINT32_MAX);
    } else if (!line.empty() && line[0] != '#' && !HasTag(line)) {
      return Expected("a line of lcov, such as DA:12,1", line);
    }
    return true;
  }

  // As "FNDA:" is. Versions add tags, so any is allowed.
  static bool HasTag(std::string_view line) {
    const size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return end >= 2 && end < line.size() && line[end] == ':';
  }

  LineReader lines_;
  CoverageBuilder builder_;
  std::string name_;  // Empty between records.
  FileCoverage file_;
  uint64_t stated_lines_ = 0;
  uint64_t stated_in_all_ = 0;
  uint64_t listed_in_all_ = 0;
  absl::Status status_;
};

}  // namespace
}  // namespace lcov

bool IsLcov(std::string_view head) {
  for (head = TrimLeft(head); head.starts_with("TN:") || head.starts_with('#');
       head = TrimLeft(head))
    ConsumeUntil(head, '\n');
  return head.starts_with("SF:") || head.starts_with("KF:");
}

absl::StatusOr<Run> ReadLcov(Input& input, const ReadOptions& /*options*/) {
  return lcov::Parser(input).Read();
}

}  // namespace noworse
