#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "io/fields.h"

// Splits the lines of a table into trimmed cells.
namespace noworse::tables {

// In order of preference, where several split a file equally well.
enum class Separator : uint8_t {
  kTab,
  kPipe,  // Also Markdown's, with a pipe at each end.
  kSemicolon,
  kComma,
  kColon,   // ASCII or full-width, with or without spaces.
  kGaps,    // Two or more spaces, as between aligned columns.
  kSpaces,  // Any run of blanks.
};

inline constexpr Separator kSeparators[] = {
    Separator::kTab,   Separator::kPipe, Separator::kSemicolon, Separator::kComma,
    Separator::kColon, Separator::kGaps, Separator::kSpaces};

// Those that programs write, as opposed to those that prose has too.
inline constexpr auto kDelimiters = std::span(kSeparators).first<4>();
constexpr bool IsDelimiter(Separator separator) { return separator < Separator::kColon; }

inline constexpr std::string_view kWideColon = "\uFF1A";

constexpr char CharacterOf(Separator separator) {
  return "\t|;,:  "[static_cast<size_t>(separator)];
}

using Cells = std::span<const std::string_view>;

class CellSplitter {
 public:
  // Given the table's `width`, it drops empty cells past that, and gives back to a name the colons
  // and spaces that it holds.
  explicit CellSplitter(Separator separator, size_t width = 0)
      : separator_(separator), width_(width), fields_(CharacterOf(separator)) {}

  // False when a quote is still open at the end of the line.
  bool Split(std::string_view line);
  // Valid until the next Split(), and while the line is.
  Cells cells() const { return cells_; }

 private:
  void SplitAtPipes(std::string_view line);
  void SplitAtColons(std::string_view line);
  void SplitAtGaps(std::string_view line);
  void SplitAtSpaces(std::string_view line);
  void JoinSurplusToName();

  Separator separator_;
  size_t width_;
  FieldSplitter fields_;
  std::vector<std::string_view> cells_;
};

// Whether the line holds nothing but blanks, separators and the strokes that rule a table.
bool IsBlankOrRule(std::string_view line);

}  // namespace noworse::tables
