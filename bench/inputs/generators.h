#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "inputs/inputs.h"

namespace noworse::inputs {

// A format whose items differ only in what stands for these marks:
//   $name, $file         $small (1 to 24), $large (up to 5,000), $real (17 digits)
//   $hex (five digits), $covered, $lines and $rule (which differ where the regression is planted)
//   $time in $unit, and the same time as $ns and as $seconds
struct Pattern {
  std::string_view format;
  std::string_view opening;
  std::string_view item;
  std::string_view between;
  std::string_view closing;
};
std::span<const Pattern> Patterns();

struct ProfileGenerator {
  std::string_view format;
  Generated (*generate)(const Recipe& recipe);
};
std::span<const ProfileGenerator> ProfileGenerators();

inline constexpr size_t kPlantedIndex = 1;

// The name of an item; each index gives another.
std::string NameAt(size_t index);

// Well-mixed bits that depend on nothing but the arguments.
uint32_t Scramble(size_t index, size_t salt);

}  // namespace noworse::inputs
