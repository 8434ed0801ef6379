#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/commit_id.h"
#include "model/names.h"
#include "model/run.h"

// What a store gives back: the records of a source, and the baseline among them.
namespace noworse {

// The runs of one source at one commit, on one testbed.
struct Record {
  std::string commit;     // Empty when unknown, as for an accepted file.
  std::string label;      // For people, when there is no commit: the file's name.
  bool accepted = false;  // Earlier records then only show how noisy a series is.
  std::vector<RunPtr> runs;

  std::string Label() const { return commit.empty() ? label : ShortId(commit); }
};

// The stored records that a source is compared with.
struct Baseline {
  std::vector<Record> records;  // Oldest first; the last is the baseline proper. Empty if missing.
  std::string origin;           // "baselines/code.txt", "the newest record before the merge base".
  std::optional<int> distance;  // Commits from the last record to the base, where that is known.

  int max_distance = INT32_MAX;  // A baseline more commits back than this is stale.
  // A later commit that let a regression in, which the last record therefore lacks. May be empty.
  std::string outdated_by;
  std::vector<std::string> warnings;

  bool empty() const { return records.empty(); }
  bool is_stale() const { return distance.value_or(0) > max_distance || !outdated_by.empty(); }
};

// A baseline that was measured here. Each of its runs goes with the current run at the same index.
struct PairedBaseline {
  Record record;  // It has no runs if it could not be measured.
  std::string origin;
  std::string failure;    // Why it could not be measured, if so.
  Names barely_measured;  // The benchmarks whose few pairs blame nobody, since they cannot pass
                          // either.
  Names same_work;  // The benchmarks that were simulated, and did the same work on both sides.
  std::map<std::string, std::string, std::less<>> simulated;  // What differed, by benchmark.
  size_t in_other_shards = 0;  // How many of the base's benchmarks other jobs measure.
};

}  // namespace noworse
