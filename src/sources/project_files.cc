#include "sources/project_files.h"

#include <filesystem>

#include "base/text.h"
#include "git/git.h"
#include "io/files.h"

namespace noworse {

std::shared_ptr<const ProjectFiles> ListRepository(const std::string& folder) {
  const absl::StatusOr<Git> git = Git::Open(folder);
  if (!git.ok()) return nullptr;
  const auto listed = git->Run({"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  const auto deleted = git->Run({"ls-files", "-z", "--deleted"});
  if (!listed.ok() || !deleted.ok()) return nullptr;
  ProjectFiles files = {git->root()};
  for (const std::string_view path : Split(*listed, '\0')) files.paths.emplace(path);
  if (PathExists(JoinPath(git->root(), ".gitmodules"))) {
    const std::string nested = git->Run({"ls-files", "-z", "--recurse-submodules"}).value_or("");
    for (const std::string_view path : Split(nested, '\0')) files.paths.emplace(path);
  }
  files.paths.erase("");
  for (const std::string_view path : Split(*deleted, '\0')) files.paths.erase(std::string(path));
  return std::make_shared<const ProjectFiles>(std::move(files));
}

std::shared_ptr<const ProjectFiles> ListFolder(const std::string& folder) {
  namespace fs = std::filesystem;
  constexpr size_t kMostEntries = 100'000;
  ProjectFiles files = {AbsolutePath(folder)};
  std::error_code error;
  size_t entries = 0;
  for (fs::recursive_directory_iterator
           entry(files.root, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end && ++entries <= kMostEntries; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") entry.disable_recursion_pending();
    if (std::error_code unknown; entry->is_regular_file(unknown))
      files.paths.emplace(entry->path().lexically_relative(files.root));
  }
  return std::make_shared<const ProjectFiles>(std::move(files));
}

std::shared_ptr<const ProjectFiles> ListProject(const std::string& folder) {
  const std::shared_ptr<const ProjectFiles> listed = ListRepository(folder);
  return listed ? listed : ListFolder(folder);
}

}  // namespace noworse
