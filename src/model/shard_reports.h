#pragma once

#include <vector>

#include "model/report.h"

// Makes one report of those of a suite's shards.
namespace noworse {

// Whether both are shards of one gate on one testbed.
bool AreOfOneSuite(const Report& a, const Report& b);

// A shard that is missing, is there twice or is of other code is an error of the result. What every
// shard judged is listed once.
Report JoinShards(std::vector<Report> shards);

std::string NoteOnShard(const std::string& shard);

}  // namespace noworse
