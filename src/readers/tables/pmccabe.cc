// pmccabe: modified and traditional complexity, statements, first line, lines, and the function.
//
//   5	6	9	18	10	src/lexer.cpp(18): text::Lexer::next

#include <algorithm>
#include <array>

#include "base/text.h"
#include "readers/tables/formats.h"
#include "readers/tables/tool_rows.h"

namespace noworse::tables {
namespace {

constexpr size_t kPmccabeCounts = 5;
constexpr size_t kFirstLineWord = 3;

struct PmccabeFunction {
  std::string_view file;
  std::string_view line;
  std::string_view name;
};

std::optional<PmccabeFunction> ParsePmccabeLabel(std::string_view label) {
  constexpr std::string_view kBeforeName = "): ";
  const size_t close = label.find(kBeforeName);
  if (close == std::string_view::npos) return std::nullopt;
  const size_t open = label.rfind('(', close);
  if (open == std::string_view::npos) return std::nullopt;
  const PmccabeFunction function = {label.substr(0, open), label.substr(open + 1, close - open - 1),
                                    Trim(label.substr(close + kBeforeName.size()))};
  return AllDigits(function.line) && !Contains(function.file, "\t") ? std::optional(function)
                                                                    : std::nullopt;
}

size_t CountDigitWords(const CountsAndLabel& row) {
  return std::ranges::count_if(row.words, [](std::string_view word) {
    return !word.empty() && IsDigit(word[0]) && ParseCount(word);
  });
}

// -f adds a sum after each file's functions, and -t one after all files.
bool IsPmccabeSum(const CountsAndLabel& row, std::string_view last_file) {
  if (row.label.empty()) return false;
  if (row.words[kFirstLineWord] == "n/a") return true;
  return row.words[kFirstLineWord] == "1" && (row.label == last_file || row.words[0] == "0");
}

// Whether the line is a row, even a cut or damaged one, rather than a log's "2 warnings generated".
bool ResemblesPmccabeRow(const CountsAndLabel& row, std::string_view line) {
  const size_t numbers = CountDigitWords(row);
  return numbers > 0 &&
         (numbers == row.words.size() || numbers >= 3 || (numbers >= 2 && Contains(line, "\t")));
}

}  // namespace

bool IsPmccabe(std::string_view head) {
  CountsAndLabel row;
  return AnyLine(head, [&](std::string_view line) {
    if (!Contains(line, "): ")) return false;
    row.Split(line, kPmccabeCounts);
    return CountDigitWords(row) >= kPmccabeCounts - 1 && ParsePmccabeLabel(row.label).has_value();
  });
}

absl::StatusOr<Run> ReadPmccabe(Input& input, const ReadOptions& /*options*/) {
  RunBuilder builder(input.path());
  const std::array<std::pair<size_t, ColumnId>, 4> counts = {{
      {1, builder.AddColumn({.name = "complexity"})},
      {0, builder.AddColumn({.name = "modified_complexity"})},
      {2, builder.AddColumn({.name = "statements"})},
      {4, builder.AddColumn({.name = "length"})},
  }};
  LineReader lines(input);
  CountsAndLabel split;
  std::string last_file;
  for (std::string_view line; !builder.full() && lines.Next(line);) {
    split.Split(line, kPmccabeCounts);
    if (!ResemblesPmccabeRow(split, line)) {
      if (line.starts_with('"') && Contains(line, "\", line ")) {
        return lines.Fail("pmccabe has missed functions: %s; leave that file out, or use lizard",
                          Quoted(line));
      }
      continue;
    }
    const std::optional<PmccabeFunction> function = ParsePmccabeLabel(split.label);
    if (!function) {
      if (IsPmccabeSum(split, last_file)) continue;
      return lines.Fail("expected %d counts and file(line): function, found %s; run pmccabe again",
                        kPmccabeCounts, Quoted(line));
    }
    last_file = function->file;
    const RowId row = AppendFunction(function->name, "", function->file, function->line,
                                     split.words.back(), builder);
    for (const auto& [word, column] : counts) {
      SetCount(row, column, ParseCount(split.words[word]), split.words[word], lines, builder);
    }
  }
  RETURN_IF_ERROR(lines.status());
  WarnIfUnended(input, lines, builder);
  return std::move(builder).Finish();
}

}  // namespace noworse::tables
