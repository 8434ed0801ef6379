#pragma once

#include <sys/stat.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/text.h"
#include "model/fingerprint.h"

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
  // A fingerprint of the code of each line, and then of each block. Empty if the source file was
  // not found. A baseline stores only these and whether each ran, so its lines have the number 0.
  std::vector<uint32_t> fingerprints;

  size_t units() const { return lines.size() + blocks.size(); }
  bool Ran(size_t unit) const {
    return unit < lines.size() ? lines[unit].covered != 0 : blocks[unit - lines.size()].covered;
  }
};

// Recognises the code that a finding is about, wherever it stands and however it is indented.
struct CodeFingerprint {
  uint32_t line = 0;  // 0 if the code is unknown.
  // Of the two lines before and after it. 0 at the start or end of the file.
  uint32_t before = 0;
  uint32_t after = 0;
  // Of the letters and digits around the finding's column, which a formatter leaves as they are.
  uint32_t around = 0;

  auto operator<=>(const CodeFingerprint&) const = default;
};

// One finding of a linter. A baseline stores its message and its code, but not its place.
struct Occurrence {
  uint32_t line = 0;
  uint32_t column = 0;
  std::string message;
  CodeFingerprint code;
  bool spans_lines = false;  // It is about a block that starts at `line`. Not stored.

  auto operator<=>(const Occurrence&) const = default;
};

// A file's old path, with its new one.
using Renames = std::map<std::string, std::string, std::less<>>;

// The files of the project that a run's paths were resolved to.
struct ProjectFiles {
  std::string root;                        // Absolute.
  absl::flat_hash_set<std::string> paths;  // From the root.

  // Also true of a file that git ignores.
  bool Exists(std::string_view path) const {
    struct stat found = {};
    return Has(path) || (!path.starts_with('/') && !path.starts_with("..") &&
                         stat(Cat(root, "/", path).c_str(), &found) == 0 && S_ISREG(found.st_mode));
  }
  bool Has(std::string_view path) const { return paths.contains(std::string(path)); }
};

}  // namespace noworse
