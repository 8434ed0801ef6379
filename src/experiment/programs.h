#pragma once

#include <array>
#include <span>
#include <string>

#include "experiment/sampler.h"
#include "io/progress.h"
#include "sources/options.h"

// `run OLD NEW`: measures two programs in pairs, with no project.
namespace noworse {

inline constexpr std::string_view kSourceOfPrograms = "command";

struct ComparedPrograms {
  ComparisonPtr comparison;
  Remarks remarks;
};

// Measures until the rules, which are for kSourceOfPrograms, are settled. Unless it `gates`, it
// stops sooner.
absl::StatusOr<ComparedPrograms> ComparePrograms(const std::array<std::string, 2>& lines,
                                                 std::span<const Rule> rules, bool gates,
                                                 const MeasureOptions& options, int jobs,
                                                 Progress& progress);

}  // namespace noworse
