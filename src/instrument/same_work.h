#pragma once

#include "instrument/instrument.h"

// Tells whether two builds differ in more than where their code lies.
namespace noworse {

// Counts instructions, and simulates caches and branches too. Its run has a column for each of
// Callgrind's events, and a breakdown of kTime in estimated cycles. No rule gates these.
const Instrument& Simulator();

// Whether all that differs between two simulations could not explain 1% of an iteration, which
// takes `nanoseconds`. An error if the instructions cannot be read, which takes objdump.
absl::StatusOr<bool> IsSameWork(const Run& baseline, const Run& current, double nanoseconds,
                                Deadline deadline);

}  // namespace noworse
