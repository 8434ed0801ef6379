#include "readers/tables/headings.h"

#include <algorithm>

#include "base/text.h"
#include "model/direction.h"

namespace noworse::tables {
namespace {

struct RoleWords {
  Role role;
  std::string_view words;
};

constexpr RoleWords kRoleWords[] = {
    {Role::kName,
     "name function func symbol method benchmark bench test function_name func_name method_name "
     "symbol_name benchmark_name test_name"},
    {Role::kFile, "file filename file_name path file_path source_file"},
    {Role::kGroup, "group package pkg module suite class namespace"},
    {Role::kLine, "line lineno line_no line_number start_line first_line"},
    {Role::kLastLine, "end_line last_line"},
    {Role::kVariant, "variant signature threads param parameter arg"},
    {Role::kMetric, "metric metric_name measure measurement counter variable"},
    {Role::kValue, "value val result"},
    {Role::kUnit, "unit units"},
    {Role::kIndex, "# no no. nr index idx id row rank run repetition"},
    {Role::kRemark,
     "date datetime timestamp commit sha revision hash host hostname note notes comment comments "
     "remark remarks description status"},
};

bool IsOneOf(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (ConsumeWord(words) == word) return true;
  }
  return false;
}

bool HasWordOf(std::string_view name, std::string_view words) {
  return std::ranges::any_of(Split(name, '_'),
                             [&](std::string_view word) { return IsOneOf(word, words); });
}

// In lower case, with an underscore for each run of spaces and brackets.
std::string SnakeCase(std::string_view text) {
  std::string spaced = Lower(text);
  std::ranges::replace_if(spaced, [](char c) { return Contains("()[]", {&c, 1}); }, ' ');
  return Join(Words(spaced), "_");
}

// In a heading, "min" is a minimum more often than it is minutes.
std::optional<Unit> UnitInHeading(std::string_view text) {
  text = Trim(text);
  ConsumePrefix(text, "in ");
  return EqualsIgnoreCase(text, "min") ? std::nullopt : ParseUnit(text);
}

// The unit that ends a name such as time_ms or requests_per_sec.
std::optional<Unit> UnitInName(std::string_view name) {
  const size_t cut = name.rfind('_') + 1;
  const std::string_view last = name.substr(cut);
  if (Contains(last, "/")) return ParseUnit(last);
  if (name.substr(0, cut).ends_with("_per_")) {
    const std::string_view amount = name.substr(0, cut - std::string_view("_per_").size());
    return ParseUnit(Cat(amount.substr(amount.rfind('_') + 1), "/", last));
  }
  const bool could_be_a_label = IsOneOf(last, "b h ps") || (cut == 0 && last == "s");
  return could_be_a_label ? std::nullopt : UnitInHeading(last);
}

}  // namespace

Role RoleOfHeading(std::string_view heading) {
  constexpr size_t kLongestKnown = 40;
  if (heading.size() > kLongestKnown) return Role::kValues;
  const std::string name = ParseMetricName(heading).name;
  for (const RoleWords& known : kRoleWords) {
    if (IsOneOf(name, known.words)) return known.role;
  }
  return Role::kValues;
}

MetricName ParseMetricName(std::string_view heading) {
  const std::string narrow = ReplaceAll(ReplaceAll(heading, "\uFF08", "("), "\uFF09", ")");
  heading = Trim(narrow);
  for (const std::string_view before : {"(", "[", " in ", ", ", " / ", " "}) {
    const size_t at = heading.rfind(before);
    if (at == 0 || at == std::string_view::npos || heading.substr(0, at).ends_with(" per"))
      continue;
    const std::string_view rest = heading.substr(before.size() == 1 ? at : at + before.size());
    if (before == " " && rest.size() == 2 && IsLetter(rest[1])) continue;  // "Plan B".
    if (std::optional<Unit> unit = UnitInHeading(WithoutBrackets(rest))) {
      return {SnakeCase(heading.substr(0, at)), std::move(unit)};
    }
  }
  std::string name = SnakeCase(heading);
  std::optional<Unit> unit = UnitInName(name);
  return {std::move(name), std::move(unit)};
}

Metric MetricOfTable(std::string_view name, std::string_view unit, Kind kind) {
  Metric metric = InferMetric(name, unit, kind);
  // These describe the measuring, not the thing measured.
  if (name == "iterations" || (name == "error" && unit == kNanoseconds)) {
    metric.better = Better::kNone;
    metric.direction_assumed = false;
  }
  return metric;
}

bool IsFailureStatus(std::string_view cell, bool took_no_time) {
  const std::string words = SnakeCase(ReplaceAll(cell, ":", " "));
  if (took_no_time && !IsOneOf(words, "ok pass passed success done true yes 0"))
    return !cell.empty();
  return HasWordOf(words,
                   "fail failed failure error errored skip skipped timeout timed crash crashed "
                   "aborted killed cancelled canceled oom ko false");
}

bool NamesTotal(std::string_view name) {
  ConsumeSuffix(name, ":");
  constexpr std::string_view kNames[] = {"total", "totals", "sum", "grand total"};
  return std::ranges::any_of(kNames,
                             [&](std::string_view total) { return EqualsIgnoreCase(name, total); });
}

std::string_view WithoutBrackets(std::string_view text) {
  text = Trim(text);
  const bool enclosed = (text.starts_with('(') && text.ends_with(')')) ||
                        (text.starts_with('[') && text.ends_with(']'));
  return enclosed ? text.substr(1, text.size() - 2) : text;
}

}  // namespace noworse::tables
