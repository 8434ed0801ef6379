#include "git/surroundings.h"

#include <filesystem>

#include "io/files.h"
#include "io/shell.h"

namespace noworse {

std::optional<std::string> FindRepositoryRoot(const std::string& folder) {
  for (std::filesystem::path above = AbsolutePath(JoinPath(folder, ".")); above.has_relative_path();
       above = above.parent_path()) {
    if (PathExists(above / ".git")) return RelativePath(above, ".");
  }
  return std::nullopt;
}

bool IsInJobWorkspace(const std::string& folder) {
  const bool is_github = !GetEnvironment("GITHUB_EVENT_NAME").empty();
  if (!is_github && GetEnvironment("GITLAB_CI").empty()) return false;
  const std::string workspace = GetEnvironment(is_github ? "GITHUB_WORKSPACE" : "CI_PROJECT_DIR");
  return workspace.empty() ||
         !RelativePath(AbsolutePath(JoinPath(folder, ".")), AbsolutePath(workspace))
              .starts_with("..");
}

}  // namespace noworse
