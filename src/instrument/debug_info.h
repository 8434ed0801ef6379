#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/job.h"
#include "model/breakdown.h"

// Asks a program's debug information where its instructions come from.
namespace noworse {

// The innermost frame comes first, then each that it was inlined into.
using FramesByAddress = std::map<uint64_t, std::vector<Frame>>;

// It takes addr2line, and gives nothing without that. The system's libraries are not asked.
FramesByAddress FramesAt(const std::string& object, const std::vector<uint64_t>& addresses,
                         Deadline deadline);

}  // namespace noworse
