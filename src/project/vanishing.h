#pragma once

#include <span>

#include "base/status.h"
#include "model/history.h"
#include "project/project.h"

// Tells a linter that has nothing left to find from one that did not look.
namespace noworse {

// An error if findings are gone from files that did not change, in a way that no fix explains.
absl::Status CheckFindingsMayVanish(const Project& project, const Source& source,
                                    std::span<const Record> baseline,
                                    std::span<const RunPtr> current);

}  // namespace noworse
