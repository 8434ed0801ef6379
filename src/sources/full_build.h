#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "config/config.h"
#include "io/files.h"
#include "sources/working_tree.h"

// A compiler warns only of what it compiles, so the log of an incremental build is no evidence.
namespace noworse {

// Whether the source's files are likely to be a compiler's log that its own command writes.
bool LogsABuild(const Source& source);

// While it lives, the tree's compiled code has a new date, so that a build compiles all of it.
// Afterwards each file that nobody wrote meanwhile gets its true date back.
class FullBuild {
 public:
  explicit FullBuild(const WorkingTree& tree);
  FullBuild(const FullBuild&) = delete;
  FullBuild& operator=(const FullBuild&) = delete;
  ~FullBuild();

 private:
  struct Dates {
    int64_t own;
    Stamp lent;  // As the file system has rounded it.
  };
  std::map<std::string, Dates> files_;
};

}  // namespace noworse
