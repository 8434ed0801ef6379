#pragma once

// Adds sources to a rules file that exists.

#include <string>

#include "absl/status/statusor.h"
#include "config/config.h"
#include "init/starter_files.h"
#include "init/survey.h"

namespace noworse {

// Takes out of the survey of `root` what the config's sources read already.
void RemoveKnown(const Config& config, const std::string& root, Survey& survey);

// The text of the config's file with the entries at the ends of their lists. The rest stays as it
// is, but that a list in braces or brackets gets a line for each entry. It is an error if the
// result does not load with all that the file had.
absl::StatusOr<std::string> ExtendRulesFile(const Config& config, const RulesText& added);

}  // namespace noworse
