#include "judge/explain/remarks.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "model/units.h"
#include "stats/quantile.h"

namespace noworse {
namespace {

// A large move "for the better" is a regression if the direction was assumed wrongly.
void WarnOfAssumedGains(const Check& check, Report& report) {
  constexpr double kLargePercent = 10;
  const Metric& metric = check.table->metric();
  if (!check.direction_assumed || check.only_membership) return;
  bool warned = false;
  check.ForEachChange(false, [&](const SeriesChange& change) {
    const auto is_large = [&](Limit limit) {
      limit.rising = !limit.rising;
      limit.percent = std::max(limit.percent, kLargePercent);
      return limit.type == Limit::Type::kRegression && limit.IsCrossed(change.values);
    };
    if (warned || check.Ignores(change.item, change.values) ||
        std::ranges::none_of(check.TermsOf(change.item).limits, is_large))
      return;
    warned = true;
    AddOnce(report.warnings,
            absl::StrFormat("%s: %s of %s went from %s to %s, which is a gain only if %s is "
                            "better, as was assumed; say which way is with the rule's `better`",
                            check.comparison->sides().source, metric.name,
                            Quoted(Describe((*check.comparison)[change.item])),
                            FormatValue(change.values.baseline, metric.unit),
                            FormatValue(change.values.current, metric.unit), NameOf(check.better)));
  });
}

// Says so if at least three in four of a rule's timings got worse, and more than chance would have
// it: a sign test, at two standard deviations. Returns whether it did.
bool AlertOfMovedSuite(const Check& check, Report& report) {
  constexpr double kLeastPercent = 2;
  const MetricTable& table = *check.table;
  if (!table.metric().noisy || table.is_profile() || check.better == Better::kNone) return false;
  const double sign = check.better == Better::kLower ? 1 : -1;
  std::vector<double> losses;
  check.ForEachChange(true, [&](const SeriesChange& change) {
    const double loss = sign * 100 * change.values.gain() / std::abs(change.values.baseline);
    if (std::isfinite(loss)) losses.push_back(loss);
  });
  const auto all = static_cast<double>(losses.size());
  const auto worse = static_cast<double>(
      std::ranges::count_if(losses, [](double loss) { return loss >= kLeastPercent; }));
  if (worse == 0 || worse < std::max(0.75 * all, all / 2 + std::sqrt(all))) return false;
  AddOnce(report.alerts,
          absl::StrFormat("%s: the whole suite moved: %s is worse in %.0f of %.0f benchmarks, by "
                          "%.0f%% at the median; look for one cause, in code that they share%s",
                          check.comparison->sides().source, table.metric().name, worse, all,
                          stats::Median(losses),
                          check.comparison->paired() ? "" : " or in the machine"));
  return true;
}

}  // namespace

void RemarkOnChecks(const Judgement& judgement, Report& report) {
  std::vector<size_t> checked(judgement.resolution.applications.size());
  std::set<const Comparison*> moved;
  for (const CheckResult& result : judgement.violations.results) {
    const Comparison* comparison = result.check->comparison.get();
    if (!result.violations.empty() && !moved.contains(comparison) &&
        AlertOfMovedSuite(*result.check, report))
      moved.insert(comparison);
    checked[result.check->application] += result.checked;
    WarnOfAssumedGains(*result.check, report);
  }
  for (size_t i = 0; i < checked.size(); ++i) {
    const auto& [rule, source, may_be_empty] = judgement.resolution.applications[i];
    if (!rule->changed || checked[i] > 0) continue;
    const ChangedLines& change =
        **std::ranges::find(judgement.sources, source, &ComparedSource::name)->change;
    report.notes.push_back(
        Cat(source, ": nothing that ", rule->id, " looks at has changed since ", change.base));
  }
}

}  // namespace noworse
