#pragma once

#include <string>
#include <vector>

#include "project/project.h"
#include "sources/sources.h"
#include "sources/supply.h"

// Adds to the sources' histories, whatever the verdict on what is added.
namespace noworse {

// What was done, for people.
struct Recorded {
  std::vector<std::string> lines;
  std::vector<std::string> warnings;
  std::vector<std::string> errors;
};

struct RecordRequest {
  bool push = false;
  bool force = false;  // Takes files that have lost much of the baseline.
  int jobs = 1;
};

// Records the sources' current files under HEAD. A source that fails does not stop the others.
Recorded RecordCurrent(const Project& project, const std::vector<const Source*>& sources,
                       const Supply& supply, RecordRequest request, Progress& progress);

// Brings in the history in a github-action-benchmark file, or that of the suites that match.
absl::StatusOr<Recorded> ImportHistory(const Project& project, const Source& source,
                                       const std::string& path, const Patterns& suites, bool push,
                                       int jobs);

// Ends a message about a commit's record, if the code has uncommitted changes. Builds may rewrite
// tracked files, so those are no reason to refuse.
std::string NoteOnUncommitted(const Project& project);

}  // namespace noworse
