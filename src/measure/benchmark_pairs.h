#pragma once

#include <memory>

#include "harness/program.h"
#include "measure/subject.h"

// Pairs of a source whose programs noworse measures itself, one benchmark at a time.
namespace noworse {

struct BenchmarkPlan {
  std::array<Program, 2> programs;
  Instruments instruments;
  int jobs = 1;
  bool in_step = false;  // Every benchmark gets as many pairs, as an aggregate of them needs.
  size_t least_pairs = 1;
};

// The source and the options must outlive the result.
std::unique_ptr<Subject> MakeBenchmarkPairs(const Source& source, BenchmarkPlan plan,
                                            const MeasureOptions& options);

}  // namespace noworse
