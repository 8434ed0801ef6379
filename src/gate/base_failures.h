#pragma once

// Tells the failures that were there before the change from its own.

#include <span>

#include "gate/gate.h"

namespace noworse {

// Marks each failure that the base has too, and alerts to them. It changes no status. `gated` has
// the baselines as the base has them.
void MarkBaseFailures(const Gate& gate, std::span<const GatedSource> gated,
                      const Decision& decision, Report& report);

}  // namespace noworse
