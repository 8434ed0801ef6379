#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "experiment/apart.h"
#include "experiment/sampler.h"
#include "gate/gate.h"
#include "sources/options.h"
#include "workspace/workspace.h"

// The two workspaces in which a project's sources are measured in pairs.
namespace noworse {

// The base's checkout, from the cache if it may be. `verb` is for a message.
absl::StatusOr<std::unique_ptr<Workspace>> WorkspaceOfBase(const Gate& gate,
                                                           const std::optional<BaseCommit>& base,
                                                           const MeasureOptions& options,
                                                           std::string_view verb);

struct Workspaces {
  const Gate& gate;
  Workspace& base;
  Workspace& current;
  const MeasureOptions& options;
  BuiltPrograms programs = {};

  // Runs the source's `setup` on both sides. The result has no runs yet, and has a failure if the
  // base does not build, since that may be allowed.
  absl::StatusOr<PairedBaseline> SetUp(const Source& source, Progress& progress);

  // The sampler of a source that has `run` or `measure`. `baseline` is what SetUp() gave.
  absl::StatusOr<std::unique_ptr<Sampler>> SamplerOf(const Source& source, PairedBaseline baseline,
                                                     Progress& progress) const;

  // The folders that are not the working tree.
  std::vector<std::string> Checkouts() const;
};

}  // namespace noworse
