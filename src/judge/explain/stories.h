#pragma once

// Joins the findings that have one cause, and tells it in a sentence.

#include <span>

#include "judge/check/judgement.h"
#include "judge/explain/causes.h"

namespace noworse {

// `findings` has one for each outcome, in their order. A benchmark gets a cause only from its own
// counts, from a profile of its own, or from a call path through the function that it is named
// after. It changes no status.
void TellStories(const Judgement& judgement, std::span<const Outcome* const> outcomes,
                 const SourceFiles& files, std::span<Finding> findings);

}  // namespace noworse
