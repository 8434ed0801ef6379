// size from GNU binutils or LLVM, in its Berkeley form (and GNU's -G) and its System V form (-A).

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "model/units.h"
#include "readers/tables/formats.h"
#include "readers/tables/tool_rows.h"

namespace noworse::tables {
namespace {

ColumnId AddSizeColumn(std::string_view name, RunBuilder& builder) {
  return builder.AddColumn(MetricFor(name, kBytes, Kind::kCode));
}

// -x and -o mark their numbers as C does.
std::optional<double> ParseSize(std::string_view word) {
  const int base = ConsumePrefix(word, "0x") ? 16 : word.starts_with('0') ? 8 : 10;
  if (base == 10) return ParseCount(word);
  const std::optional<uint64_t> size = ParseUnsigned(word, base);
  return size ? std::optional(static_cast<double>(*size)) : std::nullopt;
}

// The header's words in lower case, if the line starts with `first` and is short enough for one.
std::string HeaderStartingWith(std::string_view line, std::string_view first) {
  constexpr size_t kLongestHeader = 300;
  constexpr size_t kMostWords = 7;
  std::string_view start = TrimLeft(line);
  if (ConsumePrefix(start, "\"")) start = TrimLeft(start);
  if (line.size() > kLongestHeader || !EqualsIgnoreCase(start.substr(0, first.size()), first)) {
    return "";
  }
  CountsAndLabel header;
  header.Split(line, kMostWords);
  return Lower(Join(header.words, " "));
}

// How many numbers stand before the file's name, if the line is a header.
std::optional<size_t> BerkeleyNumbers(std::string_view line) {
  const std::string header = HeaderStartingWith(line, "text");
  if (header == "text data bss total filename") return 4;
  if (header == "text data bss dec hex filename" || header == "text data bss oct hex filename") {
    return 5;
  }
  return std::nullopt;
}

bool IsSysvHeader(std::string_view line) {
  return HeaderStartingWith(line, "section") == "section size addr";
}

bool IsSectionRow(std::string_view line) {
  return ConsumeWord(line).starts_with('.') && ParseSize(ConsumeWord(line)) &&
         ParseSize(ConsumeWord(line)) && Trim(line).empty();
}

// "size: a.o: file format not recognized", when standard error went to the same file.
absl::Status CheckIsNoComplaint(std::string_view line, const LineReader& lines) {
  std::string_view rest = line;
  if (!ConsumeWord(rest).ends_with("size:")) return absl::OkStatus();
  return lines.Fail("a file was not measured: %s; fix that, or leave the file out", Quoted(line));
}

// .text, .data and .bss lose their dot, as in the Berkeley form. The sections that C++ gives each
// inline function and variable, such as .text._ZN3app4sortEv, are too many to be metrics and are
// summed as .text.*.
std::string MetricOfSection(std::string_view section) {
  if (section == ".text" || section == ".data" || section == ".bss") section.remove_prefix(1);
  const size_t symbol = section.find("._Z");
  return symbol == std::string_view::npos ? std::string(section)
                                          : Cat(section.substr(0, symbol), ".*");
}

// "a.o   (ex lib.a):" as the Berkeley form spells it.
std::string NameOfSysvFile(std::string_view title) {
  ConsumeSuffix(title, ":");
  const size_t archive = title.rfind("(ex ");
  if (archive == std::string_view::npos) return std::string(Trim(title));
  return Cat(Trim(title.substr(0, archive)), " ", Trim(title.substr(archive)));
}

// Reads the lines after a header, up to and including "Total".
absl::Status ReadSections(RowId row, LineReader& lines, RunBuilder& builder) {
  std::map<ColumnId, double> sums;  // An object file may repeat a section.
  CountsAndLabel split;
  for (std::string_view line; lines.Next(line);) {
    if (builder.full()) return absl::OkStatus();
    if (IsBlankOrRule(line)) continue;
    split.Split(line, 3);
    if (split.words.size() >= 2 && EqualsIgnoreCase(split.words[0], "Total"))
      return absl::OkStatus();
    if (split.words.size() != 3 || !split.label.empty()) {
      return lines.Fail("expected a section, its size and its address, found %s; run size again",
                        Quoted(line));
    }
    const ColumnId column = AddSizeColumn(MetricOfSection(split.words[0]), builder);
    const std::optional<double> size = ParseSize(split.words[1]);
    SetCount(row, column, size, split.words[1], lines, builder);
    builder.Set(row, column, sums[column] += size.value_or(std::nan("")));
  }
  RETURN_IF_ERROR(lines.status());
  return lines.Fail("the sections end before their Total, so the file is cut off; run size again");
}

}  // namespace

bool IsSizeBerkeley(std::string_view head) { return AnyLine(head, BerkeleyNumbers); }

absl::StatusOr<Run> ReadSizeBerkeley(Input& input, const ReadOptions& /*options*/) {
  RunBuilder builder(input.path());
  const ColumnId columns[] = {AddSizeColumn("text", builder), AddSizeColumn("data", builder),
                              AddSizeColumn("bss", builder)};
  LineReader lines(input);
  CountsAndLabel split;
  size_t numbers = 0;  // None until a header is seen.
  for (std::string_view line; !builder.full() && lines.Next(line);) {
    numbers = BerkeleyNumbers(line).value_or(numbers);
    split.Split(line, numbers);
    const size_t sizes = std::ranges::count_if(
        split.words, [](std::string_view word) { return ParseSize(word).has_value(); });
    if (sizes == 0 || (sizes < 3 && sizes < split.words.size())) {
      RETURN_IF_ERROR(CheckIsNoComplaint(line, lines));
      continue;
    }
    if (split.label.empty()) {
      return lines.Fail("expected %d numbers and a file's name, found %s; run size again", numbers,
                        Quoted(Trim(line)));
    }
    if (split.label == "(TOTALS)") continue;
    const RowId row = builder.AppendRow({.name = split.label});
    for (size_t i = 0; i < std::size(columns); ++i) {
      SetCount(row, columns[i], ParseSize(split.words[i]), split.words[i], lines, builder);
    }
  }
  RETURN_IF_ERROR(lines.status());
  WarnIfUnended(input, lines, builder);
  return std::move(builder).Finish();
}

bool IsSizeSysv(std::string_view head) { return AnyLine(head, IsSysvHeader); }

absl::StatusOr<Run> ReadSizeSysv(Input& input, const ReadOptions& /*options*/) {
  RunBuilder builder(input.path());
  LineReader lines(input);
  std::string title;  // The last line with text, since the last table.
  for (std::string_view line; !builder.full() && lines.Next(line);) {
    if (IsSysvHeader(line)) {
      const std::string name = NameOfSysvFile(title);
      if (!title.ends_with(':') || name.empty()) {
        return lines.Fail("expected a file's name and a colon on the line above; run size again");
      }
      RETURN_IF_ERROR(ReadSections(builder.AppendRow({.name = name}), lines, builder));
      title.clear();
    } else if (IsSectionRow(line)) {
      return lines.Fail("%s stands under no header; run size again", Quoted(line));
    } else if (!IsBlankOrRule(line)) {
      title = Trim(line);
      RETURN_IF_ERROR(CheckIsNoComplaint(line, lines));
    }
  }
  RETURN_IF_ERROR(lines.status());
  if (title.ends_with("  :") || (title.ends_with("):") && Contains(title, " (ex "))) {
    return lines.Fail("%s has no sections, so the file is cut off; run size again", Quoted(title));
  }
  return std::move(builder).Finish();
}

}  // namespace noworse::tables
