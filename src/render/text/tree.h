#pragma once

#include "model/report.h"
#include "render/text/terminal.h"

namespace noworse {

// Each profile's differential call tree: without `all`, only the branches that lead to a change.
void PrintCallTrees(const Report& report, bool all, Terminal& terminal);

}  // namespace noworse
