#pragma once

#include <cstddef>
#include <string_view>

#include "config/config.h"

// Every key and keyword of the rules file. A test holds the JSON Schema and the docs to these.
namespace noworse::vocabulary {

inline constexpr std::string_view kFileKeys[] = {"version", "baselines", "sources",
                                                 "include", "rules",     "waivers"};
inline constexpr std::string_view kBaselinesKeys[] = {"dir",          "branch",  "remote",
                                                      "max_distance", "history", "per_testbed"};
inline constexpr std::string_view kSourceKeys[] = {
    "files",      "group_by",     "format",  "columns", "name_column", "group_column", "event",
    "call_paths", "decimal_mark", "metrics", "rename",  "baselines",   "setup",        "run",
    "measure",    "together",     "json",    "paths",   "exit_codes"};
inline constexpr std::string_view kJsonKeys[] = {"rows", "name",   "group", "variant",
                                                 "when", "failed", "cpu",   "metrics"};
inline constexpr std::string_view kJsonMetricKeys[] = {"path", "unit", "better", "noisy"};
inline constexpr std::string_view kMeasureKeys[] = {"command", "harness", "instruments", "together",
                                                    "prepare"};
inline constexpr std::string_view kIncludeKeys[] = {"pack",    "file",     "source",   "match",
                                                    "exclude", "severity", "overrides"};
inline constexpr std::string_view kRuleKeys[] = {
    "id",       "source",      "metric",         "match",
    "exclude",  "group",       "under",          "where",
    "max",      "min",         "max_regression", "ignore_below",
    "ratchet",  "against",     "overrides",      "aggregate",
    "on_added", "on_removed",  "better",         "noise",
    "severity", "message",     "optional",       "slack",
    "changed",  "was_covered", "spare_untested", "floor_at_most"};
inline constexpr std::string_view kOverrideKeys[] = {
    "match", "group", "max", "min", "max_regression", "ignore_below", "slack", "severity"};
inline constexpr std::string_view kIncludeOverrideKeys[] = {
    "rule", "match", "group", "max", "min", "max_regression", "ignore_below", "slack", "severity"};
inline constexpr std::string_view kAgainstKeys[] = {"ref", "tag"};
inline constexpr std::string_view kWaiverKeys[] = {"rule",  "match",  "metric", "group",
                                                   "up_to", "reason", "until",  "source"};

// A test holds these to the tables in src/harness and src/instrument.
inline constexpr std::string_view kHarnesses[] = {"gbench",    "go",     "go-test", "catch2",
                                                  "criterion", "pytest", "vitest",  "command"};
inline constexpr std::string_view kInstruments[] = {"time", "instructions", "memory", "syscalls"};

template <typename T>
struct Word {
  std::string_view text;
  T meaning;
};

inline constexpr Word<bool> kBooleans[] = {{"true", true}, {"false", false}};
inline constexpr Word<bool> kGroupings[] = {{"file", true}};
inline constexpr Word<bool> kNoiseModes[] = {{"auto", true}, {"none", false}};
inline constexpr Word<DecimalMark> kDecimalMarks[] = {{"point", DecimalMark::kPoint},
                                                      {"comma", DecimalMark::kComma}};
inline constexpr Word<Better> kDirections[] = {{"lower", Better::kLower},
                                               {"higher", Better::kHigher}};
inline constexpr Word<Better> kJsonDirections[] = {
    {"lower", Better::kLower}, {"higher", Better::kHigher}, {"none", Better::kNone}};
inline constexpr Word<Severity> kRuleSeverities[] = {{"fail", Severity::kFail},
                                                     {"warn", Severity::kWarn}};
inline constexpr Word<Severity> kSeverities[] = {
    {"fail", Severity::kFail}, {"warn", Severity::kWarn}, {"ignore", Severity::kIgnore}};
inline constexpr Word<Ratchet> kRatchets[] = {
    {"true", Ratchet::kOn}, {"false", Ratchet::kOff}, {"tight", Ratchet::kTight}};
inline constexpr Word<Aggregate> kAggregates[] = {
    {"sum", Aggregate::kSum},     {"count", Aggregate::kCount},     {"max", Aggregate::kMax},
    {"mean", Aggregate::kMean},   {"geomean", Aggregate::kGeomean}, {"p95", Aggregate::kP95},
    {"total", Aggregate::kPooled}};

// Empty for a meaning that has no word.
template <typename T, size_t N>
constexpr std::string_view WordFor(const Word<T> (&words)[N], T meaning) {
  for (const Word<T>& word : words) {
    if (word.meaning == meaning) return word.text;
  }
  return {};
}

template <typename T, size_t N>
constexpr std::optional<T> MeaningOf(const Word<T> (&words)[N], std::string_view text) {
  for (const Word<T>& word : words) {
    if (word.text == text) return word.meaning;
  }
  return std::nullopt;
}

}  // namespace noworse::vocabulary
