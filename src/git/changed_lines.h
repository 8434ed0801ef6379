#pragma once

#include <string>

#include "git/git.h"
#include "model/changed_lines.h"
#include "model/source_lines.h"

// Asks git for the lines that a change touched.
namespace noworse {

// From the commit `base`, or from nothing if that is empty, to the commit `current`, or to the
// working tree if that is empty. A file that git neither tracks nor ignores is new as a whole, and
// a renamed one keeps its lines.
absl::StatusOr<ChangedLines> FindChangedLines(const Git& git, const std::string& base,
                                              const std::string& current = "");

// The files that were renamed between the same two.
absl::StatusOr<Renames> FindRenames(const Git& git, const std::string& base,
                                    const std::string& current = "");

}  // namespace noworse
