#include "judge/explain/remarks.h"

#include <algorithm>

#include "base/text.h"
#include "model/units.h"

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

}  // namespace

void RemarkOnChecks(const Judgement& judgement, Report& report) {
  std::vector<size_t> checked(judgement.resolution.applications.size());
  for (const CheckResult& result : judgement.violations.results) {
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
