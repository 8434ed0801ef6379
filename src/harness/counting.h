#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/job.h"
#include "model/breakdown.h"

// Counts a program's work under Valgrind's Callgrind.
namespace noworse {

// An error that says how to get Valgrind, if it is not installed.
absl::Status CheckValgrind();

struct Counting {
  Deadline deadline = Deadline::max();
  // Also simulates caches and branches, and notes each instruction. The functions' costs are then
  // estimated cycles.
  bool simulate = false;
};

struct Count {
  double instructions = 0;
  double tolerance = 0;  // In percent.
  std::vector<FunctionCost> functions;
  // The rest is only for a simulation.
  std::map<std::string, double, std::less<>> events;           // By Callgrind's names.
  std::map<std::string, std::map<uint64_t, double>> executed;  // By object and address.
  double peak_bytes = 0;                                       // Of the whole process.
  double iterations = 1;                                       // That the figures were divided by.
};

// The job and all its children, from start to end.
absl::StatusOr<Count> CountWhole(Job job, const Counting& counting);

// A program's loops, each of which lies between calls of two functions.
struct Loops {
  std::string start;
  std::string finish;
  double enough_instructions = 0;
};
struct CountedLoop {
  Count count;
  int index = 0;
  bool is_enough = false;
};
// The first loop that has enough instructions, after which the job is stopped; or else the last.
absl::StatusOr<CountedLoop> CountLoop(Job job, const Loops& loops, const Counting& counting);

void Subtract(const Count& part, Count& from);

// Also drops the functions and lines that are too small to explain anything.
Count PerIteration(Count count, double iterations);

}  // namespace noworse
