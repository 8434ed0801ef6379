#pragma once

#include <string>
#include <vector>

#include "project/project.h"
#include "sources/sources.h"
#include "sources/supply.h"
#include "update/merge.h"

// Makes the sources' current files their baselines.
namespace noworse {

struct AcceptRequest {
  AcceptScope scope;
  InputOptions input;
  bool force = false;  // Takes files that cannot be compared with the baseline.
  bool push = false;
};

// Every source is read and vetted before any is written. Returns what was done, for people.
absl::StatusOr<std::vector<std::string>> Accept(const Project& project,
                                                const std::vector<const Source*>& sources,
                                                const Supply& supply, const AcceptRequest& request,
                                                Progress& progress);

}  // namespace noworse
