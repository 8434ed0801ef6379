#pragma once

// A report as the list of results that a code host tracks from run to run.

#include <string>
#include <string_view>
#include <vector>

#include "model/report.h"
#include "render/sections.h"

namespace noworse {

// Errors are results too: an empty list would close every open one.
inline constexpr std::string_view kErrorRule = "noworse/could-not-judge";

struct TrackedResult {
  enum class Level : uint8_t { kError, kWarning, kNote };

  std::string_view rule;
  Level level = Level::kError;
  std::string message;
  Anchor anchor;            // Never without a file and a line, which the hosts require.
  std::string fingerprint;  // The same from run to run.
  const Finding* finding = nullptr;
};

// Worst first. Waived findings are left out, since the hosts would show them as open.
std::vector<TrackedResult> TrackedResultsOf(const Report& report);

}  // namespace noworse
