#pragma once

#include <utility>
#include <vector>

#include "model/run.h"

// Follows a linter's findings into files that were renamed.
namespace noworse {

// Whether the run's project is known, and has the file.
inline bool IsInProject(const Run& run, std::string_view file) {
  return run.project && run.project->Has(file);
}

// Pairs of a baseline's row and the current row that continues it. A file that had no findings
// continues one that is gone if over half of its findings were that one's.
std::vector<std::pair<RowId, RowId>> FindRenamedFindings(const Run& baseline, const Run& current);

}  // namespace noworse
