#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "judge/check/judgement.h"

// Tells the failures that were there before the change from the change's own. It alters no status.
namespace noworse {

struct BaseFailures {
  std::string_view base;                    // For people: "the base" or "the baseline".
  std::map<const Outcome*, double> values;  // The base's value, for each failure that it has too.
};

// Gives the runs of the base commit itself, or none where only the baseline tells of them.
using MeasuredAtBase = std::function<std::vector<RunPtr>(const Sides&)>;

// `as_at_base` is the judgement by the baselines as the base has them; mostly it is `judgement`.
std::map<const Outcome*, double> FindBaseFailures(const Judgement& judgement,
                                                  const Judgement& as_at_base,
                                                  const MeasuredAtBase& measured);

}  // namespace noworse
