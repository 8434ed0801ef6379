#pragma once

#include <optional>
#include <string>
#include <string_view>

// One of several jobs that share a suite of benchmarks between them.
namespace noworse {

struct Shard {
  size_t number = 1;  // From 1.
  size_t count = 1;

  // Takes "2/4".
  static std::optional<Shard> Parse(std::string_view text);
  std::string Text() const;
  bool is_whole() const { return count == 1; }
  // Whether the benchmark at this place in its suite is the shard's.
  bool Has(size_t place) const { return place % count == number - 1; }
};

}  // namespace noworse
