#include "gate/base_failures.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "model/units.h"

namespace noworse {
namespace {

// The rule, the source, the identity and the metric.
using FailureKey = std::tuple<std::string_view, std::string_view, Identity, std::string_view>;

// What the base measured, where that is known apart from the baseline proper.
const std::vector<RunPtr>* MeasuredAtBase(const Project& project, const GatedSource& gated) {
  if (!project.base() || gated.sides.paired || !gated.source->baselines.branch.empty())
    return nullptr;
  for (const Record& record : gated.sides.baseline.records) {
    if (!record.accepted && record.commit == project.base()->commit) return &record.runs;
  }
  return HasFilesOfBase(project, *gated.source) ? &gated.sides.current : nullptr;
}

// The sources, with the base's values in place of the change's. Empty if those could fail nothing.
std::vector<GatedSource> AsAtBase(const Project& project, std::span<const GatedSource> gated,
                                  const Decision& decision) {
  std::set<std::string_view> failing;
  bool may_fail = false;
  for (const Outcome& outcome : decision.outcomes) {
    if (outcome.status != Status::kFail) continue;
    failing.insert(outcome.source());
    const Limit* limit = outcome.violation->limit;
    may_fail = may_fail || outcome.check->rule->against ||
               (limit != nullptr && limit->type != Limit::Type::kRegression && !limit->ratchet);
  }
  std::vector<GatedSource> at_base;
  for (const GatedSource& each : gated) {
    const std::vector<RunPtr>* runs =
        failing.contains(each.source->name) ? MeasuredAtBase(project, each) : nullptr;
    may_fail = may_fail || runs != nullptr;
    if (runs == nullptr && each.sides.baseline.empty()) continue;
    Sides& sides = at_base.emplace_back(each).sides;
    sides.current = runs != nullptr ? *runs : each.sides.baseline.records.back().runs;
    sides.pairs = nullptr;
  }
  return may_fail ? at_base : std::vector<GatedSource>();
}

}  // namespace

void MarkBaseFailures(const Gate& gate, std::span<const GatedSource> gated,
                      const Decision& decision, Report& report) {
  const std::vector<GatedSource> at_base = AsAtBase(gate.project(), gated, decision);
  if (at_base.empty()) return;
  const absl::StatusOr<Judgement> judgement = gate.Judge(at_base);
  if (!judgement.ok()) return;
  std::map<FailureKey, double> failures;
  for (const Outcome& outcome : judgement->decision.outcomes) {
    const Check& check = *outcome.check;
    if (outcome.found != Status::kFail || check.rule->changed) continue;
    failures[{check.rule->id, outcome.source(), (*check.comparison)[outcome.violation->item],
              check.table->metric().name}] = outcome.violation->evidence.current;
  }

  const std::string_view before = gate.project().base() ? "the base" : "the baseline";
  std::set<std::string_view> rules;
  for (Finding& f : report.findings) {
    if (f.status != Status::kFail) continue;
    const auto found = failures.find({f.rule, f.source, {f.name, f.group, f.variant}, f.metric});
    if (found == failures.end()) continue;
    f.fails_at_base = true;
    f.note += Cat(f.note.empty() ? "" : "; ", before, " already fails this rule",
                  IsAbsent(found->second) ? "" : Cat(", at ", FormatValue(found->second, f.unit)));
    rules.insert(f.rule);
  }
  if (!rules.empty()) report.alerts.push_back(Cat(before, " already fails ", Join(rules, ", ")));
}

}  // namespace noworse
