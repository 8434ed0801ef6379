#pragma once

#include <fast_float/fast_float.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/text.h"

// The fast path for unsigned numbers in a LineReader's lines. ScanNumber() returns the end of the
// number at `at`, or null. It reads into the padding after the line.
namespace noworse {

[[gnu::always_inline]] inline const char* ScanNumber(const char* at, const char* end,
                                                     double& value) {
  // Up to four digits are found and added up with no branch on how many there are.
  uint32_t word = 0;
  std::memcpy(&word, at, sizeof(word));
  if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap32(word);
  word ^= 0x30303030;
  const int digits = std::countr_zero((word | (word + 0x06060606)) & 0xF0F0F0F0) / 8;
  if (digits == 0) return nullptr;
  if (at[digits] == '.' || IsDigit(at[digits])) {
    const char* after = fast_float::from_chars(at, end, value).ptr;
    return std::isfinite(value) ? after : nullptr;
  }
  word <<= 8 * (4 - digits);
  word = (word * 10 + (word >> 8)) & 0x00FF00FF;
  value = static_cast<int>((word * 100 + (word >> 16)) & 0xFFFF);
  return at + digits;
}

}  // namespace noworse
