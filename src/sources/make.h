#pragma once

#include <string>
#include <vector>

#include "io/progress.h"
#include "sources/options.h"
#include "sources/production.h"
#include "sources/sources.h"
#include "workspace/workspace.h"

// Makes a source's files in one workspace, by its command or by measuring its program.
namespace noworse {

struct Making {
  const Config& config;
  const InputOptions& input;
  const MeasureOptions& measuring;
  Progress& progress;
};

// A source's `run` command in one workspace. The arguments must outlive the object.
class SourceCommand {
 public:
  SourceCommand(const Source& source, const Workspace& workspace, const Making& making)
      : source_(source),
        workspace_(workspace),
        input_(making.input),
        production_(making.config, source, workspace) {}

  // Runs it, and reads the files that this very run wrote. An error has the end of its output. On a
  // given `core` it shares that with another, so its files serve nobody else.
  absl::StatusOr<std::vector<RunPtr>> RunAndRead(Deadline deadline = Deadline::max(),
                                                 int core = kAnyCore);

 private:
  const Source& source_;
  const Workspace& workspace_;
  const InputOptions& input_;
  Production production_;
};

// Runs the source's `setup`, then its `run` or `measure`, and returns what its files hold. The
// `budget` starts after `setup`.
absl::StatusOr<std::vector<RunPtr>> MakeSource(const Source& source, Workspace& workspace,
                                               const Making& making,
                                               std::vector<std::string>& warnings,
                                               Seconds budget = Seconds::max());

}  // namespace noworse
