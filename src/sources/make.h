#pragma once

#include <span>
#include <string>
#include <vector>

#include "sources/options.h"
#include "sources/sources.h"
#include "workspace/workspace.h"

// Makes a source's files in one workspace, by its command or by measuring its program.
namespace noworse {

// Runs the source's `run` command in `folder`, and reads the files that this very run wrote. An
// error has the end of its output. A run that is cut short leaves the files as they were.
absl::StatusOr<std::vector<RunPtr>> RunAndRead(const Source& source, const std::string& folder,
                                               const InputOptions& options,
                                               Deadline deadline = Deadline::max(),
                                               int core = kAnyCore);

struct Making {
  std::span<const Rule> rules;
  InputOptions input;
  MeasureOptions measuring;
};

// Runs the source's `setup`, then its `run` or `measure`, and returns what its files hold. If
// nothing names an instrument, a harness's benchmarks are also counted where Valgrind is installed.
absl::StatusOr<std::vector<RunPtr>> MakeSource(const Source& source, Workspace& workspace,
                                               const Making& making,
                                               std::vector<std::string>& warnings,
                                               Deadline deadline = Deadline::max());

}  // namespace noworse
