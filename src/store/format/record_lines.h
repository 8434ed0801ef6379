#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "base/status.h"
#include "io/lines.h"
#include "io/scan_number.h"
#include "model/rows.h"

// The lines and fields of a baseline, for the files that read one.
namespace noworse::format_read {

// The rows or frames after which the file's size is taken as a guide to how many will follow.
inline constexpr size_t kManyEntries = 4096;

bool IsConflictMarker(std::string_view line);

// One with a sign, an exponent or no digits.
bool ConsumeUnusualValue(std::string_view& text, char separator, double& value);

// Removes a number and the `separator` after it. The text is the end of a LineReader's line.
[[gnu::always_inline]] inline bool ConsumeValue(std::string_view& text, char separator,
                                                double& value) {
  const char* start = text.data();
  const char* end = start + text.size();
  const char* after = ScanNumber(start, end, value);
  if (after == nullptr || (*after != separator && after != end)) {
    return ConsumeUnusualValue(text, separator, value);
  }
  text = {std::min(after + 1, end), end};
  return true;
}

// Stands on one line at a time. What reads something starts at its first line, and stops at the
// first that is not its own.
class RecordLines {
 public:
  explicit RecordLines(Input& input) : input_(input), lines_(input) {}

  // Empty at the end.
  std::string_view line() const { return line_; }
  size_t number() const { return lines_.number(); }
  bool at_end() const { return line_.empty() && lines_.status().ok(); }
  const Input& input() const { return input_; }

  // To the next line that is not blank.
  void Advance() {
    while (lines_.Next(line_)) {
      if (!line_.empty()) return;
    }
    line_ = {};
  }
  bool Skip(std::string_view line);

  // Whether the line is the directive; if so, `rest` has its fields.
  bool IsDirective(std::string_view directive, std::string_view& rest) const;
  // A line that may be left out.
  absl::Status ReadText(std::string_view directive, std::string& into);
  absl::Status ReadAmount(std::string_view directive, double& into);
  // `fields` end the line. The identity lasts until the next call of any kind.
  bool ParseIdentity(std::string_view fields, std::string_view usual_group, Identity& identity);

  absl::Status Damaged(size_t line, std::string_view cause) const;
  absl::Status Expected(std::string_view what);

 private:
  Input& input_;
  LineReader lines_;
  std::string_view line_;
  std::array<std::string, 3> buffers_;  // For fields with escapes.
};

}  // namespace noworse::format_read
