#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "model/run_builder.h"

// Makes a run of what was covered in each source file.
namespace noworse {

// Shares are in percent. What counts as a line in Go is a statement.
inline constexpr std::string_view kCoverage = "coverage";
inline constexpr std::string_view kBranchCoverage = "branch_coverage";
inline constexpr std::string_view kUncovered = "uncovered";

// The metric that counts what a share is of: "coverable" for "coverage". Empty for any other.
std::string_view WeightOf(std::string_view share);

// A file may come any number of times. A line or a branch then counts once, and is covered if it is
// in any of them.
class CoverageBuilder {
 public:
  explicit CoverageBuilder(std::string_view path) : builder_(path) {}

  // The file's path is its name.
  void Add(const Identity& file, FileCoverage coverage);

  // A reader should stop once this many probes would be past the limit, which Finish() reports.
  bool IsPastLimit(size_t more = 0) const;

  absl::StatusOr<Run> Finish() &&;

 private:
  RunBuilder builder_;
  std::vector<FileCoverage> files_;  // By row.
  std::vector<size_t> merged_sizes_;
  size_t probes_ = 0;
};

}  // namespace noworse
