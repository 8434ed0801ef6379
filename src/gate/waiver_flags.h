#pragma once

// Reads --waive.

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "config/config.h"

namespace noworse {

// The rules file's waivers, then one for each flag, which is [SOURCE/]RULE[:GLOB].
absl::StatusOr<std::vector<Waiver>> WithWaiverFlags(const Config& config,
                                                    const std::vector<std::string>& flags,
                                                    const std::string& reason);

}  // namespace noworse
