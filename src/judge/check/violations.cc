#include "judge/check/violations.h"

#include <algorithm>
#include <set>

#include "base/memory.h"
#include "judge/profile/inlining.h"
#include "model/coverage.h"

namespace noworse {
namespace {

// Whether a series that did not change can still break a limit, or be left out of the count.
bool LooksAtUnchanged(const Check& check) {
  return std::ranges::any_of(check.terms, [](const Terms& terms) {
    return std::isfinite(terms.ignore_below) ||
           std::ranges::any_of(terms.limits, [](const Limit& limit) {
             return limit.type != Limit::Type::kRegression && !limit.ratchet;
           });
  });
}

// The symbols that may turn out to break a rule, whose call paths are therefore followed.
ItemSet Suspects(const Check& check, const ItemSet& items) {
  return items.Where([&](Item item) {
    if (!check.table->CanJudge(item)) return false;
    const Values values = check.Estimate(item);
    const auto is_suspect = [&](const Limit& limit) {
      return limit.IsCrossed(values) || limit.IsCrossed(TableOfRises(check).At(item)) ||
             (limit.ratchet && limit.RestsOn(values.baseline)) ||
             (check.comparison->paired() && values.gain() != 0);
    };
    return check.SeverityOfMembership(item) != Severity::kIgnore ||
           std::ranges::any_of(check.TermsOf(item).limits, is_suspect);
  });
}

// A clear gain that a tight ratchet wants kept.
std::optional<Evidence> TestGain(const Check& check, Item item, const Limit& limit,
                                 double baseline) {
  if (check.rule->ratchet != Ratchet::kTight || !limit.ratchet || !limit.RestsOn(baseline))
    return std::nullopt;
  const std::optional<Evidence> evidence = check.Test(item, Limit::AnyChange(!limit.rising));
  const bool is_clear =
      evidence && !evidence->excuse && evidence->least_alpha() <= stats::kFalseAlarmRate;
  return is_clear ? evidence : std::nullopt;
}

// Node lists every line of a statement, and even comments. So wrapping untested code adds lines
// that did not run, though no code was added.
double UncoveredPadding(const Check& check, Item item) {
  if (!check.change || check.table->metric().name != kCoverage) return 0;
  const Run& run = (check.parts ? check.parts->comparison : check.comparison)->current();
  double lines = 0;
  const auto add = [&](Item row) {
    if (row >= run.coverage.size()) return;
    for (const Probe& each : run.coverage[row].lines) {
      if (each.covered == 0 && check.change->Touches(run.rows.file(row), each.line, each.line,
                                                     &ChangedLines::File::padding))
        ++lines;
    }
  };
  check.parts ? check.parts->items.ForEach(add) : add(item);
  return lines;
}

// Deleting tested code lowers a share of coverage, and is no regression. So what is left is
// compared with the share that it has if just as many lines are missed as before.
bool MissesNoMoreCode(const Check& check, Item item, const Limit& limit) {
  const MetricTable* weights = check.comparison->FindTable(WeightOf(check.table->metric().name));
  if (weights == nullptr || !check.comparison->sides().is_complete || limit.rising) return false;
  const Values share = check.table->At(item);
  if (!limit.RestsOn(share.baseline)) return false;
  const Values lines = weights->At(item);
  const double code = lines.current - UncoveredPadding(check, item);
  if (!(code < std::max(lines.baseline, lines.current))) return false;
  return !limit.IsCrossed({100 - (100 - share.baseline) * std::max(1.0, lines.baseline / code),
                           share.current * lines.current / code});
}

// Slack that earlier records have used is not given again, but a value may stay where it is.
std::optional<Evidence> TestWithSlackLeft(const Check& check, Item item, const Limit& limit,
                                          const CallPaths* paths) {
  std::optional<Evidence> evidence = check.Test(item, limit, paths);
  if (evidence || !limit.has_slack() || check.parts || check.table->IsNoisy(item)) return evidence;
  const Values values = check.table->At(item);
  if (!limit.IsWorse(values.current, values.baseline)) return std::nullopt;
  const Values whole = {check.table->BeforeSlack(item, limit), values.current};
  return whole.baseline != values.baseline && limit.IsCrossed(whole)
             ? std::optional(Evidence{whole})
             : std::nullopt;
}

// Of the limits that the series breaks, the one with the strongest evidence. A cost that `moved`
// excuses a regression, and no bound.
std::optional<Violation> WorstViolation(const Check& check, Item item, const Values& values,
                                        const CallPaths* paths, const Excuse* moved = nullptr) {
  const auto weakness = [](const Evidence& evidence) {
    return std::tuple(evidence.excuse && evidence.excuse->proven, evidence.excuse.has_value(),
                      evidence.least_alpha());
  };
  const Terms& terms = check.TermsOf(item);
  std::optional<Violation> worst;
  for (const NamedLimit& limit : terms.limits) {
    Violation::Type type = Violation::Type::kPastLimit;
    std::optional<Evidence> evidence = TestWithSlackLeft(check, item, limit, paths);
    if (evidence && MissesNoMoreCode(check, item, limit)) continue;
    if (!evidence) {
      type = Violation::Type::kUnacceptedGain;
      evidence = TestGain(check, item, limit, values.baseline);
    }
    if (!evidence) continue;
    if (moved != nullptr && limit.type == Limit::Type::kRegression) evidence->excuse = *moved;
    if (!worst || weakness(*evidence) < weakness(worst->evidence))
      worst = Violation{item, type, terms.severity, &limit, *evidence};
  }
  return worst;
}

void AddBlame(const Check& check, const CallPaths& paths, std::vector<Violation>& violations) {
  // When every frame of a deep stack rises, their whole paths would take the square of its depth.
  constexpr size_t kFramesInAll = 100'000;
  constexpr size_t kFewestFrames = 16;
  const size_t most_frames = std::max(kFewestFrames, kFramesInAll / (violations.size() + 1));
  std::vector<Rise> rises;
  std::vector<Violation*> risen;
  for (Violation& violation : violations) {
    const std::optional<Excuse>& excuse = violation.evidence.excuse;
    if (excuse && excuse->proven) continue;
    violation.path = paths.SymbolsOf(check.shares->Blame(violation.item, paths), most_frames);
    const std::optional<Rise> rise = violation.AsRise(check);
    if (!rise || rise->limit.type != Limit::Type::kRegression || !check.weigh_noise) continue;
    rises.push_back(*rise);
    risen.push_back(&violation);
  }
  const std::map<Item, Excuse> moves = FindMovedCosts(*check.table, rises);
  for (Violation* violation : risen) {
    const Item item = violation->item;
    const auto move = moves.find(item);
    if (move == moves.end()) continue;
    Violation worst = *WorstViolation(check, item, check.Estimate(item), &paths, &move->second);
    worst.path = std::move(violation->path);
    *violation = std::move(worst);
  }
}

bool CanJudge(const Check& check) {
  return check.comparison->has_baseline() || LooksAtUnchanged(check) ||
         (check.parts && check.parts->comparison->has_baseline());
}

class ViolationFinder {
 public:
  CheckResult Find(const Check& check) {
    const MetricTable& table = *check.table;
    const ItemSet examined =
        LooksAtUnchanged(check) ? check.items : check.items.Intersect(table.MayDiffer());
    CheckResult result = {&check, check.only_membership ? 0 : check.items.size() - examined.size()};
    const bool can_judge = CanJudge(check);
    std::optional<CallPaths> paths;
    if (const ItemSet suspects = table.is_profile() ? Suspects(check, examined) : ItemSet();
        !suspects.empty())
      paths.emplace(table, check.under, suspects);
    const size_t most = examined.size();
    examined.ForEach([&](Item item) {
      if (!table.CanJudge(item)) return;
      CheckMembership(item, result);
      if (check.only_membership) return;
      const Values values = check.Estimate(item);
      if (IsAbsent(values.current) || check.Ignores(item, values)) return;
      result.checked += can_judge ? 1 : 0;
      if (auto violation = WorstViolation(check, item, values, paths ? &*paths : nullptr))
        AppendLarge(result.violations, *std::move(violation), most);
    });
    if (paths) AddBlame(check, *paths, result.violations);
    return result;
  }

 private:
  // A rule objects once to an item that was added or removed, on the first of its metrics.
  void CheckMembership(Item item, CheckResult& result) {
    const Check& check = *result.check;
    const Severity severity = check.SeverityOfMembership(item);
    if (severity == Severity::kIgnore || !objected_.emplace(check.application, item).second) return;
    const bool added = check.table->InCurrent(item);
    Values values = check.table->At(item);
    (added ? values.baseline : values.current) = kAbsent;
    result.violations.push_back({item, added ? Violation::Type::kAdded : Violation::Type::kRemoved,
                                 severity, nullptr, Evidence{values}});
  }

  std::set<std::pair<size_t, Item>> objected_;
};

}  // namespace

const MetricTable& TableOfRises(const Check& check) {
  const MetricTable& table = *check.table;
  return check.weigh_noise && !table.metric().noisy ? table.InCounts() : table;
}

std::optional<Rise> Violation::AsRise(const Check& check) const {
  const MetricTable& table = TableOfRises(check);
  const Values values = &table == check.table.get() ? Values(evidence) : table.At(item);
  if (type != Type::kPastLimit || !limit->rising || !limit->RestsOn(values.baseline) ||
      !(values.gain() > 0))
    return std::nullopt;
  return Rise{item, values, *limit};
}

Violations FindViolations(std::span<const Check> checks) {
  ViolationFinder finder;
  Violations found;
  for (const Check& check : checks) {
    found.results.push_back(finder.Find(check));
    found.tests.Add(check, check.tested);
  }
  return found;
}

}  // namespace noworse
