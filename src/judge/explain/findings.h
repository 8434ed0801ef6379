#pragma once

#include "judge/check/decide.h"
#include "judge/explain/change_list.h"

// Puts an outcome, or a change that breaks no rule, into the words and figures of a finding.
namespace noworse {

Finding FindingOf(const Outcome& outcome, double alpha);
Finding FindingOf(const ChangeList::Entry& entry, double alpha, bool with_scatter);

}  // namespace noworse
