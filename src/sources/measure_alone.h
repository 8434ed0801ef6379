#pragma once

#include <string>
#include <vector>

#include "io/progress.h"
#include "sources/suite.h"

// Measures one program with no other beside it, for results that are stored.
namespace noworse {

// If the instruments are the default ones, a small suite's instructions are counted too, where that
// is quick and Valgrind is installed.
absl::StatusOr<Run> MeasureAlone(Suite& suite, const std::string& source,
                                 const InstrumentChoice& instruments, int jobs, Deadline deadline,
                                 Progress& progress, std::vector<std::string>& warnings);

}  // namespace noworse
