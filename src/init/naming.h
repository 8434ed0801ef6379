#pragma once

// Names the sources that `init` writes.

#include <span>
#include <vector>

#include "config/config.h"
#include "init/plan.h"

namespace noworse {

// Makes the names distinct, also from those of `existing`. Where the files are in the folders of
// several services, each name starts with its service: "orders-coverage".
void NameSources(std::vector<PlannedSource>& sources, std::span<const Source> existing);

}  // namespace noworse
