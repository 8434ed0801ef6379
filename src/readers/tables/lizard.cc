// lizard's report, its one-line warnings (-w) and its CSV.

#include <algorithm>
#include <array>

#include "base/text.h"
#include "readers/tables/formats.h"
#include "readers/tables/headings.h"
#include "readers/tables/table_rows.h"
#include "readers/tables/tool_rows.h"

namespace noworse::tables {
namespace {

constexpr std::array<std::string_view, 5> kLizardCaptions = {"NLOC", "CCN", "token", "PARAM",
                                                             "length"};
constexpr size_t kLength = 4;
// The CSV's cells after those. Extensions add counts at the end.
enum LizardCell : uint8_t { kLocation = 5, kPath, kFunction, kLongName, kStart, kEnd, kExtensions };

ColumnId AddLizardColumn(std::string_view caption, RunBuilder& builder) {
  std::string name = Lower(caption);
  if (name == "ccn") name = "complexity";
  if (name == "token" || name == "param") name += 's';
  return builder.AddColumn({.name = std::move(name)});
}

struct LizardLocation {
  std::string_view name;
  std::string_view line;
  std::string_view file;
};

// "name@first-last@file", in which the name and the file may hold an "@" too.
std::optional<LizardLocation> ParseLizardLocation(std::string_view text) {
  for (size_t at = text.find('@'); at != std::string_view::npos; at = text.find('@', at + 1)) {
    std::string_view file = text.substr(at + 1);
    std::string_view last = ConsumeUntil(file, '@');
    const std::string_view first = ConsumeUntil(last, '-');
    if (AllDigits(first) && AllDigits(last) && !file.empty()) {
      return LizardLocation{at == 0 ? "(anonymous)" : text.substr(0, at), first, file};
    }
  }
  return std::nullopt;
}

std::optional<Layout> LocateLizardCsv(std::string_view head) {
  constexpr size_t kLongestRow = 64 << 10;
  for (std::string_view rest = head; !rest.empty();) {
    const std::string_view line = ConsumeUntil(rest, '\n');
    if (line.size() > kLongestRow || !ParseLizardLocation(line)) continue;
    for (const Separator separator : kDelimiters) {
      CellSplitter splitter(separator);
      if (!splitter.Split(line)) continue;
      Cells cells = splitter.cells();
      while (cells.size() > kExtensions && cells.back().empty())
        cells = cells.first(cells.size() - 1);
      if (cells.size() < kExtensions || !ParseLizardLocation(cells[kLocation]) ||
          !cells[kLocation].ends_with(cells[kPath])) {
        continue;
      }
      std::optional<Layout> layout = LocateTable(head, separator, cells.size());
      return layout && layout->width >= kExtensions ? layout : std::nullopt;
    }
  }
  return std::nullopt;
}

// The captions of the counts, if the line heads a table of functions.
std::vector<std::string_view> LizardCaptions(std::string_view line) {
  line = Trim(line);
  if (!EqualsIgnoreCase(line.substr(0, 5), "NLOC ") && !line.starts_with("NLOC\t")) return {};
  std::vector<std::string_view> captions = Words(line);
  if (!EqualsIgnoreCase(captions.back(), "location")) return {};
  captions.pop_back();
  return captions;
}

// "src/a.c:18: warning: next has 10 NLOC, 6 CCN, 68 token, 2 PARAM, 10 length"
struct LizardWarning {
  LizardLocation location;
  std::string_view counts;
};

std::optional<LizardWarning> ParseLizardWarning(std::string_view line) {
  constexpr std::string_view kBeforeName = ": warning: ";
  constexpr std::string_view kAfterName = " has ";
  const size_t before = line.find(kBeforeName);
  if (before == std::string_view::npos || !Contains(line, " NLOC, ")) return std::nullopt;
  const size_t name = before + kBeforeName.size();
  const size_t after = line.rfind(kAfterName);
  const size_t colon = line.substr(0, before).rfind(':');
  if (after == std::string_view::npos || after <= name || colon == std::string_view::npos) {
    return std::nullopt;
  }
  return LizardWarning{{line.substr(name, after - name), line.substr(colon + 1, before - colon - 1),
                        line.substr(0, colon)},
                       line.substr(after + kAfterName.size())};
}

class LizardTextReader {
 public:
  explicit LizardTextReader(Input& input) : lines_(input), builder_(input.path()) {}

  absl::StatusOr<Run> Read() && {
    for (std::string_view line; !builder_.full() && lines_.Next(line);) {
      RETURN_IF_ERROR(Take(Trim(line)));
    }
    RETURN_IF_ERROR(lines_.status());
    if (!columns_.empty() && !builder_.full()) {
      return lines_.Fail(
          "the report ends before its count of files, so it is cut off; run lizard again");
    }
    return std::move(builder_).Finish();
  }

 private:
  absl::Status Take(std::string_view line) {
    if (IsBlankOrRule(line)) return absl::OkStatus();
    if (const std::vector<std::string_view> captions = LizardCaptions(line); !captions.empty()) {
      columns_.clear();
      // The table under "Warnings" repeats functions of the first.
      if (std::exchange(warnings_follow_, false)) return absl::OkStatus();
      for (const std::string_view caption : captions) {
        columns_.push_back(AddLizardColumn(caption, builder_));
      }
    } else if (line.starts_with("!!!! Warnings")) {
      warnings_follow_ = true;
    } else if (line.ends_with(" file analyzed.") || line.ends_with(" files analyzed.")) {
      columns_.clear();
    } else if (!columns_.empty()) {
      return TakeRow(line);
    } else if (const std::optional<LizardWarning> warning = ParseLizardWarning(line)) {
      return TakeWarning(*warning);
    }
    return absl::OkStatus();
  }

  absl::Status TakeRow(std::string_view line) {
    row_.Split(line, columns_.size());
    const std::optional<LizardLocation> at = ParseLizardLocation(row_.label);
    if (!at && !IsDigit(line[0]) && !ParseLizardLocation(line)) {
      builder_.Warn(Cat(lines_.place(), ": left out ", Quoted(line), ", which is not a function"));
      return absl::OkStatus();
    }
    if (!at || !ParseCount(row_.words.back()) ||
        AllDigits(at->name.substr(0, at->name.find(' ')))) {
      return lines_.Fail("expected %d counts and name@lines@file, found %s; run lizard again",
                         columns_.size(), Quoted(line));
    }
    const RowId row =
        AppendFunction(at->name, "", at->file, at->line,
                       row_.words.size() > kLength ? row_.words[kLength] : "", builder_);
    for (size_t i = 0; i < columns_.size(); ++i) {
      SetCount(row, columns_[i], ParseCount(row_.words[i]), row_.words[i], lines_, builder_);
    }
    return absl::OkStatus();
  }

  absl::Status TakeWarning(const LizardWarning& warning) {
    const std::vector<std::string_view> counts = Split(warning.counts, ',');
    if (counts.size() < kLizardCaptions.size() || Words(counts.back()).size() != 2) {
      return lines_.Fail("the warning is cut short; run lizard again");
    }
    const LizardLocation& at = warning.location;
    std::string_view length = counts[kLength];
    const RowId row = AppendFunction(at.name, "", at.file, at.line, ConsumeWord(length), builder_);
    for (std::string_view caption : counts) {
      const std::string_view count = ConsumeWord(caption);
      SetCount(row, AddLizardColumn(Trim(caption), builder_), ParseCount(count), count, lines_,
               builder_);
    }
    return absl::OkStatus();
  }

  LineReader lines_;
  RunBuilder builder_;
  std::vector<ColumnId> columns_;  // Empty outside a table of functions.
  CountsAndLabel row_;
  bool warnings_follow_ = false;
};

}  // namespace

bool IsLizardCsv(std::string_view head) {
  return LocateLizardCsv(WithoutCutLine(head)).has_value();
}

absl::StatusOr<Run> ReadLizardCsv(Input& input, const ReadOptions& /*options*/) {
  ASSIGN_OR_RETURN(const Layout layout,
                   LayoutOfInput(input, LocateLizardCsv, "no line is a row of `lizard --csv`"));
  RunBuilder builder(input.path());
  std::vector<std::pair<size_t, ColumnId>> counts;
  counts.reserve(layout.width);
  for (size_t cell = 0; cell < kLizardCaptions.size(); ++cell) {
    counts.emplace_back(cell, AddLizardColumn(kLizardCaptions[cell], builder));
  }
  for (size_t cell = kExtensions; cell < layout.width; ++cell) {
    const std::string caption = layout.headings.empty()
                                    ? Cat("c", std::to_string(counts.size() + 1))
                                    : layout.headings[cell];
    if (caption.empty() || RoleOfHeading(caption) == Role::kRemark) continue;
    counts.emplace_back(cell, AddLizardColumn(caption, builder));
  }
  TableRows rows(input, layout);
  while (!builder.full() && rows.Next()) {
    const Cells cells = rows.cells();
    const std::string_view name = cells[kFunction].empty() ? "(anonymous)" : cells[kFunction];
    std::string_view signature = cells[kLongName];
    ConsumePrefix(signature, cells[kFunction]);
    const RowId row =
        AppendFunction(name, Trim(signature), cells[kPath], cells[kStart], cells[kLength], builder);
    for (const auto& [cell, column] : counts) {
      SetCount(row, column, ParseCount(cells[cell]), cells[cell], rows.lines(), builder);
    }
  }
  RETURN_IF_ERROR(rows.Finish(builder));
  WarnIfUnended(input, rows.lines(), builder);
  return std::move(builder).Finish();
}

bool IsLizardText(std::string_view head) {
  return AnyLine(head, [](std::string_view line) {
    return !LizardCaptions(line).empty() || ParseLizardWarning(line).has_value();
  });
}

absl::StatusOr<Run> ReadLizardText(Input& input, const ReadOptions& /*options*/) {
  return LizardTextReader(input).Read();
}

}  // namespace noworse::tables
