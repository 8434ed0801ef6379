#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/names.h"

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
  // The first shard judges what was removed or renamed, since that takes both names in one job.
  bool is_first() const { return number == 1; }
};

// What one job has of a source's benchmarks.
struct Share {
  Shard shard;        // Whole if the benchmarks were not split.
  std::string suite;  // A checksum of all their names, on which the jobs must agree.
  Names elsewhere;    // Those that the source has, but that were not measured here.
};

}  // namespace noworse
