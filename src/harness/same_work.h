#pragma once

#include "harness/counting.h"

// Tells whether two builds differ in more than where their code lies.
namespace noworse {

// Whether all that differs between two simulations could not explain 1% of an iteration, which
// takes `nanoseconds`. An error if the instructions cannot be read, which takes objdump.
absl::StatusOr<bool> IsSameWork(const Count& baseline, const Count& current, double nanoseconds,
                                Deadline deadline);

}  // namespace noworse
