#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/status.h"
#include "model/run.h"

// Gives coverage reports and linters' findings the project's paths, and merges them line by line.
namespace noworse {

// May give null, which leaves the paths as they are spelled.
using ProjectOf = std::function<std::shared_ptr<const ProjectFiles>(const Run& file)>;

// Unless they are kept `apart`, all reports of one kind become one. Other files stay as they are.
absl::StatusOr<std::vector<Run>> MergeLineReports(std::vector<Run> files,
                                                  const ProjectOf& project_of, bool apart);

// Gives the places of a table's rows the project's paths. Their identities stay.
void ResolvePlaces(Run& run, std::shared_ptr<const ProjectFiles> project);

}  // namespace noworse
