#include "readers/profiles/perf_report/lines.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "io/input.h"
#include "io/numbers.h"
#include "io/scan.h"
#include "readers/profiles/perf_report/table.h"

namespace noworse::perf_report {
namespace {

constexpr size_t kMarkLength = 4;
constexpr size_t kMostFields = 64;

constexpr std::array<std::pair<std::string_view, Field>, 17> kHeadings = {{
    {"Children", Field::kTotal},
    {"Self", Field::kSelf},
    {"Overhead", Field::kSelf},
    {"Samples", Field::kSamples},
    {"Period", Field::kPeriod},
    {"Latency", Field::kOtherShare},
    {"sys", Field::kOtherShare},
    {"usr", Field::kOtherShare},
    {"guest sys", Field::kOtherShare},
    {"guest usr", Field::kOtherShare},
    {"Symbol", Field::kSymbol},
    {"Shared Object", Field::kObject},
    {"Command", Field::kOtherKey},
    {"Source:Line", Field::kPlace},
    {"Source File", Field::kPlace},
    {"Socket", Field::kPlace},
    {"Time", Field::kPlace},
}};

bool IsFigure(Field field) { return field < Field::kSymbol; }

size_t FindSymbolMark(std::string_view text) {
  for (size_t at = text.find('['); at != std::string_view::npos; at = text.find('[', at + 1)) {
    const std::string_view mark = text.substr(at, kMarkLength);
    if (mark.size() == kMarkLength && mark.ends_with("] ") &&
        Contains(".kguHx", mark.substr(1, 1)) &&
        (at == 0 || !(IsLetter(text[at - 1]) || text[at - 1] == '_'))) {
      return at;
    }
  }
  return std::string_view::npos;
}

// Takes the cells of a line from the left. Columns are not cut at fixed offsets, since a long
// value or an edit pushes the rest aside.
class Cells {
 public:
  Cells(std::string_view line, char separator) : rest_(Trim(line)), separator_(separator) {}

  std::string_view rest() const { return rest_; }

  std::string_view Word() {
    size_t end = 0;
    while (end < rest_.size() && !IsSpace(rest_[end]) && rest_[end] != separator_) ++end;
    return Take(end);
  }
  // With a separator, a cell ends only there.
  std::string_view Text(size_t at_most = std::string_view::npos) {
    const std::string_view text = rest_.substr(0, at_most);
    const size_t blanks = separator_ == '\t' ? text.find("  ") : text.size();
    return Take(std::min({blanks, text.find(separator_), text.size()}));
  }
  std::string_view Take(size_t length) {
    const std::string_view taken = TrimRight(rest_.substr(0, length));
    rest_ = TrimLeft(rest_.substr(length));
    if (rest_.starts_with(separator_)) rest_ = TrimLeft(rest_.substr(1));
    return taken;
  }

 private:
  std::string_view rest_;
  char separator_;
};

// The punctuation that follows a line's first cell, or else a tab.
char SeparatorAt(std::string_view after_first_cell) {
  const std::string_view rest = TrimLeft(after_first_cell);
  const bool in_heading =
      after_first_cell.starts_with(":Command") || after_first_cell.starts_with(":Line");
  return !rest.empty() && !in_heading && Contains(",;|:!@#$^~&*+=?\\", rest.substr(0, 1)) ? rest[0]
                                                                                          : '\t';
}

// -w cuts headings short too.
std::optional<Field> ConsumeHeading(Cells& cells) {
  constexpr size_t kShortest = 3;
  const std::string_view cell = Cells(cells).Text();
  for (const auto& [heading, field] : kHeadings) {
    const bool whole = cell.starts_with(heading) && cell.substr(heading.size()).starts_with(' ') &&
                       field != Field::kSymbol;
    if (whole || (cell.size() >= kShortest && heading.starts_with(cell))) {
      cells.Take(std::min(cell.size(), heading.size()));
      return field;
    }
  }
  cells.Text();
  return std::nullopt;
}

// The interactive report puts "+" or "-" before a row that has a call graph.
std::string_view WithoutFoldMark(std::string_view line) {
  line = TrimLeft(line);
  if (line.starts_with("+ ") || line.starts_with("- ")) line.remove_prefix(1);
  return line;
}

std::optional<double> ParseFigure(std::string_view word, Field field, char separator) {
  if (field == Field::kSamples || field == Field::kPeriod) {
    const std::optional<uint64_t> count = ParseUnsigned(word);
    return count ? std::optional(static_cast<double>(*count)) : std::nullopt;
  }
  // Old versions print no percent sign under -t.
  return separator == '\t' || word.ends_with('%') ? ParseShare(word) : ParseShare(Cat(word, "%"));
}

bool ReadFigures(Cells& cells, Field field, const Layout& layout, Member member, Row& row) {
  for (size_t i = 0; i < member.count; ++i) {
    const std::string_view word = cells.Word();
    if (field == Field::kTotal && word == "N/A") continue;  // -F asked for what was not recorded.
    const std::optional<double> figure = ParseFigure(word, field, layout.separator);
    if (!figure) return false;
    if (i != member.index) continue;
    if (field == Field::kTotal) row.total = figure;
    if (field == Field::kSelf) row.self = *figure;
    if (field == Field::kSamples) row.samples = *figure;
    if (field == Field::kPeriod) row.period = *figure;
  }
  return true;
}

bool ReadSymbol(Cells& cells, bool is_last, Row& row) {
  const size_t mark = FindSymbolMark(cells.rest());
  if (mark == std::string_view::npos) return false;
  cells.Take(mark + kMarkLength);
  row.symbol = is_last ? cells.rest() : cells.Text();
  return true;
}

void ReadKey(Cells& cells, Field field, const Layout& layout, Row& row) {
  const bool before_symbol = layout.Has(Field::kSymbol) && row.symbol.empty();
  std::string_view cell =
      cells.Text(before_symbol ? FindSymbolMark(cells.rest()) : std::string_view::npos);
  if (field == Field::kObject) row.object = cell;
  if (layout.Has(Field::kSymbol) || cell.empty()) return;
  if (std::string_view command = cell; AllDigits(ConsumeUntil(command, ':')) && !command.empty()) {
    cell = command;  // "4100:app"
  }
  row.key += Cat(row.key.empty() ? "" : " ", cell);
}

// "cycles", "cycles, faults" or "anon group { cycles, faults }".
std::vector<std::string_view> SplitEvents(std::string_view text) {
  if (ConsumeSuffix(text, " }")) ConsumeUntil(text, '{');
  std::vector<std::string_view> events;
  for (size_t comma = text.find(", "); comma != std::string_view::npos; comma = text.find(", ")) {
    events.push_back(Trim(text.substr(0, comma)));
    text.remove_prefix(comma + 1);
  }
  events.push_back(Trim(text));
  return events;
}

}  // namespace

bool Layout::Has(Field field) const { return std::ranges::find(fields, field) != fields.end(); }

bool Layout::HasSymbolFirst() const {
  const auto key = std::ranges::find_if_not(fields, IsFigure);
  return key != fields.end() && *key == Field::kSymbol;
}

std::optional<Title> ParseTitle(std::string_view line) {
  ConsumePrefix(line, "# ");
  if (!ConsumePrefix(line, "Samples: ") && !ConsumePrefix(line, "Events: ")) return std::nullopt;
  std::string_view count = ConsumeWord(line);
  double scale = 1;
  if (ConsumeSuffix(count, "K")) scale = 1e3;
  if (ConsumeSuffix(count, "M")) scale = 1e6;
  if (ConsumeSuffix(count, "G")) scale = 1e9;
  const std::optional<uint64_t> samples = ParseUnsigned(count);
  if (!samples) return std::nullopt;

  Title title = {.samples = static_cast<double>(*samples) * scale};
  const std::string_view words = Trim(ConsumeUntil(line, '\''));
  if (words.starts_with("of event")) title.events = SplitEvents(ConsumeUntil(line, '\''));
  return title;
}

std::optional<double> ParseEventCount(std::string_view line) {
  constexpr std::string_view kLabel = "Event count (approx.):";
  const size_t label = line.find(kLabel);
  if (label == std::string_view::npos) return std::nullopt;
  line.remove_prefix(label + kLabel.size());
  return ParseFigure(ConsumeWord(line), Field::kPeriod, '\t');
}

std::optional<Layout> ParseHeadings(std::string_view line) {
  ConsumePrefix(line, "#");
  line = Trim(line);
  Layout layout = {.separator = SeparatorAt(
                       line.substr(std::ranges::find_if_not(line, IsLetter) - line.begin()))};
  Cells cells(line, layout.separator);
  bool knows_first = false;
  while (!cells.rest().empty() && layout.fields.size() < kMostFields) {
    if (Contains(Cells(cells).Text(), " / ") && Contains(cells.rest(), "Symbol")) {
      layout.nested = true;
      layout.fields.push_back(Field::kSymbol);
      break;
    }
    const std::optional<Field> field = ConsumeHeading(cells);
    knows_first |= layout.fields.empty() && field;
    layout.fields.push_back(field.value_or(Field::kOtherKey));
  }
  const bool counts = layout.Has(Field::kSamples) || layout.Has(Field::kPeriod);
  const bool has_weight = layout.Has(Field::kSelf) || layout.Has(Field::kTotal) ||
                          (counts && layout.Has(Field::kSymbol));
  const bool known = knows_first || layout.Has(Field::kSymbol);
  if (!known || !has_weight || std::ranges::all_of(layout.fields, IsFigure)) return std::nullopt;
  return layout;
}

std::optional<Layout> InferLayout(std::string_view row) {
  row = WithoutFoldMark(row);
  const size_t percent = row.find('%');
  if (percent == std::string_view::npos || !HasSymbolMark(row)) return std::nullopt;
  Layout layout = {.separator = SeparatorAt(row.substr(percent + 1))};
  Cells cells(row, layout.separator);
  size_t shares = 0;
  for (; shares < kMostFields && ParseShare(Cells(cells).Word()); ++shares) cells.Word();
  if (shares == 0) return std::nullopt;
  // --show-cpu-utilization adds its shares in pairs.
  if (shares % 2 == 0) layout.fields.push_back(Field::kTotal);
  layout.fields.push_back(Field::kSelf);
  layout.fields.resize(shares, Field::kOtherShare);

  // The counts of -n and of --show-total-period look alike, and are passed over with the keys.
  const size_t figures = layout.fields.size();
  for (size_t mark = 0; (mark = FindSymbolMark(cells.rest())) != 0; cells.Text(mark)) {
    if (mark == std::string_view::npos || layout.fields.size() > kMostFields) return std::nullopt;
    layout.fields.push_back(Field::kOtherKey);
  }
  if (layout.fields.size() > figures) layout.fields.back() = Field::kObject;
  layout.fields.push_back(Field::kSymbol);
  layout.fields.push_back(layout.Has(Field::kObject) ? Field::kOtherKey : Field::kObject);
  return layout;
}

std::optional<Layout> InferLayoutOfKeys(std::string_view row) {
  constexpr size_t kShareWidth = 10;
  Layout layout;
  while (layout.fields.size() < 2 && row.size() > kShareWidth && row.starts_with("   ") &&
         PlainShare(TrimLeft(row.substr(0, kShareWidth))) != kNotPlain) {
    layout.fields.insert(layout.fields.begin(),
                         layout.fields.empty() ? Field::kSelf : Field::kTotal);
    row.remove_prefix(kShareWidth);
  }
  if (layout.fields.empty() || !row.starts_with("  ") || Trim(row).empty()) return std::nullopt;
  for (Cells cells(row, layout.separator); !cells.rest().empty();) {
    // A number may be a count or a key.
    const std::string_view key = cells.Text();
    if (AllDigits(key) || key.ends_with('%') || layout.fields.size() > kMostFields)
      return std::nullopt;
    layout.fields.push_back(Field::kOtherKey);
  }
  return layout;
}

std::optional<Row> ParseRow(std::string_view line, const Layout& layout, Member member) {
  Cells cells(WithoutFoldMark(line), layout.separator);
  Row row;
  for (const Field& field : layout.fields) {
    if (IsFigure(field)) {
      if (!ReadFigures(cells, field, layout, member, row)) return std::nullopt;
    } else if (field != Field::kSymbol) {
      ReadKey(cells, field, layout, row);
    } else if (!ReadSymbol(cells, &field == &layout.fields.back(), row)) {
      if (!layout.nested || cells.rest().empty()) return std::nullopt;
      row.object = cells.rest();
      return row;
    }
  }
  // Code with no debug information has a blank for its source file.
  const bool blank_key = layout.Has(Field::kPlace) && line.ends_with(' ');
  if (row.symbol.empty() && row.key.empty() && !blank_key) return std::nullopt;
  return row;
}

std::string WithSeparatorsRestored(std::string_view name, char separator) {
  if (separator == ',') return ReplaceAll(name, ". ", ", ");
  return separator == ':' ? ReplaceAll(name, "..", "::") : std::string(name);
}

std::optional<double> ParseShare(std::string_view word) {
  // Recursion takes some versions' totals past 100%.
  constexpr double kLargestPercent = 1e6;
  if (const int plain = PlainShare(word); plain != kNotPlain) return plain;
  if (!ConsumeSuffix(word, "%") || word.empty() || !IsDigit(word[0])) return std::nullopt;
  std::optional<double> percent = ParseNumber(word);
  if (!percent) percent = ParseLocalNumber(word, DecimalMark::kComma);
  if (!percent || *percent > kLargestPercent) return std::nullopt;
  return std::round(*percent * kPercent);
}

bool HasSymbolMark(std::string_view line) { return FindSymbolMark(line) != std::string_view::npos; }

Margin MarginOf(std::string_view line) {
  // Margins are long and uneven, so wide steps save mispredicted branches.
  constexpr size_t kStep = 64;
  static_assert(kStep <= Input::kPadding);
  Margin margin;
  // The line's "\n" ends the loop.
  for (size_t run = kStep; run == kStep; margin.width += run) {
    uint64_t bars = 0;
    uint64_t blanks = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < kStep; at += scan::kBlock) {
      const char* block = line.data() + margin.width + at;
      bars |= uint64_t{scan::Equal(block, '|')} << at;
      blanks |= uint64_t{scan::Equal(block, ' ')} << at;
    }
    run = std::countr_one(bars | blanks);
    margin.has_bar |= std::cmp_less(std::countr_zero(bars), run);
  }
  return margin;
}

}  // namespace noworse::perf_report
