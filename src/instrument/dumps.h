#pragma once

#include "readers/profiles/callgrind/parser.h"

// Arithmetic on Callgrind's dumps.
namespace noworse::callgrind {

void AddDump(const Dump& part, double sign, Dump& to);
// Also drops the functions and lines that are too small to explain anything.
void DivideDump(Dump& dump, double iterations);

}  // namespace noworse::callgrind
