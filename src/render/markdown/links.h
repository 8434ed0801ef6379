#pragma once

#include <string>

#include "model/report.h"

// Links from a report's places to their lines on the repository's web pages.
namespace noworse::markdown {

// See RenderOptions::files_address. Empty if the place is not in the repository, or if the report
// names no commit.
std::string AddressOf(const Location& place, const Report& report,
                      const std::string& files_address);

}  // namespace noworse::markdown
