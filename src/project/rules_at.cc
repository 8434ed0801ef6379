#include "project/rules_at.h"

#include <algorithm>

#include "base/text.h"
#include "config/load.h"
#include "io/files.h"

namespace noworse {
namespace {

// NotFound if the commit has no such file.
absl::StatusOr<Config> LoadPathAt(const Git& git, const std::string& commit,
                                  const std::string& path) {
  bool lacks_rules = commit.empty();
  const auto read = [&](const std::string& file) -> absl::StatusOr<std::string> {
    const std::optional<std::string> inside = git.PathInRepository(file);
    if (!inside) return ReadFile(file);
    absl::StatusOr<std::string> text = git.ReadFile(commit, *inside);
    if (!absl::IsNotFound(text.status())) return text;
    lacks_rules = JoinPath("", file) == JoinPath("", path);
    return Error("%s: no such file at %s", file, ShortId(commit));
  };
  absl::StatusOr<Config> config = lacks_rules ? Config() : LoadConfig(path, read);
  if (lacks_rules) return absl::NotFoundError(Cat(path, " does not exist at ", ShortId(commit)));
  if (!config.ok()) return Error("%s (as it is at %s)", Message(config.status()), ShortId(commit));
  return config;
}

}  // namespace

// Git's own detection of renames goes by similarity, which a few edits to a short file defeat. So
// any rules file that is gone may be the one.
absl::StatusOr<Config> LoadRulesAt(const Git& git, const std::string& commit,
                                   const std::string& path, const Config* today) {
  absl::StatusOr<Config> found = LoadPathAt(git, commit, path);
  if (!absl::IsNotFound(found.status()) || commit.empty()) return found;
  const std::string name = FileNameOf(path);
  const std::string folder =
      JoinPath(git.root(), FolderOf(git.PathInRepository(path).value_or("")));
  ASSIGN_OR_RETURN(const std::vector<std::string> gone, git.FilesGoneSince(commit));
  const auto likeness = [&](const Config& old) {
    const auto is_kept = [&](const Source& source) {
      return today != nullptr && today->FindSource(source.name) != nullptr;
    };
    return std::pair(std::ranges::count_if(old.sources, is_kept), FileNameOf(old.path) == name);
  };
  for (const std::string& file : gone) {
    if (!file.ends_with(".yaml") && !file.ends_with(".yml") && FileNameOf(file) != name) continue;
    absl::StatusOr<Config> old = LoadPathAt(
        git, commit, JoinPath(FolderOf(path), RelativePath(JoinPath(git.root(), file), folder)));
    if (!old.ok() || old->sources.empty()) continue;
    if (!found.ok() || likeness(*old) > likeness(*found)) found = std::move(old);
  }
  return found;
}

}  // namespace noworse
