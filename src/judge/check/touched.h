#pragma once

#include <string>
#include <vector>

#include "config/config.h"
#include "judge/compare/comparison.h"
#include "model/changed_lines.h"

// Narrows a source to what the change touched, or to the lines that lost their tests, for a rule
// with `changed` or `was_covered`.
namespace noworse {

// Whether its current run tells of single lines, as coverage and findings do.
inline bool HasLines(const Comparison& comparison) {
  return comparison.current().Has(&KindPolicy::has_lines);
}

// The comparison as if only the touched lines had been reported. Their baseline has no findings,
// and for coverage there is none. If `spared` is given, small edits to code that never had a test
// are left out, and their files are added to it.
absl::StatusOr<ComparisonPtr> OfTouchedLines(const Comparison& comparison,
                                             const ChangedLines& change,
                                             std::vector<std::string>* spared);

// The comparison as if only the lines that lost their tests had been reported. `change` may be
// null.
absl::StatusOr<ComparisonPtr> OfLostLines(const Comparison& comparison, const ChangedLines* change);

// One whose end is unknown is taken to reach the next function of its file.
ItemSet TouchedFunctions(const Comparison& comparison, const ChangedLines& change);

// An error if the run's paths leave it open what was touched.
absl::Status CheckSeesChange(const Rule& rule, const Comparison& comparison,
                             const ChangedLines& change);

}  // namespace noworse
