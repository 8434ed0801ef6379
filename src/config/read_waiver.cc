// Reads the keys of one waiver.

#include "absl/time/civil_time.h"
#include "base/text.h"
#include "config/sections.h"

namespace noworse {
namespace {

// Writing it back refuses both other spellings and days that do not exist.
bool IsCalendarDay(const std::string& text) {
  absl::CivilDay day;
  return text.size() == std::string_view("YYYY-MM-DD").size() && IsDigit(text.front()) &&
         absl::ParseCivilTime(text, &day) && absl::FormatCivilTime(day) == text;
}

}  // namespace

Waiver ReadWaiver(Mapping& fields) {
  Waiver waiver{.source = fields.PatternList("source"),
                .match = fields.PatternList("match"),
                .metric = fields.PatternList("metric"),
                .group = fields.PatternList("group"),
                .up_to = fields.OneAmount("up_to"),
                .reason = fields.Text("reason"),
                .until = fields.Text("until"),
                .place = fields.place()};
  if (fields.Text("rule").empty()) {
    fields.Fail("rule", "a waiver needs \"rule\", the id of the rule that it waives");
  }
  for (Pattern& rule : fields.PatternList("rule")) waiver.rule = std::move(rule);
  if (waiver.reason.empty()) {
    fields.Fail("reason", "a waiver needs a \"reason\", which reports show beside what it waives");
  }
  if (!waiver.until.empty() && !IsCalendarDay(waiver.until)) {
    fields.Fail("until", Cat("until: expected a date that exists, as YYYY-MM-DD, found ",
                             Quoted(waiver.until)));
  }
  return waiver;
}

}  // namespace noworse
