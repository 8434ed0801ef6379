#pragma once

#include <string>
#include <vector>

#include "io/job.h"
#include "sources/sources.h"

// Runs a source's `run` command.
namespace noworse {

// Runs it in `folder`, and reads the files that this very run wrote. An error has the end of its
// output. A run that is cut short leaves the files as they were.
absl::StatusOr<std::vector<RunPtr>> RunAndRead(const Source& source, const std::string& folder,
                                               const InputOptions& options,
                                               Deadline deadline = Deadline::max(),
                                               int core = kAnyCore);

}  // namespace noworse
