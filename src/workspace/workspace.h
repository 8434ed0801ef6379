#pragma once

#include <memory>
#include <optional>
#include <string>

#include "config/config.h"
#include "git/git.h"
#include "io/files.h"
#include "io/job.h"
#include "model/names.h"
#include "workspace/build_cache.h"

// A workspace is a tree of files in which sources are set up and measured: the working tree, or a
// commit's.
namespace noworse {

// What a `setup` leaves running lives as long as the object.
class Workspace {
 public:
  static std::unique_ptr<Workspace> Working(const Config& config);
  // In a temporary folder, or with `keep` in the cache, from which a later call takes it built.
  static absl::StatusOr<std::unique_ptr<Workspace>> AtCommit(const Git& git,
                                                             const std::string& commit,
                                                             const Config& config, bool keep);

  // Empty for the working tree, as is root().
  const std::string& commit() const { return commit_; }
  const std::string& root() const { return root_; }
  // Where the rules file is, or would be.
  const std::string& folder() const { return folder_; }

  bool NeedsSetUp(const Source& source) const;
  // Runs the source's `setup` if it needs to. An error has the end of its output.
  absl::Status SetUp(const Source& source, Seconds timeout);

 private:
  Workspace() = default;

  std::string commit_;
  std::string root_;
  std::string folder_;
  std::optional<TempFolder> temporary_;
  std::unique_ptr<CachedBuild> cached_;
  Names set_up_;
  std::unique_ptr<ProcessGroup> group_;
};

}  // namespace noworse
