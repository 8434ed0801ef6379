#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "judge/check/name_matcher.h"

// Notices that something which a rule is about is only in the baseline, so that renaming it does
// not switch the rule off unseen.
namespace noworse {

// The texts have no place.
struct Vanished {
  // Set if the rule has lost its point: all that it selects is gone, or one of its callers is, or
  // all that one of its patterns matched in a profile.
  std::string loss;
  std::vector<std::string> warnings;  // One for each other pattern whose matches are all gone.
};

// `items` are those that the rule selects.
Vanished FindVanished(const Rule& rule, const Comparison& comparison, const NameMatcher& matcher,
                      const ItemSet& items);

}  // namespace noworse
