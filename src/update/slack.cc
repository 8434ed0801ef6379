#include "update/slack.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "base/text.h"
#include "judge/check/resolve.h"
#include "model/combine.h"
#include "model/run_builder.h"

namespace noworse {

absl::StatusOr<std::vector<RunPtr>> WithValuesBeforeSlack(const ComparisonPtr& comparison,
                                                          std::span<const Rule> rules) {
  std::vector<RunPtr> runs = comparison->sides().current;
  const auto has_ratchet = [](const Rule& rule) { return rule.ratchet != Ratchet::kOff; };
  if (!comparison->has_baseline() || std::ranges::none_of(rules, has_ratchet)) return runs;
  RunBuilder builder(runs.back()->path);
  for (const Check& check : ResolveAlone(rules, comparison).checks) {
    const Metric& metric = check.table->metric();
    if (check.parts || check.only_membership || check.table->is_profile()) continue;
    check.items.ForEach([&](Item item) {
      for (const Limit& limit : check.TermsOf(item).limits) {
        if (!limit.has_slack() || !check.table->InCurrent(item) || check.table->IsNoisy(item))
          continue;
        const double before = check.table->BeforeSlack(item, limit);
        if (!limit.RestsOn(before) || !limit.IsWorse(check.table->At(item).current, before))
          continue;
        const Metric kept = {
            .name = Cat(metric.name, kBeforeSlack), .unit = metric.unit, .better = Better::kNone};
        builder.Set(builder.Row((*comparison)[item]), builder.AddColumn(kept), before);
      }
    });
  }
  ASSIGN_OR_RETURN(const Run befores, std::move(builder).Finish());
  if (befores.rows.size() == 0) return runs;
  ASSIGN_OR_RETURN(Run last, Combine(std::array<RunPart, 2>{{{runs.back().get()}, {&befores}}}));
  runs.back() = std::make_shared<const Run>(std::move(last));
  return runs;
}

}  // namespace noworse
