#pragma once

#include <string>

#include "base/status.h"
#include "config/config.h"
#include "model/run.h"

// Keeps a source's files from before from being taken for new ones.
namespace noworse {

// Hides the source's files in `folder`, before the command that writes them runs.
absl::Status SetAside(const Source& source, const std::string& folder);

// Puts the hidden files back. With `replaced`, one that has a successor is deleted instead.
void Restore(const Source& source, const std::string& folder, bool replaced);

// Removes the file in which noworse keeps its own results, and has git ignore its folder.
absl::Status RemoveResults(const std::string& path);

// Warns if a file of the run's project was edited after the run was written.
void WarnIfStale(Run& run);

}  // namespace noworse
