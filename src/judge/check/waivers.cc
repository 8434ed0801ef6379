#include "judge/check/waivers.h"

#include <chrono>

#include "base/text.h"
#include "judge/check/name_matcher.h"

namespace noworse {
namespace {

bool IsNamedBy(const Waiver& waiver, const Check& check, Item item) {
  const auto fits = [](const Patterns& patterns, std::string_view text) {
    return patterns.empty() || MatchesAny(patterns, text);
  };
  const Identity identity = (*check.comparison)[item];
  return waiver.rule.Matches(check.rule->id) &&
         fits(waiver.source, check.comparison->sides().source) &&
         (waiver.match.empty() || MatchesName(waiver.match, *check.comparison, identity.name)) &&
         fits(waiver.metric, check.table->metric().name) && fits(waiver.group, identity.group);
}

bool IsPastUpTo(const Amount& up_to, const Check& check, const Violation& violation) {
  const Evidence& values = violation.evidence;
  const bool rising = violation.limit != nullptr
                          ? values.current > violation.limit->Threshold(values.baseline)
                          : check.better != Better::kHigher;
  return Limit::AnyChange(rising).IsWorse(values.current, up_to.value);
}

}  // namespace

std::string TodayInUtc() {
  const std::chrono::year_month_day day{
      std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now())};
  return absl::StrFormat("%04d-%02d-%02d", static_cast<int>(day.year()),
                         static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

WaiverMatch WaiverMatcher::Match(const Check& check, const Violation& violation) {
  using enum WaiverMatch::Result;
  WaiverMatch match;
  for (size_t i = 0; i < waivers_.size() && !match.waives(); ++i) {
    const Waiver& waiver = waivers_[i];
    if (!IsNamedBy(waiver, check, violation.item)) continue;
    const bool fits = !waiver.up_to || Fits(*waiver.up_to, check.table->metric());
    uses_[i].named = true;
    uses_[i].fitted = uses_[i].fitted || fits;
    if (!fits) uses_[i].misfit = WrongUnit(*waiver.up_to, check.table->metric());
    match = {&waiver, HasExpired(waiver)                                            ? kExpired
                      : !fits                                                       ? kOtherUnit
                      : waiver.up_to && IsPastUpTo(*waiver.up_to, check, violation) ? kPastUpTo
                                                                                    : kWaives};
  }
  return match;
}

void WaiverMatcher::ReportUnused(bool idle_too, std::vector<std::string>& warnings,
                                 std::vector<std::string>& errors) const {
  for (size_t i = 0; i < waivers_.size(); ++i) {
    const Waiver& waiver = waivers_[i];
    const std::string subject =
        Cat(waiver.place.Prefix(), "the waiver of ", Quoted(waiver.rule.text()));
    if (HasExpired(waiver)) {
      warnings.push_back(Cat(subject, " expired on ", waiver.until, "; remove or renew it"));
    } else if (uses_[i].named && !uses_[i].fitted) {
      errors.push_back(Cat(waiver.place.Prefix(), "up_to: ", uses_[i].misfit));
    } else if (idle_too && !uses_[i].named) {
      warnings.push_back(
          Cat(subject, " waives nothing", waiver.place.file.empty() ? "" : "; remove it"));
    }
  }
}

}  // namespace noworse
