#include "judge/check/base_failures.h"

#include <set>
#include <string>
#include <tuple>

namespace noworse {
namespace {

// The rule, the source, the identity and the metric.
using FailureKey = std::tuple<std::string_view, std::string_view, Identity, std::string_view>;

FailureKey KeyOf(const Outcome& outcome) {
  const Check& check = *outcome.check;
  return {check.rule->id, outcome.source(), (*check.comparison)[outcome.violation->item],
          check.table->metric().name};
}

// A baseline cannot have regressed against itself, but it can be past a fixed limit.
bool BaselineCouldFail(const Outcome& outcome) {
  const Limit* limit = outcome.violation->limit;
  return outcome.check->rule->against ||
         (limit != nullptr && limit->type != Limit::Type::kRegression && !limit->ratchet);
}

using RunsBySource = std::map<std::string, std::vector<RunPtr>>;

// Empty if none of them could fail a rule.
RunsBySource RunsAtBase(const Judgement& judgement, const Judgement& as_at_base,
                        const MeasuredAtBase& measured) {
  std::set<std::string_view> failing;
  bool may_fail = false;
  for (const Outcome& outcome : judgement.decision.outcomes) {
    if (outcome.status != Status::kFail) continue;
    failing.insert(outcome.source());
    may_fail = may_fail || BaselineCouldFail(outcome);
  }
  RunsBySource runs_at_base;
  for (const ComparedSource& source : as_at_base.sources) {
    const Sides& sides = source.comparison->sides();
    std::vector<RunPtr>& runs = runs_at_base[sides.source];
    if (failing.contains(sides.source)) runs = measured(sides);
    may_fail = may_fail || !runs.empty();
    if (runs.empty() && !sides.records().empty()) runs = sides.records().back().runs;
  }
  return may_fail ? runs_at_base : RunsBySource();
}

}  // namespace

std::map<const Outcome*, double> FindBaseFailures(const Judgement& judgement,
                                                  const Judgement& as_at_base,
                                                  const MeasuredAtBase& measured) {
  RunsBySource runs_at_base = RunsAtBase(judgement, as_at_base, measured);
  if (runs_at_base.empty()) return {};

  const absl::StatusOr<Judgement> of_base = as_at_base.Suppose([&](Sides& sides) {
    const std::vector<RunPtr>& runs = runs_at_base[sides.source];
    if (!runs.empty()) sides.current = runs;
    return !runs.empty();
  });
  if (!of_base.ok()) return {};
  std::map<FailureKey, double> at_base;
  for (const Outcome& outcome : of_base->decision.outcomes) {
    if (outcome.found == Status::kFail && !outcome.check->rule->changed &&
        !runs_at_base[outcome.source()].empty())
      at_base[KeyOf(outcome)] = outcome.violation->evidence.current;
  }
  std::map<const Outcome*, double> values;
  for (const Outcome& outcome : judgement.decision.outcomes) {
    const auto found = at_base.find(KeyOf(outcome));
    if (outcome.status == Status::kFail && found != at_base.end()) values[&outcome] = found->second;
  }
  return values;
}

}  // namespace noworse
