#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/harness.h"
#include "model/run.h"

// What was measured of one side's benchmarks, as runs for the judge or as a file for later.
namespace noworse {

struct BenchmarkResults {
  std::string name;
  std::vector<Sample> samples;
  std::optional<Count> count;
  std::optional<Count> simulation;
  std::string failure;  // It reads after the name.
};

// So many runs, of which the nth has each benchmark's nth sample, and the first all else. `label`
// names them in messages.
absl::StatusOr<std::vector<RunPtr>> AsRuns(std::span<const BenchmarkResults* const> benchmarks,
                                           size_t runs, const std::string& label);

// The text that the reader of `noworse-json` reads.
std::string AsJson(std::span<const BenchmarkResults> benchmarks);

}  // namespace noworse
