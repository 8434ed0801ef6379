#include "judge/check/decide.h"

#include <algorithm>
#include <cmath>

#include "base/memory.h"
#include "base/text.h"

namespace noworse {
namespace {

using Reason = Outcome::Reason;

// Pairs are measured against the base itself.
bool RestsOnStaleBaseline(const Check& check, const Violation& violation) {
  const Limit* limit = violation.limit;
  const bool needs_baseline =
      limit == nullptr || limit->ratchet || limit->type == Limit::Type::kRegression;
  return needs_baseline && check.comparison->is_stale() &&
         violation.evidence.basis != Basis::kPairs;
}

// An excuse is heard only for a change that stands clear of the noise, and acquits only with proof.
Reason ReasonFor(const Check& check, const Violation& violation, double alpha) {
  const Evidence& evidence = violation.evidence;
  const std::optional<Excuse>& excuse = evidence.excuse;
  const bool significant = evidence.least_alpha() <= alpha;
  if (significant && excuse && excuse->proven) return Reason::kProvenExcuse;
  const bool is_clear = evidence.is_past_ceiling || evidence.is_exact();
  if (RestsOnStaleBaseline(check, violation)) {
    // The user has said that an earlier commit let this in.
    const bool is_waived = !check.comparison->sides().stored()->outdated_by.empty();
    return is_clear && !is_waived && violation.type != Violation::Type::kUnacceptedGain
               ? Reason::kUnjudged
               : Reason::kStale;
  }
  if (significant) return excuse && !is_clear ? Reason::kLikelyExcuse : Reason::kSignificant;
  if (!is_clear) return Reason::kNotSignificant;
  return evidence.HasDoubt<doubts::OtherCpu>() || evidence.HasDoubt<doubts::NoRunOnThisCpu>()
             ? Reason::kUnjudged
             : Reason::kPastCeiling;
}

// One for each source.
std::vector<std::string> DescribeUnjudged(std::span<const Outcome> outcomes) {
  std::vector<std::string> errors;
  Names sources;
  for (const Outcome& outcome : outcomes) {
    if (outcome.reason != Reason::kUnjudged || outcome.status != Status::kInconclusive ||
        !sources.insert(outcome.source()).second)
      continue;
    const Check& check = *outcome.check;
    const bool is_stale = RestsOnStaleBaseline(check, *outcome.violation);
    errors.push_back(Cat("source ", Quoted(outcome.source()), " cannot be judged: ",
                         Quoted(Describe((*check.comparison)[outcome.violation->item])),
                         " clearly breaks rule ", Quoted(check.rule->id), ", but the baseline is ",
                         is_stale ? "too far back to blame this change; record the base"
                                  : "from another CPU model; record one on this kind of machine",
                         ", or compare with the base itself by ",
                         check.table->IsNoisy(outcome.violation->item) ? "`noworse check --measure`"
                                                                       : "`noworse run`"));
  }
  return errors;
}

Status StatusFor(Reason reason, const Violation& violation) {
  const bool only_warns = violation.severity == Severity::kWarn;
  if (reason == Reason::kSignificant || reason == Reason::kPastCeiling)
    return only_warns ? Status::kWarn : Status::kFail;
  // A doubtful warning must not make the verdict inconclusive, which --strict would fail.
  if (reason != Reason::kProvenExcuse) return only_warns ? Status::kInfo : Status::kInconclusive;
  // A change in inlining costs nothing here, but is worth knowing of.
  const Excuse::Type excuse = violation.evidence.excuse->type;
  return excuse == Excuse::Type::kFromCallee || excuse == Excuse::Type::kFromCaller ? Status::kWarn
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
  if (evidence.basis != Basis::kPairs || evidence.doubt) return false;
  return reason == Reason::kNotSignificant || reason == Reason::kPastCeiling ||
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

// Whether two recordings of one program differ by this much anyway. Even exact counts vary with the
// environment, and a timing whose noise is unknown with the machine.
bool IsTooSmallToTell(const MetricTable& table, Item item, const Evidence& evidence) {
  constexpr double kLeastPartOfProfile = 1e-4;
  constexpr double kLeastPartOfCount = 5e-4;
  constexpr double kLeastRatioOfTiming = 1.25;
  if (table.is_profile()) {
    const double whole =
        table.WholeIn(table.comparison().current_runs().back(), table.comparison()[item].group);
    return std::abs(evidence.gain()) < kLeastPartOfProfile * whole;
  }
  const auto [low, high] = std::minmax(evidence.baseline, evidence.current);
  if (evidence.basis == Basis::kNoiseUnknown) return low > 0 && high < kLeastRatioOfTiming * low;
  return table.metric().policy().is_workload && high - low < kLeastPartOfCount * std::abs(high);
}

// Whether the two sides' samples differ, though two runs of one program might do so too.
bool SamplesDiffer(const MetricTable& table, const SeriesChange& change,
                   const std::optional<Interval>& interval) {
  const Values& values = change.values;
  if (values.baseline == 0 || 100 * std::abs(values.gain()) / std::abs(values.baseline) < 1)
    return false;
  if (interval) return interval->low > 0 || interval->high < 0;
  return table.IsNoisy(change.item) && !table.is_profile();
}

}  // namespace

ChangeOutcome DecideChange(const Selection& selection, const SeriesChange& change, double alpha,
                           const std::optional<Interval>& interval) {
  using enum ChangeOutcome::Weight;
  ChangeOutcome outcome = {kNoise, selection.TestChange(change.item, change.values)};
  const std::optional<Evidence>& evidence = outcome.evidence;
  if (evidence && evidence->least_alpha() <= alpha) {
    if (!IsTooSmallToTell(*selection.table, change.item, *evidence)) {
      outcome.weight = evidence->excuse ? kExcused : kReal;
    } else if (!evidence->excuse) {
      outcome.weight = kNegligible;
    }
  }
  outcome.in_doubt = outcome.weight != kReal && SamplesDiffer(*selection.table, change, interval);
  return outcome;
}

Decision Decide(const Violations& violations, const Waivers& waivers) {
  Decision decision;
  size_t count = 0;
  for (const CheckResult& result : violations.results) count += result.violations.size();
  ReserveLarge(decision.outcomes, count);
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
  decision.unjudged = DescribeUnjudged(decision.outcomes);
  matcher.ReportUnused(waivers.warn_of_idle, decision.warnings, decision.errors);
  return decision;
}

}  // namespace noworse
