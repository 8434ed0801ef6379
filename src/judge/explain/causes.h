#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "judge/check/selection.h"

// Finds the functions and lines behind a series' growth, from the breakdowns of its two sides.
namespace noworse {

// What is known of the project's source files.
struct SourceFiles {
  // The project's name for a file that debug information names; empty if it is none of its own.
  std::function<std::string(std::string_view file)> locate = [](std::string_view file) {
    return std::string(file);
  };
  // The same for a file that a tool names in its output `written`; empty if it cannot be found.
  std::function<std::string(const std::string& file, const std::string& written)> find =
      [](const std::string&, const std::string&) { return std::string(); };
  // Whether the change touched one of the lines, both ends included, of a file so named.
  std::function<bool(const std::string& file, uint32_t first, uint32_t last)> touches =
      [](const std::string&, uint32_t, uint32_t) { return false; };
};

// Largest first. Empty if the series has no breakdown.
std::vector<Cause> CausesOf(const Selection& selection, Item item, const SourceFiles& files);

}  // namespace noworse
