#pragma once

#include <string>

#include "git/repository.h"

// Finds the base of a change from the event that started a GitHub Actions job.
namespace noworse {

// Whether this is such a job, on `folder`, for a kind of event that has a base.
bool HasGitHubEvent(const std::string& folder);

// Only if HasGitHubEvent().
absl::StatusOr<BaseCommit> BaseOfGitHubEvent(const Repository& repository);

}  // namespace noworse
