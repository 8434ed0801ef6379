#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/status.h"
#include "config/config.h"
#include "git/git.h"
#include "io/files.h"
#include "workspace/workspace.h"

// Makes sure that the two sides of a source do not run one and the same code.
namespace noworse {

// An error if the source's command or files have a path that does not depend on the tree.
absl::Status CheckApart(const Source& source, const Git& git, const Workspace& base,
                        const Workspace& current);

// Notices that a `setup` replaces a program which an earlier one had built.
class BuiltPrograms {
 public:
  // The programs that the source's `run` or `measure` names in the workspace, with their stamps.
  using Stamps = std::map<std::string, Stamp>;
  static Stamps Of(const Source& source, const Workspace& workspace);

  // To be called after each `setup`, with what Of() gave before it.
  absl::Status Take(const Source& source, const Workspace& workspace, const Stamps& before);
  // Whether that workspace built any of these programs.
  bool HasAnyOf(const Stamps& programs, const Workspace& builder) const;

 private:
  struct Built {
    std::string source;
    const Workspace* workspace;
    std::optional<Stamp> stamp;
    size_t hash;
  };
  std::map<std::string, Built> built_;
};

}  // namespace noworse
