#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"

// What coverage reports and linters say of single lines.
namespace noworse {

// A line, or one of its branches, and whether it ran.
struct Probe {
  uint32_t line = 0;
  uint32_t key : 31 = 0;  // Tells the branches of one line apart.
  uint32_t covered : 1 = 0;
};

// Statements that run together, as Go reports them.
struct StatementBlock {
  uint32_t line = 0;
  uint32_t last_line = 0;
  uint64_t key = 0;  // Tells the blocks that start on one line apart.
  uint32_t statements = 0;
  bool covered = false;
};

// In a finished run, each list is in the order of the lines, and has no repeats.
struct FileCoverage {
  std::vector<Probe> lines;
  std::vector<StatementBlock> blocks;
  std::vector<Probe> branches;
};

// One finding of a linter. A baseline stores only its message.
struct Occurrence {
  uint32_t line = 0;
  uint32_t column = 0;
  std::string message;

  auto operator<=>(const Occurrence&) const = default;
};

// The files of the project that a run's paths were resolved to.
struct ProjectFiles {
  std::string root;                        // Absolute.
  absl::flat_hash_set<std::string> paths;  // From the root.

  bool Has(std::string_view path) const { return paths.contains(std::string(path)); }
};

}  // namespace noworse
