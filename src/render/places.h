#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/report.h"

// The lines under a finding that say where in the code it arises.
namespace noworse {

// A line to show under an entry.
struct Detail {
  std::string_view label;
  std::string text;
  // If it names code: the same text with each name in backticks, and the place that it names.
  std::string marked;
  Location place;

  bool operator==(const Detail& other) const { return label == other.label && text == other.text; }
};

// The label of a detail that quotes a source line.
inline constexpr std::string_view kQuote = "line";

// For each of the first `most` causes: "Fill (fill.cc:13, changed): 1 → 16 allocations, 92% of the
// increase", and then its quoted line. The finding's own function is only quoted.
std::vector<Detail> DetailsOfCauses(const Finding& finding, size_t most);

// "13 │ v.push_back(i);", or nothing.
std::string QuoteOf(const Cause& cause);
// Of that line: "+15 allocations, 92% of the increase", or nothing.
std::string IncreaseOf(const Cause& cause);
// The cause that a story tells of. Null if it has no line to quote.
const Cause* CauseOfStory(const Report& report, std::string_view story);

// "src/a.c:12-14".
std::string PlaceText(const Location& location);
Location PlaceOf(const Cause& cause);
// "src/a.c:12-14: not covered".
Detail DetailOf(const Location& location);

}  // namespace noworse
