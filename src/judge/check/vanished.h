#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "judge/check/name_matcher.h"

// Notices that something which a rule is about is only in the baseline, so that renaming it does
// not switch the rule off unseen.
namespace noworse {

// DataLoss if all of `items`, which the rule selects, are gone, or one of its callers is, or all
// that one of its patterns matched in a profile. Elsewhere the last is a warning, which is
// returned. The texts have no place.
absl::StatusOr<std::vector<std::string>> CheckStillMeasured(const Rule& rule,
                                                            const Comparison& comparison,
                                                            const NameMatcher& matcher,
                                                            const ItemSet& items);

}  // namespace noworse
