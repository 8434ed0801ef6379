#pragma once

#include "io/job.h"
#include "readers/profiles/callgrind/parser.h"

// Arithmetic on Callgrind's dumps.
namespace noworse::callgrind {

void AddDump(const Dump& part, double sign, Dump& to);
// Also drops the functions and lines that are too small to explain anything.
void DivideDump(Dump& dump, double iterations);

// Lowers each call's cost to what its callee has in all, by the functions' own costs. A callee that
// the dump lacks has none.
void CapCalls(Dump& dump);

// Moves the cost of a library's inlined code to the line of the project that it was inlined at.
void ChargeInlinedCode(Dump& dump, Deadline deadline);

}  // namespace noworse::callgrind
