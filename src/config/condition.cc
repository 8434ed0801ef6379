// Parses one comparison of a rule's `where`.

#include <algorithm>

#include "base/text.h"
#include "config/amount.h"
#include "config/sections.h"

namespace noworse {
namespace {

using Comparison = Condition::Comparison;

// Longer signs first.
constexpr vocabulary::Word<Comparison> kComparisonSigns[] = {
    {"<=", Comparison::kAtMost},   {">=", Comparison::kAtLeast}, {"==", Comparison::kEqual},
    {"!=", Comparison::kNotEqual}, {"<", Comparison::kLess},     {">", Comparison::kGreater},
    {"=", Comparison::kEqual}};

std::optional<Comparison> ConsumeComparison(std::string_view& text) {
  for (const auto& [sign, comparison] : kComparisonSigns) {
    if (ConsumePrefix(text, sign)) return comparison;
  }
  return std::nullopt;
}

// Metrics hold dots too ("gc.alloc.rate"), so a dot splits only after a source's name.
absl::Status SetConditionSubject(std::string_view subject,
                                 std::span<const std::string_view> source_names,
                                 Condition& condition) {
  std::string_view metric = subject;
  const std::string_view source = ConsumeUntil(metric, '.');
  if (!metric.empty() && std::ranges::find(source_names, source) != source_names.end()) {
    condition.source = source;
    condition.metric = metric;
    return absl::OkStatus();
  }
  const std::string near = DidYouMean(source, source_names);
  if ((metric == kSelf || metric == kTotal) && !near.empty()) {
    return Error("there is no source %s%s", Quoted(source), near);
  }
  condition.metric = subject;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Condition> ParseCondition(std::string_view text,
                                         std::span<const std::string_view> source_names) {
  text = Trim(text);
  const size_t sign = std::min(text.find_first_of("<>=!"), text.size());
  const std::string_view subject = TrimRight(text.substr(0, sign));
  std::string_view rest = text.substr(sign);
  const std::optional<Comparison> comparison = ConsumeComparison(rest);
  if (subject.empty() || !comparison) {
    return Error(
        "expected a comparison such as \"complexity > 10\" or \"cpu.total >= 1%%\", found %s",
        Quoted(text));
  }
  if (rest.find_first_of("<>=") != std::string_view::npos) {
    return Error(
        "%s is not one comparison by <, <=, ==, !=, >= or >; write several as a list, and all must "
        "hold",
        Quoted(text));
  }
  Condition condition{.comparison = *comparison, .text = std::string(text)};
  ASSIGN_OR_RETURN(condition.amount, ParseAmount(Trim(rest)));
  RETURN_IF_ERROR(SetConditionSubject(subject, source_names, condition));
  return condition;
}

}  // namespace noworse
