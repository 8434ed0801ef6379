#pragma once

#include "io/job.h"

// How the clock tells a benchmark's conduct from what its process used.
namespace noworse {

// Conduct::idle and Conduct::parallel, of a process whose measured part took `measured`
// nanoseconds.
double IdlePart(const Usage& usage, double measured);
double ParallelPart(const Usage& usage, double measured);

}  // namespace noworse
