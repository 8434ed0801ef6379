#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "base/parallel.h"
#include "base/status.h"
#include "config/config.h"
#include "io/progress.h"
#include "model/run.h"

// Finds a source's files and reads them.
namespace noworse {

// How the command line says to read. What it sets wins over a source's own keys.
struct InputOptions {
  std::string format;
  std::string columns;  // a,b,c
  std::string name_column;
  std::string group_column;
  std::string event;
  std::string decimal_mark;
  std::string json;      // YAML.
  bool partial = false;  // Only a part was measured, so some globs may match nothing.
  bool assume_fresh = false;
  int jobs = DefaultJobs();
};

// Narrows each run to the source's `metrics`, if it has that key.
absl::Status KeepMetrics(const Source& source, std::vector<RunPtr>& runs);

// Every file that the source's globs match, as seen from `folder`.
std::vector<std::string> FilesOf(const Source& source, const std::string& folder);

std::vector<absl::StatusOr<Run>> ReadEach(std::span<const std::string> paths, const Source& source,
                                          const std::string& folder, const InputOptions& options,
                                          Progress* progress = nullptr);

// Reads the source's files, as seen from `folder`, and puts them together: shards into one run,
// repeats into several. There is at least one.
absl::StatusOr<std::vector<RunPtr>> ReadSource(const Source& source, const std::string& folder,
                                               const InputOptions& options,
                                               Progress* progress = nullptr);

// A listing of the project that several sources share. It holds only until a command runs.
using SharedListing = Lazy<std::shared_ptr<const ProjectFiles>>;

// The same, but of these of its files alone.
absl::StatusOr<std::vector<RunPtr>> ReadFiles(const Source& source, const std::string& folder,
                                              std::span<const std::string> paths,
                                              const InputOptions& options,
                                              Progress* progress = nullptr,
                                              const SharedListing& listing = {});

}  // namespace noworse
