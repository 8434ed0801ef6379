#pragma once

#include "io/input.h"

// Proposes a layout for JSON of no known format.
namespace noworse {

// An error with the `json:` lines that would read the input, or else with what is wrong with it.
absl::Status ExplainUnknownJson(Input& input);

}  // namespace noworse
