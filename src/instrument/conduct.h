#pragma once

#include "instrument/instrument.h"

// Tells a benchmark's conduct from what its process used. `measured` is the nanoseconds of the part
// that was measured.
namespace noworse {

// Conduct::idle and Conduct::parallel of a process that works in its first thread.
double IdlePart(const Usage& usage, double measured);
double ParallelPart(const Usage& usage, double measured);

// Both, for a runtime that keeps threads of its own and may work in any. The job must have watched
// its threads. A busy machine hides parallelism from this.
Conduct ConductOfThreads(const Usage& usage, bool is_behind_shell);

}  // namespace noworse
