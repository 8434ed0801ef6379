#include "judge/check/decide.h"

#include <algorithm>

namespace noworse {
namespace {

using Reason = Outcome::Reason;

// A story is heard only for a change that stands clear of the noise, and acquits only with proof.
Reason ReasonFor(const Check& check, const Violation& violation, double alpha) {
  const std::optional<Story>& story = violation.evidence.story;
  const bool significant = violation.evidence.least_alpha() <= alpha;
  if (significant && story && story->proven) return Reason::kProvenStory;
  const Limit* limit = violation.limit;
  const bool needs_baseline =
      limit == nullptr || limit->ratchet || limit->type == Limit::Type::kRegression;
  if (check.comparison->is_stale() && needs_baseline) return Reason::kStale;
  if (!significant) return Reason::kNotSignificant;
  return story ? Reason::kLikelyStory : Reason::kSignificant;
}

Status StatusFor(Reason reason, const Violation& violation) {
  const bool only_warns = violation.severity == Severity::kWarn;
  if (reason == Reason::kSignificant) return only_warns ? Status::kWarn : Status::kFail;
  // A doubtful warning must not make the verdict inconclusive, which --strict would fail.
  if (reason != Reason::kProvenStory) return only_warns ? Status::kInfo : Status::kInconclusive;
  // A change in inlining costs nothing here, but is worth knowing of.
  const Story::Type story = violation.evidence.story->type;
  return story == Story::Type::kFromCallee || story == Story::Type::kFromCaller ? Status::kWarn
                                                                                : Status::kInfo;
}

// A bound holds wherever the cost came from.
bool IsPastABound(const Check& check, Item item) {
  const Values values = check.Estimate(item);
  return std::ranges::any_of(check.TermsOf(item).limits, [&](const Limit& limit) {
    return !limit.RestsOn(values.baseline) && limit.IsCrossed(values);
  });
}

bool IsOpen(Reason reason, const Evidence& evidence, double alpha) {
  if (evidence.basis != Basis::kPairs || evidence.doubt != Doubt::kNone) return false;
  return reason == Reason::kNotSignificant ||
         (reason == Reason::kSignificant && evidence.p_past_limit > alpha);
}

// A caller that only inherits the regression of a callee whose status is at least as bad becomes
// information. The callee keeps its status, so the verdict stays the same.
void FoldCallers(const Check& check, std::span<Outcome> outcomes) {
  const MetricTable& table = TableOfRises(check);
  if (!table.is_profile() || !table.is_inclusive()) return;
  for (const Status status : {Status::kFail, Status::kWarn, Status::kInconclusive}) {
    std::vector<Rise> callers;
    std::vector<Rise> worse;
    for (const Outcome& outcome : outcomes) {
      const std::optional<Rise> rise = outcome.violation->AsRise(check);
      if (!rise || outcome.found > status) continue;
      const bool may_fold = outcome.found == status && !IsPastABound(check, rise->symbol);
      (may_fold ? callers : worse).push_back(*rise);
    }
    const std::map<Item, Inheritance> all = FindInheritances(table, callers, worse);
    for (Outcome& outcome : outcomes) {
      const auto found = all.find(outcome.violation->item);
      if (found == all.end() || !outcome.violation->AsRise(check)) continue;
      outcome.inheritance = found->second;
      if (outcome.caused_by() != kNoId) outcome.found = Status::kInfo;
    }
  }
}

}  // namespace

Decision Decide(const Violations& violations, const Waivers& waivers) {
  Decision decision;
  for (const CheckResult& result : violations.results) {
    const double alpha = violations.tests.AlphaFor(*result.check);
    for (const Violation& violation : result.violations) {
      const Reason reason = ReasonFor(*result.check, violation, alpha);
      decision.outcomes.push_back({result.check, &violation, reason, StatusFor(reason, violation)});
      decision.outcomes.back().is_open = IsOpen(reason, violation.evidence, alpha);
    }
    FoldCallers(*result.check, std::span(decision.outcomes).last(result.violations.size()));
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
