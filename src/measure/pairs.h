#pragma once

#include <vector>

#include "gate/gate.h"
#include "measure/loop.h"
#include "measure/tree.h"

// Measures a project's sources in two trees, for `run`, `bisect` and `check --settle`.
namespace noworse {

struct Measured {
  std::vector<GatedSource> sources;
  Remarks remarks;
};

// The base that the gate was opened with, from the cache if it may be. `verb` is for a message.
absl::StatusOr<std::unique_ptr<Tree>> TreeOfBase(const Gate& gate, const MeasureOptions& options,
                                                 std::string_view verb);

// Sets the source up in both trees. If the base does not build, the subject has lost its baseline.
absl::StatusOr<NamedSubject> SubjectOf(const Source& source, const Gate& gate, Tree& base,
                                       Tree& current, const MeasureOptions& options,
                                       Progress& progress);

// A baseline of the tree, still without runs.
Baseline BaselineAt(const Tree& base);

// Measures all the gate's sources.
absl::StatusOr<Measured> MeasureInPairs(const Gate& gate, Tree& base, Tree& current,
                                        const MeasureOptions& options, Progress& progress);

// Adds what measuring had to say, and names the files of its checkouts as the rules file does.
void AddRemarks(const Remarks& remarks, Report& report);

}  // namespace noworse
