#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "gate/gate.h"

// Measures the base and the working tree in pairs, until every series is settled or the budget is
// spent.
namespace noworse {

using Seconds = std::chrono::duration<double>;

struct Measured {
  std::vector<GatedSource> sources;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

absl::StatusOr<Measured> MeasureInPairs(const Gate& gate, Seconds budget, Progress& progress);

}  // namespace noworse
