#include "gate/source_files.h"

#include <filesystem>
#include <memory>

#include "git/changed_lines.h"
#include "io/files.h"
#include "model/file_roles.h"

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

  std::string Locate(std::string_view file) const {
    std::error_code missing;
    const std::string real = std::filesystem::canonical(file, missing);
    if (missing || Root().empty()) return UnlessOfTheSystem(file);
    const std::string inside =
        RelativePath(real, scope_.checkout.empty() ? Root() : scope_.checkout);
    return inside.starts_with("../") ? "" : RelativePath(JoinPath(Root(), inside), "");
  }

  bool Touches(const std::string& file, uint32_t first, uint32_t last) const {
    const absl::StatusOr<ChangedLines>& changed =
        changed_.Get([&] { return ChangedLinesOf(repository_, scope_); });
    return changed.ok() && changed->Touches(RelativePath(file, Root()), first, last);
  }

 private:
  std::string Root() const {
    const absl::StatusOr<const Clone*> clone = repository_.Open();
    return clone.ok() ? (*clone)->git().root() : "";
  }

  const Repository& repository_;
  ChangeScope scope_;
  Lazy<absl::StatusOr<ChangedLines>> changed_;
};

}  // namespace

absl::StatusOr<ChangedLines> ChangedLinesOf(const Repository& repository,
                                            const ChangeScope& scope) {
  ASSIGN_OR_RETURN(const Clone* clone, repository.Open());
  ASSIGN_OR_RETURN(const BaseCommit base, scope.base ? *scope.base : repository.DefaultBase());
  if (base.is_guess) return Error("no branch is known to be the default one; give --base");
  ASSIGN_OR_RETURN(ChangedLines changed,
                   FindChangedLines(clone->git(), base.commit, scope.current));
  changed.base = base.reason;
  return changed;
}

SourceFiles UnversionedSourceFiles() { return {.locate = UnlessOfTheSystem}; }

SourceFiles SourceFilesOf(const Repository& repository, ChangeScope scope) {
  const auto tree = std::make_shared<const SourceTree>(repository, std::move(scope));
  return {.locate = std::bind_front(&SourceTree::Locate, tree),
          .touches = std::bind_front(&SourceTree::Touches, tree)};
}

}  // namespace noworse
