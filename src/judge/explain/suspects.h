#pragma once

// Gathers what a report's sources say of one function: its share of a profile, its complexity, its
// place, and whether the change touched it.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "judge/check/judgement.h"
#include "judge/explain/causes.h"

namespace noworse {

struct Suspect {
  Cause cause;
  const Outcome* in_profile = nullptr;  // Its worst rise there, if a rule objects to one.
  std::optional<Values> complexity;     // If that changed.
  std::vector<size_t> outcomes;         // Of it in profiles and code tables, by index.
};

// The few worst functions that a rule on a profile or a code table objects to, then those of
// `counted`, which benchmarks' own counts blame.
std::vector<Suspect> FindSuspects(const Judgement& judgement,
                                  std::span<const Outcome* const> outcomes,
                                  std::span<const Finding> findings, std::span<const Cause> counted,
                                  const SourceFiles& files);

// Null if there is none of that function.
const Suspect* FindSuspect(std::span<const Suspect> suspects, const Cause& cause);

// Whether the outcome is a rise that a rule objects to, and that stands clear of the noise.
bool IsClearRegression(const Outcome& outcome, const Finding& finding);

}  // namespace noworse
