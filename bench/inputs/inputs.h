#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Synthetic files in every input format, the same on every run and machine. The benchmarks time
// them, the property tests rearrange them and the fuzzers start from them.
namespace noworse::inputs {

struct Generated {
  std::string opening;
  std::vector<std::string> items;  // Rows, benchmarks or stacks. Their order carries no meaning.
  std::string between;
  std::string closing;
  bool binary = false;

  std::string Text() const;
};

struct TimeUnit {
  std::string_view spelling = "ns";
  double nanoseconds = 1;
};

// The one name that differs between a pair of files.
inline constexpr std::string_view kPlanted = "planted";

struct Recipe {
  size_t items = 0;
  TimeUnit unit;           // For the formats that state one.
  size_t repetitions = 1;  // Of each benchmark, for the formats in which a repeat is a sample.
  // The second file of a pair: kPlanted is clearly worse, and the rest differs only by noise.
  bool regressed = false;
};

// Every format but perf.data, which only perf can write or read, and file-size, which reads
// nothing.
std::vector<std::string_view> Formats();

// `format` is one of Formats().
Generated Generate(std::string_view format, const Recipe& recipe);

// With as many items as make about this many bytes.
std::string GenerateBytes(std::string_view format, size_t bytes);

}  // namespace noworse::inputs
