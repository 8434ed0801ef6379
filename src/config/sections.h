#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "config/config.h"
#include "config/mapping.h"
#include "config/yaml.h"

// Readers of the parts of a rules file, which load.cc puts together.
namespace noworse {

// Includes and lists of sources multiply rules, so their total size is bounded.
inline constexpr size_t kMostRuleParts = 500'000;
inline constexpr std::string_view kTooManyRuleParts =
    "the rules are too large, counted once for each source and include";

// The `baselines` and `sources` of the file's top level.
std::vector<Source> ReadSources(Mapping& top);

// With no source, and with no id unless it has its own. Those depend on the rest of the file.
Rule ReadRule(Mapping& fields, std::span<const std::string_view> source_names);

// An id that stays the same when the rule moves or its limits change: "time-regression".
std::string DeriveRuleId(const Rule& rule);

// Its limits are only those that it sets.
Override ReadOverride(Mapping& fields);

bool SetsAnyLimit(const Limits& limits);

// `limits` with those that `changes` sets in their place.
Limits WithChanges(Limits limits, const Limits& changes);

// Sets its `units`: those of its floors and bounds, if it has a floor and is optional or names no
// metric.
void SelectByUnit(Rule& rule);

// Whether its last override switches it off altogether.
bool IgnoresEveryName(const Rule& rule);

// Fails if the rule can never fail, can never pass, or has a key that can have no effect.
absl::Status CheckRuleMakesSense(const Rule& rule);

Waiver ReadWaiver(Mapping& fields);

// One comparison of `where`. The error has no place.
absl::StatusOr<Condition> ParseCondition(std::string_view text,
                                         std::span<const std::string_view> source_names);

// The key's value, checked to be something that git cannot take for an option.
std::string ReadGitName(Mapping& fields, std::string_view key);

}  // namespace noworse
