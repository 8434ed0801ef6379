#pragma once

#include <span>
#include <string>

#include "config/config.h"
#include "init/plan.h"

// The GitHub Actions workflow that `init` writes.
namespace noworse {

// It installs what the config's sources need, as far as they are among `recipes`. `root` is the
// repository's.
std::string WorkflowFor(const Config& config, std::span<const PlannedSource> recipes,
                        const std::string& root);

}  // namespace noworse
