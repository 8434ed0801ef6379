#pragma once

#include <span>

#include "judge/check/decide.h"

// What a report says of a source beside its findings.
namespace noworse {

// Adds the source's summary, and remarks on other CPU models, a distant baseline, what readers
// passed over, repeated runs and likely renames.
void AddOverview(const Comparison& comparison, std::span<const Outcome> outcomes, bool with_trees,
                 Report& report);

// Adds the hottest functions of `profile` that have a complexity in `code`, and returns whether
// there are any.
bool AddHotSpots(const Comparison& code, const Comparison& profile, Report& report);

}  // namespace noworse
