#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "io/progress.h"
#include "model/run.h"
#include "sources/freshness.h"
#include "sources/options.h"
#include "sources/sources.h"
#include "workspace/workspace.h"

// Gives `check`, `accept` and `record` the sources' runs in the working tree, and never stale ones.
namespace noworse {

class Supply {
 public:
  Supply(const Setting& setting, InputOptions input);

  // Makes the files of each source that has a command, unless they are fresh and whole. It returns
  // only an interrupt. RunsOf() gives any other error.
  absl::Status Refresh(std::span<const Source* const> sources, Workspace& workspace,
                       const MeasureOptions& options, Progress& progress);
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Does now what RunsOf() would otherwise do last, so that it can overlap with reading the files.
  void LookAtTree() const;
  // May be called from several threads.
  absl::StatusOr<std::vector<RunPtr>> RunsOf(const Source& source,
                                             Progress* progress = nullptr) const;

 private:
  absl::StatusOr<std::vector<RunPtr>> ReadFresh(const Source& source, bool strictly,
                                                Progress* progress) const;

  Setting setting_;
  InputOptions input_;
  std::unique_ptr<const Freshness> freshness_;
  std::unique_ptr<const SharedListing> listing_ = std::make_unique<SharedListing>();
  std::map<const Source*, absl::StatusOr<std::vector<RunPtr>>> refreshed_;
  std::vector<std::string> warnings_;
};

// An error if only some of the source's benchmarks were measured.
absl::Status CheckHasAllNames(const Source& source, const Run& run);

}  // namespace noworse
