#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "judge/compare/item_set.h"
#include "judge/compare/limit.h"

// Turns the limits that a rule writes, with their units, into limits on one metric's values.
namespace noworse {

struct NamedLimit : Limit {
  std::string text;  // "10%", "10% and 1pt", "max 25", "max 25 (ratchet)".
};

// What a rule, or one of its overrides, asks of some series.
struct Terms {
  ItemSet items;  // Of an override.
  std::vector<NamedLimit> limits;
  double ignore_below = -HUGE_VAL;
  Severity severity = Severity::kFail;
};

// A regression's limit comes first.
std::vector<NamedLimit> LimitsOf(const Limits& limits, Better better, Ratchet ratchet);

// Of each key of `limits`, what fits the metric, or else what does of `fallback`. An amount in
// another unit is for other metrics, and leaves the rest in force on this one.
Limits Fitting(const Limits& limits, const Limits& fallback, const Metric& metric);

// All that the rule forbids, for people.
std::string LimitsText(const Rule& rule);

// Whether a number so written can be compared with the metric's values.
bool Fits(const Amount& amount, const Metric& metric);
bool AnyFits(std::span<const Amount> amounts, const Metric& metric);
// An amount of the first key, ignore_below aside, that has none that fits; null if all have.
const Amount* FirstMisfit(const Limits& limits, const Metric& metric);
std::string WrongUnit(const Amount& amount, const Metric& metric);

// Whether no value of the metric could cross the limit.
bool IsOutOfReach(const Limit& limit, const Metric& metric);

}  // namespace noworse
