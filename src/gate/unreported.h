#pragma once

#include <span>

#include "base/status.h"
#include "config/config.h"
#include "judge/compare/comparison.h"
#include "model/changed_lines.h"

// Reads the source files to make up for what a coverage report leaves out: the files that no test
// loads, and the later lines of a statement.
namespace noworse {

// Gives the report's changed files their `statements`, and takes comments out of their `novel`
// lines.
ChangedLines WithStatements(ChangedLines change, const Run& coverage);

struct CoverageContext {
  const Config& config;
  const Source& source;
  const ChangedLines* change;       // May be null.
  std::span<const RunPtr> reports;  // The current coverage of all sources.
};

// Adds to the current run, as not covered, the files that it lacks: all of one that the baseline
// has, and the novel lines of a changed one.
absl::Status AddUnreportedFiles(const CoverageContext& context, Sides& sides);

}  // namespace noworse
