#pragma once

#include <memory>
#include <string>

#include "model/source_lines.h"

// Lists the files that a report's paths may name.
namespace noworse {

// Those of the repository that holds `folder`, unless git ignores them. Null outside git.
std::shared_ptr<const ProjectFiles> ListRepository(const std::string& folder);

// The first files of the folder that are not hidden.
std::shared_ptr<const ProjectFiles> ListFolder(const std::string& folder);
// As ListRepository(), or outside git as ListFolder().
std::shared_ptr<const ProjectFiles> ListProject(const std::string& folder);

}  // namespace noworse
