#include "store/format/record_lines.h"

#include <bit>
#include <cmath>

#include "base/text.h"
#include "io/numbers.h"
#include "io/scan.h"
#include "store/format/escape.h"

namespace noworse::format_read {
namespace {

// Whether the end of a LineReader's line has neither a tab nor an escape.
bool IsOnePlainField(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += scan::kBlock) {
    const uint32_t marks = scan::Equal(&text[at], '\t') | scan::Equal(&text[at], '\\');
    if (marks != 0) return at + std::countr_zero(marks) >= text.size();
  }
  return true;
}

}  // namespace

bool IsConflictMarker(std::string_view line) {
  return line.starts_with("<<<<<<<") || line.starts_with("=======") ||
         line.starts_with(">>>>>>>") || line.starts_with("|||||||");
}

bool ConsumeUnusualValue(std::string_view& text, char separator, double& value) {
  const std::optional<double> number = ParseNumber(ConsumeUntil(text, separator));
  value = number.value_or(0);
  return number.has_value();
}

bool RecordLines::IsDirective(std::string_view directive, std::string_view& rest) const {
  rest = line_;
  return ConsumeUntil(rest, '\t') == directive;
}

absl::Status RecordLines::ReadText(std::string_view directive, std::string& into) {
  std::string_view rest;
  if (!IsDirective(directive, rest)) return absl::OkStatus();
  const std::optional<std::string_view> text = Unescape(rest, buffers_[0]);
  if (!text) return Expected("text with valid escapes");
  into = *text;
  Advance();
  return absl::OkStatus();
}

absl::Status RecordLines::ReadAmount(std::string_view directive, double& into) {
  std::string_view rest;
  if (!IsDirective(directive, rest) || !ConsumeValue(rest, '\t', into) || !rest.empty() ||
      !std::isfinite(into)) {
    return Expected(Cat(directive, " and a number"));
  }
  Advance();
  return absl::OkStatus();
}

bool RecordLines::ParseIdentity(std::string_view fields, std::string_view usual_group,
                                Identity& identity) {
  identity = {.name = fields, .group = usual_group};
  if (IsOnePlainField(fields)) return true;
  const std::array parts = {&identity.name, &identity.group, &identity.variant};
  for (size_t i = 0; i < parts.size() && !fields.empty(); ++i) {
    const std::optional<std::string_view> part = Unescape(ConsumeUntil(fields, '\t'), buffers_[i]);
    if (!part) return false;
    *parts[i] = *part;
  }
  return fields.empty();
}

bool RecordLines::Skip(std::string_view line) {
  if (line_ != line) return false;
  Advance();
  return true;
}

absl::Status RecordLines::Damaged(size_t line, std::string_view cause) const {
  return absl::DataLossError(absl::StrFormat("%s:%d: %s", input_.path(), line, cause));
}

absl::Status RecordLines::Expected(std::string_view what) {
  if (!lines_.status().ok()) return lines_.status();
  const size_t line = std::max<size_t>(lines_.number(), 1);
  if (IsConflictMarker(line_)) return Damaged(line, "the baseline has a merge conflict");
  const std::string cause = Cat("expected ", what, ", found ", Quoted(line_));
  const bool cut = line_.empty() || (!lines_.Next(line_) && input_.lacked_final_newline());
  return Damaged(line, cut ? "the baseline is cut off before its last line, @end" : cause);
}

}  // namespace noworse::format_read
