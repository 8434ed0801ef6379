#pragma once

#include <string>

#include "model/run.h"

// Writes what noworse measured itself, in the format `noworse-json`.
namespace noworse {

// The run's samples, failures and breakdowns, with the model of this machine's CPU.
std::string ResultsFileOf(const Run& run);

}  // namespace noworse
