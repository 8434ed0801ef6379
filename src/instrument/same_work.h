#pragma once

#include <string>

#include "instrument/instrument.h"

// Tells whether two builds differ in more than where their code lies.
namespace noworse {

// Counts instructions, and simulates caches and branches too. Its run has a column for each of
// Callgrind's events, and a breakdown of kTime in estimated cycles. No rule gates these.
const Instrument& Simulator();

// One side of a benchmark.
struct Simulated {
  const Run& simulation;
  // These two are as it ran by itself.
  double nanoseconds;
  double peak_bytes;
};

struct WorkDifference {
  // All that differs could explain neither 1% of the time, nor a fifth of what was added to it.
  bool is_same = false;
  std::string text;  // For people: "2.0% more instructions, and as many misses and mispredictions".
};

// An error if the instructions cannot be read, which takes objdump.
absl::StatusOr<WorkDifference> CompareWork(const Simulated& before, const Simulated& after,
                                           Deadline deadline);

}  // namespace noworse
