#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/run.h"

// Finds the project's files that a report's paths name. Tools spell them from where they ran, from
// another machine's root, or by package.
namespace noworse {

// Finds a project's files by how their paths end. It is built as it is asked, and serves any number
// of reports. The project must outlive it.
class PathIndex {
 public:
  explicit PathIndex(const ProjectFiles& project) : project_(project) {}

  const ProjectFiles& project() const { return project_; }
  // The files with the longest ending, in whole parts, that any has in common with `ending`, which
  // is cut down to that.
  std::vector<std::string_view> FindByEnding(std::string_view& ending);

 private:
  const ProjectFiles& project_;
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> unindexed_;  // By base name.
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> by_ending_;
  bool is_listed_ = false;
};

// Each path of the run's rows, as spelled, with its path from the project's root. One that names no
// file of the project keeps its spelling, and one that could name several adds a warning to the
// run. Two files of the run never get one path.
std::map<std::string, std::string, std::less<>> ResolvePaths(Run& run, PathIndex& index);

}  // namespace noworse
