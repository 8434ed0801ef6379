#pragma once

#include "model/run.h"

// Recognises the profile of a benchmark harness by its symbols.
namespace noworse {

// Such a harness repeats each benchmark until a set time is up, so its profile is of no fixed
// workload: when one function gets faster, the others run more often.
bool IsProfileOfHarness(const Run& run);

}  // namespace noworse
