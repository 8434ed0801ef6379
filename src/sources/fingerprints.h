#pragma once

#include <string_view>

#include "model/run.h"

// Gives findings and covered lines the fingerprints of their code.
namespace noworse {

// It reads the files of the run's project. What is in no such file gets none.
void AddFingerprints(Run& run, int jobs);
// `text` is the source file.
void AddFingerprints(std::string_view text, FileCoverage& file);

}  // namespace noworse
