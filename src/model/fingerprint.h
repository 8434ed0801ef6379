#pragma once

#include <cstdint>

// The fingerprint of a line has two parts. Its high bits are of the line's own code. Its low bits
// are a hint: for coverage, of the lines before it, and for a finding, of the line's first word.
namespace noworse {

inline constexpr uint32_t kHintMask = (1U << 6) - 1;

inline uint32_t OwnCodeOf(uint32_t fingerprint) { return fingerprint & ~kHintMask; }
inline uint32_t HintOf(uint32_t fingerprint) { return fingerprint & kHintMask; }

}  // namespace noworse
