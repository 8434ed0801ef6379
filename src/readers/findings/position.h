#pragma once

#include <algorithm>
#include <cstdint>

#include "io/numbers.h"

// Reads a line or a column, which only places a finding.
namespace noworse {

// 0 for anything but a whole number.
inline uint32_t PositionIn(std::string_view text) {
  return std::min<uint64_t>(ParseUnsigned(text).value_or(0), UINT32_MAX);
}

}  // namespace noworse
