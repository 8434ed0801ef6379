#pragma once

#include <cstdint>
#include <vector>

#include "base/status.h"
#include "model/run.h"

// Puts a source's files together into runs.
namespace noworse {

enum class RepeatedTables : uint8_t {
  kRefuse,   // Code tables that share a name are an error.
  kAreRuns,  // Unless they share most of their names, as the files of a folder of runs do.
};

// Puts files together: those with different series are shards of one run, and those with the same
// series are runs of their own, in the order of the files.
absl::StatusOr<std::vector<RunPtr>> AssembleRuns(std::vector<Run> files, RepeatedTables repeated);

// Makes the file a workload of its own, whose series pair only within `group`.
void GroupByFile(Run& run, std::string_view group);

}  // namespace noworse
