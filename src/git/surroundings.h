#pragma once

// What can be told of a checkout without starting git.

#include <optional>
#include <string>

namespace noworse {

// The nearest folder at or above `folder` that holds .git, from the current one.
std::optional<std::string> FindRepositoryRoot(const std::string& folder);

// Whether this is a job of GitHub Actions or GitLab CI, and `folder` is in its workspace. A job's
// tests may run noworse on repositories of their own, which the job is not about.
bool IsInJobWorkspace(const std::string& folder);

}  // namespace noworse
