#pragma once

#include <vector>

#include "base/status.h"
#include "io/input.h"
#include "model/history.h"
#include "model/pattern.h"

// All the history in github-action-benchmark's data.js: one record a commit, oldest first. Series
// are named as the reader of each suite's tool names them, as far as the file allows, so that they
// pair with that tool's own files. Suites are shards of one run; a series that several of them have
// gets its suite as its group. A commit that was measured again has a further run. Only the suites
// that match are read; with no pattern, all are, and they must be of one tool.
namespace noworse {

absl::StatusOr<std::vector<Record>> ReadGabHistory(Input& input, const Patterns& suites = {});

}  // namespace noworse
