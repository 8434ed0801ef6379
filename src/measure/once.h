#pragma once

#include <span>
#include <string>
#include <vector>

#include "measure/tree.h"
#include "sources/sources.h"

// Measures a source in one tree and leaves its files, for `measure` and `check --retry`.
namespace noworse {

// Runs the source's `setup`, then its `run` or `measure`, and returns what its files hold. Without
// a word from the user, a harness's benchmarks are counted too if Valgrind is installed.
absl::StatusOr<std::vector<RunPtr>> MeasureOnce(const Source& source, std::span<const Rule> rules,
                                                Tree& tree, const InputOptions& input,
                                                const MeasureOptions& options,
                                                std::vector<std::string>& warnings);

}  // namespace noworse
