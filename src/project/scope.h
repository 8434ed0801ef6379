#pragma once

// Which of a project's sources a change can affect, by their `paths`.

#include <string>
#include <vector>

#include "project/project.h"

namespace noworse {

struct SourceScope {
  std::vector<const Source*> needed;
  std::vector<const Source*> skipped;
  std::vector<std::string> warnings;
};

// A source is skipped only if there is a base, and the change is known to touch none of its paths,
// files or baselines, none of the rules, and no source that its rules join.
SourceScope ScopeOfChange(const Project& project, const std::vector<const Source*>& sources);
// The same, but a source whose records on a branch are behind the base is needed too.
SourceScope ScopeOfRecording(const Project& project, const std::vector<const Source*>& sources);

// "skipped a and b, since …". Empty if none was.
std::string NoteOnSkipped(const SourceScope& scope);

// Whether the source's files are tracked, and are what the base has.
bool HasFilesOfBase(const Project& project, const Source& source);

// `range` is FROM..TO, some commits at or before the base. Returns TO if they touch the source, and
// the baseline does not show it; else nothing.
absl::StatusOr<std::string> FindOutdating(const Project& project, const Source& source,
                                          const Baseline& baseline, const std::string& range);

}  // namespace noworse
