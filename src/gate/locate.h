#pragma once

// Names a report's files so that people and annotations can find them.

#include <span>
#include <string>

#include "gate/gate.h"

namespace noworse {

// Tools name files from where they ran: the rules file's folder, the current one, or one above the
// output `written`. Returns the file from the current folder, or nothing if it is in none of them.
std::string FindNamedFile(const std::string& rules_folder, const std::string& file,
                          const std::string& written);

// Files that exist are named from the current folder, or from the repository's root if the current
// folder is outside it. Sets the report's `folder` to match.
void LocateFiles(std::span<const GatedSource> gated, const std::string& rules_folder,
                 Report& report);

}  // namespace noworse
