#include "readers/tables/layout.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "readers/tables/headings.h"
#include "readers/tables/quantity.h"

namespace noworse::tables {
namespace {

size_t CountFilled(Cells cells) { return cells.size() - std::ranges::count(cells, ""); }

bool HasQuantity(Cells cells) { return std::ranges::any_of(cells, IsQuantity); }

// A header holds only words. An empty heading is usual only over an index or a margin.
bool CouldBeHeader(Cells cells) {
  const auto is_value = [](std::string_view cell) {
    return !cell.empty() && (IsQuantity(cell) || IsMissing(cell));
  };
  const size_t filled = CountFilled(cells);
  return std::ranges::none_of(cells, is_value) &&
         (filled >= 2 || (filled == 1 && cells.size() == 2 && cells[0].empty()));
}

// A row is surely a header if it labels the column of names. The other headings may then be
// numbers, as in "name,1,2,4".
bool SurelyHeader(Cells cells) {
  if (CountFilled(cells) < 2) return false;
  if (EqualsIgnoreCase(cells[0], "name") || EqualsIgnoreCase(cells[0], "benchmark")) {
    return true;
  }
  return CouldBeHeader(cells) && std::ranges::any_of(cells, [](std::string_view cell) {
           return RoleOfHeading(cell) == Role::kName;
         });
}

bool IsRowOfUnits(Cells cells) {
  return std::ranges::all_of(cells.subspan(1),
                             [](std::string_view cell) {
                               return IsMissing(cell) ||
                                      ParseUnit(WithoutBrackets(cell)).has_value();
                             }) &&
         IsMissing(cells[0]);
}

// The lines that start `below` and belong to `line`, because a quoted cell runs on into them.
std::string_view RestOfQuotedCell(std::string_view line, std::string_view below,
                                  Separator separator) {
  constexpr size_t kLongestCell = 500;
  if (!IsDelimiter(separator) || std::ranges::count(line, '"') % 2 == 0 ||
      CellSplitter(separator).Split(line)) {
    return {};
  }
  const size_t close = below.substr(0, kLongestCell).find('"');
  return below.substr(0, close == std::string_view::npos ? 0 : below.find('\n', close));
}

// Follows the lines from the top of a file until the table has clearly begun.
class TableLocator {
 public:
  TableLocator(Separator separator, size_t width)
      : layout_{.separator = separator, .width = width}, splitter_(separator, width) {}

  bool settled() const { return rows_ >= (layout_.headings.empty() ? kRowsWithoutHeader : 1); }
  std::optional<Layout> layout() const { return rows_ > 0 ? std::optional(layout_) : std::nullopt; }

  void Take(std::string_view line, size_t number) {
    const bool comment = IsComment(line);
    if (!splitter_.Split(comment ? TrimLeft(line).substr(1) : line)) {
      if (!comment && !layout_.headings.empty()) TakeRow(number);  // A broken one.
      return;
    }
    const Cells cells = splitter_.cells();
    const bool fits = cells.size() == layout_.width;
    if (comment) {
      if (fits && rows_ == 0 && layout_.headings.empty() && SurelyHeader(cells)) TakeHeader(cells);
    } else if (fits && !layout_.headings.empty() && layout_.first_line == 0 &&
               IsRowOfUnits(cells)) {
      TakeUnits(cells);
    } else if (StartsTable(cells)) {
      TakeHeader(cells);
      header_line_ = number;
    } else if (fits && HasQuantity(cells)) {
      TakeRow(number);
    } else if (rows_ == 0) {
      TakeOther(line, cells, number);
    }
  }

 private:
  // A header may follow this many lines of notes such as "runs,5".
  static constexpr size_t kRowsWithoutHeader = 4;

  bool StartsTable(Cells cells) const {
    if (sure_of_header_) return false;
    const bool fits = cells.size() == layout_.width;
    if (rows_ > 0) return fits && CouldBeHeader(cells) && SurelyHeader(cells);
    if (fits) return CouldBeHeader(cells) || SurelyHeader(cells);
    return IsDelimiter(layout_.separator) && CouldBeHeader(cells) && SurelyHeader(cells);
  }

  void TakeHeader(Cells cells) {
    layout_.doubtful_line = rows_ > 0 ? layout_.first_line : header_line_;
    layout_.headings.assign(cells.begin(), cells.end());
    layout_.width = cells.size();
    layout_.first_line = 0;
    rows_ = 0;
    sure_of_header_ = SurelyHeader(cells);
    splitter_ = CellSplitter(layout_.separator, layout_.width);
  }

  void TakeUnits(Cells cells) {
    for (size_t i = 0; i < cells.size(); ++i) {
      std::string& heading = layout_.headings[i];
      if (IsMissing(cells[i]) || ParseMetricName(heading).unit) continue;
      heading += Cat(" (", WithoutBrackets(cells[i]), ")");
    }
  }

  void TakeRow(size_t number) {
    if (layout_.first_line == 0) layout_.first_line = number;
    ++rows_;
  }

  void TakeOther(std::string_view line, Cells cells, size_t number) {
    if (sure_of_header_) return TakeRow(number);
    const bool without_values =
        cells.size() == layout_.width && (CountFilled(cells) > 1 || !layout_.headings.empty());
    if (without_values || ResemblesRow(line, cells, layout_.separator)) {
      if (layout_.first_line == 0) layout_.first_line = number;
    } else {
      const bool misfit_header = IsDelimiter(layout_.separator) && CouldBeHeader(cells) &&
                                 CountFilled(cells) >= std::max<size_t>(3, layout_.width - 1);
      layout_.doubtful_line = misfit_header ? number : std::max(layout_.first_line, header_line_);
      layout_.first_line = 0;
      layout_.headings.clear();
    }
  }

  Layout layout_;
  CellSplitter splitter_;
  size_t rows_ = 0;
  size_t header_line_ = 0;
  bool sure_of_header_ = false;
};

// How well one separator and width fit the lines.
struct Fit {
  size_t lines = 0;  // Rows and headers.
  size_t rows = 0;
  size_t words = 0;    // Cells of the rows, after the first, that are not numbers.
  bool named = false;  // A header says which cell is the name, so rows need no number to count.

  auto Rank() const { return std::tuple(rows > 0, lines, -static_cast<ptrdiff_t>(words)); }
};

std::map<size_t, Fit, std::greater<>> FitsByWidth(std::string_view text, Separator separator) {
  constexpr size_t kLinesToJudgeBy = 300;
  std::map<size_t, Fit, std::greater<>> fits;
  CellSplitter splitter(separator);
  for (size_t seen = 0; !text.empty() && seen < kLinesToJudgeBy;) {
    const std::string_view line = ConsumeUntil(text, '\n');
    if (IsBlankOrRule(line) || IsComment(line)) continue;
    ++seen;
    if (!splitter.Split(line) || splitter.cells().size() < 2) continue;
    const Cells cells = splitter.cells();
    Fit& fit = fits[cells.size()];
    if (HasQuantity(cells) ||
        (fit.named && line.find_first_of("0123456789") != std::string_view::npos)) {
      ++fit.lines;
      ++fit.rows;
      fit.words += std::ranges::count_if(cells.subspan(1), [](std::string_view cell) {
        return !IsQuantity(cell) && !IsMissing(cell);
      });
    } else if (fit.lines == 0 && CouldBeHeader(cells)) {
      ++fit.lines;
      fit.named = IsDelimiter(separator) && SurelyHeader(cells);
    }
  }
  return fits;
}

}  // namespace

std::optional<Layout> LocateTable(std::string_view text, Separator separator, size_t width) {
  TableLocator locator(separator, width);
  for (size_t number = 1; !text.empty() && !locator.settled(); ++number) {
    const std::string_view line = ConsumeUntil(text, '\n');
    if (IsBlankOrRule(line)) continue;
    const std::string_view rest = RestOfQuotedCell(line, text, separator);
    if (rest.empty()) {
      locator.Take(line, number);
    } else {
      locator.Take(Cat(line, " ", ReplaceAll(rest, "\n", " ")), number);
      number += 1 + std::ranges::count(rest, '\n');
      text.remove_prefix(std::min(text.size(), rest.size() + 1));
    }
  }
  return locator.layout();
}

std::optional<Layout> GuessLayout(std::string_view text) {
  Fit best;
  Layout chosen;
  for (const Separator separator : kSeparators) {
    // Widest first: of two rows that disagree, the shorter is more likely the broken one.
    for (const auto& [width, fit] : FitsByWidth(text, separator)) {
      if (fit.Rank() <= best.Rank()) continue;
      best = fit;
      chosen = {.separator = separator, .width = width};
    }
  }
  return best.rows > 0 ? LocateTable(text, chosen.separator, chosen.width) : std::nullopt;
}

bool ResemblesRow(std::string_view line, Cells cells, Separator separator) {
  if (cells.size() < 2) return false;
  const size_t numbers = std::ranges::count_if(cells.subspan(1), IsQuantity);
  if (separator == Separator::kColon && (Contains(line, " : ") || line.ends_with(" :"))) {
    return numbers * 2 >= CountFilled(cells.subspan(1));
  }
  // Prose has colons and spaces too: "Functions: 38", "Run of 2026-03-01 12:30:45".
  const bool in_prose = separator == Separator::kColon || separator == Separator::kSpaces;
  if (in_prose && numbers < 3) return numbers > 0 && !Contains(line, " ");
  return numbers > 0 && numbers * 2 >= CountFilled(cells.subspan(1));
}

bool IsComment(std::string_view line) {
  line = TrimLeft(line);
  return ConsumePrefix(line, "#") && (line.empty() || line[0] == ' ' || line[0] == '#');
}

std::string_view WithoutCutLine(std::string_view head) {
  constexpr size_t kSurelyWhole = 4096;
  const size_t end = head.rfind('\n');
  return head.size() < kSurelyWhole || end == std::string_view::npos ? head
                                                                     : head.substr(0, end + 1);
}

}  // namespace noworse::tables
