#pragma once

#include "model/report.h"
#include "render/text/terminal.h"

// Prints each profile's differential call tree. Without `all`, it shows only the branches that lead
// to a change.
namespace noworse {

void PrintCallTrees(const Report& report, bool all, Terminal& terminal);

}  // namespace noworse
