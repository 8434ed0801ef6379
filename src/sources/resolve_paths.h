#pragma once

#include <map>
#include <string>

#include "model/run.h"

// Finds the project's files that a report's paths name. Tools spell them from where they ran, from
// another machine's root, or by package.
namespace noworse {

// Each path of the run's rows, as spelled, with its path from the project's root. One that names no
// file of the project keeps its spelling, and one that could name several adds a warning to the
// run.
std::map<std::string, std::string, std::less<>> ResolvePaths(Run& run, const ProjectFiles& project);

}  // namespace noworse
