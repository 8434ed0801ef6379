#include "render/places.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "absl/strings/str_format.h"
#include "base/text.h"
#include "model/symbol_name.h"
#include "model/work.h"

namespace noworse {
namespace {

// A profile's finding has its symbol's amounts itself.
bool HasAmounts(const Cause& cause) {
  return cause.baseline && cause.current && !IsProfileMetric(cause.metric);
}

std::string ShareText(std::optional<double> share) {
  return share ? absl::StrFormat(", %.0f%% of the increase", *share) : "";
}

std::string CauseText(const Cause& cause, std::string_view tick) {
  std::string text = Cat(tick, BriefSymbol(cause.name), tick);
  if (!cause.file.empty() && cause.line > 0)
    text += Cat(" (", tick, PlaceText(PlaceOf(cause)), tick, cause.changed ? ", changed)" : ")");
  if (!HasAmounts(cause)) return text;
  text += Cat(": ", FigureOfWork(*cause.baseline), " → ",
              AmountOfWork(*cause.current, cause.metric), ShareText(cause.share));
  if (!cause.via.empty()) text += Cat(", mostly in ", tick, BriefSymbol(cause.via), tick);
  return text;
}

}  // namespace

std::vector<Detail> DetailsOfCauses(const Finding& finding, size_t most) {
  std::vector<Detail> details;
  const size_t shown = std::min(finding.causes.size(), most);
  for (const Cause& cause : std::span(finding.causes).first(shown)) {
    const bool is_itself = finding.causes.size() == 1 && !HasAmounts(cause) &&
                           PlainSymbol(cause.name) == PlainSymbol(finding.name);
    if (!is_itself)
      details.push_back({"cause", CauseText(cause, ""), CauseText(cause, "`"), PlaceOf(cause)});
    if (!cause.text.empty()) details.push_back({kQuote, QuoteOf(cause)});
  }
  if (shown < finding.causes.size())
    details.push_back({"cause", Counted(finding.causes.size() - shown, "smaller one")});
  return details;
}

std::string QuoteOf(const Cause& cause) {
  return cause.text.empty()
             ? ""
             : Cat(std::to_string(cause.line), " │ ", ReplaceAll(cause.text, "\t", " "));
}

std::string IncreaseOf(const Cause& cause) {
  if (!HasAmounts(cause) || !cause.share || !cause.line_increase) return "";
  const double part = *cause.line_increase / (*cause.current - *cause.baseline);
  // An edit can be the cause though little of the cost arises on its own line.
  constexpr double kLeastPart = 0.25;
  if (part < kLeastPart) return "";
  return Cat("+", AmountOfWork(*cause.line_increase, cause.metric), ShareText(part * *cause.share));
}

const Cause* CauseOfStory(const Report& report, std::string_view story) {
  const auto lead = std::ranges::find_if(report.findings, [&](const Finding& each) {
    return each.leads_story && each.story == story && !each.causes.empty();
  });
  return lead != report.findings.end() && !lead->causes[0].text.empty() ? lead->causes.data()
                                                                        : nullptr;
}

std::string PlaceText(const Location& location) {
  std::string place = location.file;
  if (location.line > 0) place += Cat(":", std::to_string(location.line));
  if (location.last_line > location.line) place += Cat("-", std::to_string(location.last_line));
  return place;
}

Location PlaceOf(const Cause& cause) { return {cause.file, cause.line, cause.line}; }

Detail DetailOf(const Location& location) {
  const std::string place = PlaceText(location);
  const std::string message = ReplaceAll(Trim(location.message), "\n", " ");
  if (place.empty()) return {"at", message};
  return {"at", Cat(place, ": ", message), Cat("`", place, "`: ", message), location};
}

}  // namespace noworse
