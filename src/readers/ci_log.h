#pragma once

#include "base/status.h"
#include "io/input.h"

// The timestamps that CI systems put before each line of a job's log.
namespace noworse {

// If most of the input's first lines start with such a timestamp, has the input give its text
// without them, and returns true.
absl::StatusOr<bool> DropLogTimestamps(Input& input);

}  // namespace noworse
