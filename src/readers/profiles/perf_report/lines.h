#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// Parses single lines of `perf report`: titles, headings, rows and the margins of call graphs. The
// columns depend on perf's flags.
namespace noworse::perf_report {

// "# Samples: 12K of event 'cycles'"
struct Title {
  double samples = 0;
  std::vector<std::string_view> events;  // Several for a group; none in the oldest versions.
};
std::optional<Title> ParseTitle(std::string_view line);

// The number in "Event count (approx.): 486881007", anywhere in the line.
std::optional<double> ParseEventCount(std::string_view line);

enum class Field : uint8_t {
  kTotal,
  kSelf,
  kSamples,
  kPeriod,
  kOtherShare,
  kSymbol,
  kObject,
  kPlace,  // A key that tells a sample from its own frame as a caller, so perf counts it twice.
  kOtherKey
};

struct Layout {
  std::vector<Field> fields;
  char separator = '\t';  // -t. Two blanks also end a cell.
  bool nested = false;    // --hierarchy: a row for each key, of which only symbols count.

  bool Has(Field field) const;
  bool HasSymbolFirst() const;
};

// From the line of headings, with or without its "#".
std::optional<Layout> ParseHeadings(std::string_view line);
// From a row, for a report that has no headings.
std::optional<Layout> InferLayout(std::string_view row);
// The same for a row with no symbol, which only perf's exact spacing tells from other text.
std::optional<Layout> InferLayoutOfKeys(std::string_view row);

// Which of the figures under each heading to take: a group prints one for each of its events.
struct Member {
  size_t index = 0;
  size_t count = 1;
};

struct Row {
  double self = 0;  // In hundredths of a percent.
  std::optional<double> total;
  double samples = 0;
  double period = 0;
  std::string_view symbol;
  std::string_view object;
  std::string key;  // Without a Symbol column, the cells that name the row.
};
std::optional<Row> ParseRow(std::string_view line, const Layout& layout, Member member);

// Under -t, perf turns the separators in a name into dots. This undoes what it safely can.
std::string WithSeparatorsRestored(std::string_view name, char separator);

// "13.26%" or "13,26%" in hundredths of a percent.
std::optional<double> ParseShare(std::string_view word);

// The same for the form that nearly every figure has, "0.00%" to "999.99%", or else kNotPlain.
inline constexpr int kNotPlain = -1;
constexpr int PlainShare(std::string_view word) {
  constexpr size_t kTail = std::string_view(".00%").size();
  if (word.size() <= kTail || word.size() > kTail + 3) return kNotPlain;
  const size_t point = word.size() - kTail;
  if (word[point] != '.' || word.back() != '%') return kNotPlain;
  int hundredths = 0;
  for (size_t i = 0; i + 1 < word.size(); ++i) {
    if (i == point) continue;
    if (!IsDigit(word[i])) return kNotPlain;
    hundredths = hundredths * 10 + (word[i] - '0');
  }
  return hundredths;
}

// Whether the line has a "[.] " or "[k] " such as comes before each symbol.
bool HasSymbolMark(std::string_view line);

// The blanks and bars at the start of a line from LineReader.
struct Margin {
  size_t width = 0;
  bool has_bar = false;
};
Margin MarginOf(std::string_view line);

}  // namespace noworse::perf_report
