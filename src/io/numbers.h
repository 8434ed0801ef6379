#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Parses numbers, in the C locale or as other locales write them.
namespace noworse {

// Removes a number in the C locale from the front of `text`: "-1.5e3", "+2", "nan", "inf".
std::optional<double> ConsumeNumber(std::string_view& text);

// As ConsumeNumber(), but the whole text must be the number.
std::optional<double> ParseNumber(std::string_view text);

// The whole text, in digits of the given base, with no sign or prefix.
std::optional<uint64_t> ParseUnsigned(std::string_view text, int base = 10);

enum class DecimalMark : uint8_t { kPoint, kComma };

// A number as a locale writes it: "1,234.5", "1.234,5", "1 234,5", "1'234.5", "12,34,567". A
// thousands mark is the other of point and comma, an apostrophe, an underscore or any space.
std::optional<double> ParseLocalNumber(std::string_view text, DecimalMark mark);

// The only mark under which the text is a number; unset if it is one under both ("1,234", "12")
// or neither.
std::optional<DecimalMark> ImpliedDecimalMark(std::string_view text);

// "1,204.5 ms" as "1,204.5" and "ms". The number is empty when the text starts with none.
struct NumberAndUnit {
  std::string_view number;
  std::string_view unit;
};
NumberAndUnit SplitNumberAndUnit(std::string_view text);

}  // namespace noworse
