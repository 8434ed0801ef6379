#pragma once

#include <string>

#include "instrument/instrument.h"
#include "readers/profiles/callgrind/parser.h"

// Runs a benchmark under Valgrind's Callgrind, and finds the work of one iteration.
namespace noworse {

// An error that says how to get Valgrind, if it is not installed.
absl::Status CheckValgrind();

// What the functions' costs are of.
enum class Counting : uint8_t {
  kPlain,  // Instructions.
  kSystemCalls,
  kSimulation,  // Cycles, estimated from simulated caches and branches. Only it keeps `executed`.
};

struct Work {
  callgrind::Dump dump;  // It lacks the functions and lines that are too small to explain anything.
  double iterations = 1;  // What the figures were divided by.
  std::string why_none;   // See Observation.
};

// Makes a benchmark's observation of its work, which has no `why_none`.
using WorkObserver = std::function<absl::StatusOr<Observation>(const std::string& name, Work work)>;

// A batch may have several benchmarks only if its loops lie between readings.
absl::StatusOr<Observations> ObserveWork(const Batch& batch, const Conditions& conditions,
                                         Counting counting, const WorkObserver& observe);

}  // namespace noworse
