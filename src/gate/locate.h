#pragma once

// Names a report's files so that people and annotations can find them.

#include <span>
#include <string>

#include "gate/gate.h"

namespace noworse {

// Files that exist are named from the current folder, or from the repository's root if the current
// folder is outside it. Sets the report's `folder` to match.
void LocateFiles(std::span<const GatedSource> gated, const std::string& rules_folder,
                 Report& report);

}  // namespace noworse
