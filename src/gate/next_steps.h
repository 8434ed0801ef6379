#pragma once

#include "gate/gate.h"

// Tells the author of a failing change the ways to let it in.
namespace noworse {

// `stored`: the verdict rests on stored baselines, which `accept` could change.
void AddNextSteps(const Gate& gate, bool stored, Report& report);

}  // namespace noworse
