#pragma once

#include <optional>
#include <string>

#include "git/repository.h"
#include "judge/explain/source_files.h"
#include "model/changed_lines.h"

// Tells the judge which source files are the project's, and which lines a change touched.
namespace noworse {

struct ChangeScope {
  std::optional<BaseCommit> base;  // Unset for the repository's default base.
  std::string current;             // A commit, or empty for the working tree.
  std::string checkout;            // Where `current` was built. Empty for the working tree.
};

absl::StatusOr<ChangedLines> ChangedLinesOf(const Repository& repository, const ChangeScope& scope);

// Without git, all but the system's files are the project's, and none was touched.
SourceFiles UnversionedSourceFiles();

// Files are named from the current folder. Git is asked only when an answer is needed. The
// repository must outlive the result.
SourceFiles SourceFilesOf(const Repository& repository, ChangeScope scope = {});

}  // namespace noworse
