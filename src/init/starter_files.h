#pragma once

#include <span>
#include <string>

#include "config/config.h"
#include "init/plan.h"

// The text of the files that `init` writes.
namespace noworse {

std::string RulesFileFor(std::span<const PlannedSource> sources);

// The folder that holds .git, or else `folder` itself.
std::string RepositoryRootOf(const std::string& folder);

// A GitHub Actions workflow that gates pull requests. `root` is the repository's.
std::string WorkflowFor(const Config& config, const std::string& root);

}  // namespace noworse
