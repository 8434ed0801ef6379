#pragma once

#include <string_view>

#include "base/status.h"

// The outputs of known tools that noworse does not read, most of which would pass for a table.
namespace noworse {

// An error that names the tool, and the way to get a file that can be read.
absl::Status CheckIsOfNoOtherTool(std::string_view path, std::string_view head,
                                  bool has_columns = false);
// The same, for the tools that time benchmarks alone.
absl::Status CheckIsOfNoOtherHarness(std::string_view path, std::string_view text);

}  // namespace noworse
