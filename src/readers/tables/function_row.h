#pragma once

#include <array>
#include <cstddef>
#include <string_view>

// The fast path for a function table's rows.
namespace noworse::tables {

inline constexpr size_t kFunctionValues = 12;

struct FunctionRow {
  std::string_view name;
  std::array<double, kFunctionValues> values{};
};

// The fast way to read a function table's row: a bare name and plain numbers, evenly spaced. False
// for any other line, which is left to CellSplitter and NumberReader; where it is true, they give
// the same. The line must come from a LineReader, since the bytes after it are looked at.
bool ScanFunctionRow(std::string_view line, char separator, FunctionRow& row);

}  // namespace noworse::tables
