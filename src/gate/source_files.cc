#include "gate/source_files.h"

#include <filesystem>
#include <map>
#include <memory>

#include "base/text.h"
#include "git/changed_lines.h"
#include "git/patch.h"
#include "io/files.h"
#include "model/file_roles.h"
#include "sources/project_files.h"

namespace noworse {
namespace {

// Debian's debug information names the files of its libraries from a "." that is not here.
std::string UnlessOfTheSystem(std::string_view file) {
  const std::string path = JoinPath("", file);
  if (path.starts_with("/usr/") || IsOfLibrary(path) ||
      (file.starts_with('.') && !PathExists(path)))
    return "";
  const std::string relative = RelativePath(path, "");
  return relative.starts_with("../") ? path : relative;
}

class SourceTree {
 public:
  SourceTree(const Repository& repository, ChangeScope scope)
      : repository_(repository), scope_(std::move(scope)) {}

  std::string Locate(std::string_view file) {
    const auto [known, is_new] = located_.try_emplace(std::string(file));
    if (is_new) known->second = NameInProject(file);
    return known->second;
  }

  bool Touches(const std::string& file, uint32_t first, uint32_t last) const {
    const absl::StatusOr<ChangedLines>& changed =
        changed_.Get([&] { return ChangedLinesOf(repository_, scope_); });
    return changed.ok() && changed->Touches(RelativePath(file, Root()), first, last);
  }

  std::span<const std::string> Lines(const std::string& file) {
    const auto [known, is_new] = lines_.try_emplace(file);
    if (is_new) known->second = ReadLines(RelativePath(file, Root()));
    return known->second;
  }

  std::vector<std::string> PatchNear(const std::string& file, uint32_t line) {
    const std::optional<Patch>& patch = PatchOf(file);
    return patch ? patch->Near(line) : std::vector<std::string>();
  }

  uint32_t LineBefore(const std::string& file, uint32_t line) {
    const std::optional<Patch>& patch = PatchOf(file);
    return patch ? patch->LineBefore(line) : 0;
  }

 private:
  const std::optional<Patch>& PatchOf(const std::string& file) {
    const auto [known, is_new] = patches_.try_emplace(file);
    if (!is_new || Lines(file).empty()) return known->second;
    const absl::StatusOr<BaseCommit> base =
        scope_.base ? *scope_.base : repository_.StartOfChange();
    if (base.ok() && !base->commit.empty())
      known->second.emplace((*repository_.Open())->git(), base->commit, scope_.current,
                            RelativePath(file, Root()));
    return known->second;
  }

  std::string NameInProject(std::string_view file) const {
    std::error_code missing;
    const std::string real = std::filesystem::canonical(file, missing);
    if (missing || Root().empty()) return UnlessOfTheSystem(file);
    const std::string inside =
        RelativePath(real, scope_.checkout.empty() ? Root() : scope_.checkout);
    return inside.starts_with("../") ? "" : RelativePath(JoinPath(Root(), inside), "");
  }

  // A tool's report may name any path, and what is quoted gets published. So only a file that git
  // does not ignore is read, and never through a link.
  std::vector<std::string> ReadLines(const std::string& path) {
    constexpr int64_t kLargestFile = 8 << 20;
    if (Root().empty()) return {};
    const std::string folder = AbsolutePath(scope_.checkout.empty() ? Root() : scope_.checkout);
    if (!listed_) listed_ = ListProject(folder);
    const std::string whole = JoinPath(folder, path);
    const std::optional<Stamp> stamp = StampOf(whole);
    if (!listed_->Has(path) || AbsolutePath(whole) != whole || !stamp ||
        stamp->bytes > kLargestFile)
      return {};
    const std::string text = ReadFile(whole).value_or("");
    std::vector<std::string> lines;
    for (std::string_view rest = text; !rest.empty();)
      lines.emplace_back(TrimRight(ConsumeUntil(rest, '\n')));
    return lines;
  }

  std::string Root() const {
    const absl::StatusOr<const Clone*> clone = repository_.Open();
    return clone.ok() ? (*clone)->git().root() : "";
  }

  const Repository& repository_;
  ChangeScope scope_;
  Lazy<absl::StatusOr<ChangedLines>> changed_;
  std::shared_ptr<const ProjectFiles> listed_;
  std::map<std::string, std::vector<std::string>> lines_;
  std::map<std::string, std::string> located_;
  std::map<std::string, std::optional<Patch>> patches_;
};

}  // namespace

absl::StatusOr<ChangedLines> ChangedLinesOf(const Repository& repository,
                                            const ChangeScope& scope) {
  ASSIGN_OR_RETURN(const Clone* clone, repository.Open());
  ASSIGN_OR_RETURN(const BaseCommit base, scope.base ? *scope.base : repository.StartOfChange());
  if (base.is_guess) return Error("no branch is known to be the default one; give --base");
  ASSIGN_OR_RETURN(ChangedLines changed,
                   FindChangedLines(clone->git(), base.commit, scope.current));
  changed.base = base.reason;
  return changed;
}

SourceFiles UnversionedSourceFiles() { return {.locate = UnlessOfTheSystem}; }

SourceFiles SourceFilesOf(const Repository& repository, ChangeScope scope) {
  const auto tree = std::make_shared<SourceTree>(repository, std::move(scope));
  return {.locate = std::bind_front(&SourceTree::Locate, tree),
          .touches = std::bind_front(&SourceTree::Touches, tree),
          .lines = std::bind_front(&SourceTree::Lines, tree),
          .patch = std::bind_front(&SourceTree::PatchNear, tree),
          .line_before = std::bind_front(&SourceTree::LineBefore, tree)};
}

}  // namespace noworse
