#include "judge/check/decide.h"

#include <algorithm>

namespace noworse {
namespace {

using Reason = Outcome::Reason;

// A benchmark's wall time and CPU time move together, so the multiple-testing correction counts
// each item once, with its smallest p-value.
double AlphaOf(const Violations& violations) {
  std::map<std::pair<const Comparison*, Item>, double> smallest;
  for (const CheckResult& result : violations.results) {
    for (const Violation& violation : result.violations) {
      if (!violation.evidence.noise || violation.evidence.is_excused()) continue;
      double& p_value =
          smallest.try_emplace({result.check->comparison.get(), violation.item}, 1).first->second;
      p_value = std::min(p_value, violation.evidence.least_alpha());
    }
  }
  std::vector<double> p_values;
  p_values.reserve(smallest.size());
  for (const auto& [item, p_value] : smallest) p_values.push_back(p_value);
  return stats::CorrectedAlpha(std::move(p_values), violations.tests);
}

Reason ReasonFor(const Check& check, const Violation& violation, double alpha) {
  if (violation.evidence.is_excused()) return Reason::kExcused;
  const Limit* limit = violation.limit;
  const bool needs_baseline =
      limit == nullptr || limit->ratchet || limit->type == Limit::Type::kRegression;
  const Reason reason = check.comparison->is_stale() && needs_baseline ? Reason::kStale
                        : violation.evidence.least_alpha() <= alpha    ? Reason::kSignificant
                                                                       : Reason::kNotSignificant;
  const bool is_reported = reason == Reason::kSignificant || violation.severity == Severity::kFail;
  return violation.moved && is_reported ? Reason::kMovedCost : reason;
}

Status StatusFor(Reason reason, Severity severity) {
  const bool only_warns = severity == Severity::kWarn;
  switch (reason) {
    case Reason::kSignificant:
      return only_warns ? Status::kWarn : Status::kFail;
    case Reason::kMovedCost:
      return Status::kWarn;
    case Reason::kNotSignificant:
    case Reason::kStale:
      // A doubtful warning must not make the verdict inconclusive, which --strict would fail.
      return only_warns ? Status::kInfo : Status::kInconclusive;
    case Reason::kExcused:
      break;
  }
  return Status::kInfo;
}

// A caller that only inherits the regression of a callee whose status is at least as bad becomes
// information. The callee keeps its status, so the verdict stays the same.
void FoldCallers(const MetricTable& table, std::span<Outcome> outcomes) {
  if (!table.is_profile() || !table.is_inclusive()) return;
  for (const Status status : {Status::kFail, Status::kWarn, Status::kInconclusive}) {
    std::vector<Rise> callers;
    std::vector<Rise> worse;
    for (const Outcome& outcome : outcomes) {
      const std::optional<Rise> rise = outcome.violation->AsRise();
      if (rise && outcome.found <= status)
        (outcome.found == status ? callers : worse).push_back(*rise);
    }
    const std::map<Item, Inheritance> all = FindInheritances(table, callers, worse);
    for (Outcome& outcome : outcomes) {
      const auto found = all.find(outcome.violation->item);
      if (found == all.end() || !outcome.violation->AsRise()) continue;
      outcome.inheritance = found->second;
      if (outcome.caused_by() != kNoId) outcome.found = Status::kInfo;
    }
  }
}

}  // namespace

Decision Decide(const Violations& violations, const Waivers& waivers) {
  Decision decision = {.alpha = AlphaOf(violations)};
  for (const CheckResult& result : violations.results) {
    for (const Violation& violation : result.violations) {
      const Reason reason = ReasonFor(*result.check, violation, decision.alpha);
      decision.outcomes.push_back(
          {result.check, &violation, reason, StatusFor(reason, violation.severity)});
    }
    FoldCallers(*result.check->table, std::span(decision.outcomes).last(result.violations.size()));
  }
  WaiverMatcher matcher(waivers.all, waivers.today);
  for (Outcome& outcome : decision.outcomes) {
    if (outcome.found != Status::kInfo)
      outcome.waiver = matcher.Match(*outcome.check, *outcome.violation);
    outcome.status = outcome.waiver.waives() ? Status::kWaived : outcome.found;
  }
  matcher.ReportUnused(waivers.warn_of_idle, decision.warnings, decision.errors);
  return decision;
}

}  // namespace noworse
