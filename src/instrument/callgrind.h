#pragma once

#include <string>

#include "instrument/instrument.h"
#include "readers/profiles/callgrind/parser.h"

// Runs a benchmark under Valgrind's Callgrind, and finds the work of one iteration.
namespace noworse {

// An error that says how to get Valgrind, if it is not installed.
absl::Status CheckValgrind();

struct Counting {
  Deadline deadline = Deadline::max();
  // Also simulates caches and branches, and notes each instruction. The functions' costs are then
  // estimated cycles.
  bool simulate = false;
};

struct Work {
  callgrind::Dump dump;  // It lacks the functions and lines that are too small to explain anything.
  double iterations = 1;  // What the figures were divided by.
  double peak_bytes = 0;  // This alone is of the whole process.
  std::string why_none;   // See Observation.
};

absl::StatusOr<Work> CountIteration(const Benchmark& benchmark, const Counting& counting);

}  // namespace noworse
