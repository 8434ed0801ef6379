#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What an explanation may ask about the project's source files.
namespace noworse {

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
  // The lines of a file so named, which last as long as this function. None if it may not be
  // quoted.
  std::function<std::span<const std::string>(const std::string& file)> lines =
      [](const std::string&) { return std::span<const std::string>(); };
  // The lines of the change's diff that are nearest to a line of such a file.
  std::function<std::vector<std::string>(const std::string& file, uint32_t line)> patch =
      [](const std::string&, uint32_t) { return std::vector<std::string>(); };
  // The number that a line of such a file had in the base; 0 if it is new, or if that is unknown.
  std::function<uint32_t(const std::string& file, uint32_t line)> line_before =
      [](const std::string&, uint32_t) { return 0U; };
};

}  // namespace noworse
