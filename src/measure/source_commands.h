#pragma once

#include <string>
#include <vector>

#include "sources/sources.h"

// Runs a source's `setup` and `run`. Under an InterruptGuard, a signal gives the error Cancelled.
namespace noworse {

// Runs the source's `setup`, if it has one, in `folder`. An error has the end of its output.
absl::Status SetUp(const Source& source, const std::string& folder);

// Runs the source's `run` in `folder`, and reads the files that this very run wrote.
absl::StatusOr<std::vector<RunPtr>> Measure(const Source& source, const std::string& folder,
                                            const InputOptions& options);

}  // namespace noworse
