#pragma once

#include <string>
#include <vector>

#include "model/history.h"
#include "sources/sources.h"

// Reads the files and folders that are given on the command line, with no rules file.
namespace noworse {

// The file itself, or a folder's files in the order of their names.
absl::StatusOr<std::vector<std::string>> FilesAt(const std::string& path);

// The runs in those files, read as the source's keys say. With `group_by_file`, a folder's files
// are the workloads of one run.
absl::StatusOr<std::vector<RunPtr>> ReadRunsAt(const std::string& path, const Source& source,
                                               const InputOptions& options, Progress* progress);

// The runs as a history with a record for each, named after its file.
Baseline AsHistory(const std::vector<RunPtr>& runs, const std::string& origin);

}  // namespace noworse
