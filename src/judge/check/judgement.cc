#include "judge/check/judgement.h"

#include <algorithm>

#include "base/text.h"

namespace noworse {
namespace {

// Whether no series was held to a rule, although none was skipped on purpose.
bool CheckedNothing(const Judgement& judgement) {
  const auto is_idle = [](const CheckResult& result) {
    // The warning of a removed series, which no rule asked for, is no check.
    const Rule& rule = *result.check->rule;
    return result.checked == 0 &&
           (result.violations.empty() || !(rule.on_added || rule.on_removed));
  };
  const auto is_skipped = [](const Check& check) {
    return !check.comparison->has_baseline() && check.rule->NeedsBaseline();
  };
  return !judgement.sources.empty() && std::ranges::all_of(judgement.violations.results, is_idle) &&
         std::ranges::none_of(judgement.resolution.checks, is_skipped) &&
         std::ranges::none_of(judgement.resolution.applications,
                              &Resolution::Application::may_be_empty);
}

}  // namespace

Judgement::Judgement(std::span<const Rule> rules, std::vector<ComparedSource> compared,
                     Waivers waivers, const ResolveOptions& options)
    : sources(std::move(compared)),
      resolution(Resolve(rules, sources, options)),
      violations(FindViolations(resolution.checks)),
      rules_(rules),
      waivers_(std::move(waivers)),
      options_(options) {
  const auto is_shard = [](const ComparedSource& source) {
    return !source.comparison->sides().share.elsewhere.empty();
  };
  const bool is_idle =
      resolution.problems.empty() && !options.skipped_sources && CheckedNothing(*this);
  if (is_idle && std::ranges::any_of(sources, is_shard)) {
    resolution.lacks.emplace_back("nothing was checked in any shard, which is no pass");
  } else if (is_idle) {
    const std::string why = resolution.idle.empty()
                                ? "`where` or `ignore_below` leaves the rules no series"
                                : Join(resolution.idle, "; ");
    resolution.problems.push_back({Cat("nothing was checked, which is no pass: ", why), true});
  }
  const auto is_partial = [](const ComparedSource& source) {
    return source.comparison->sides().partial ||
           !source.comparison->sides().share.elsewhere.empty();
  };
  waivers_.warn_of_idle = resolution.problems.empty() && !options.other_sources &&
                          std::ranges::none_of(sources, is_partial);
  decision = Decide(violations, waivers_);
}

absl::StatusOr<Judgement> Judgement::Suppose(const std::function<bool(Sides&)>& edit) const {
  std::vector<ComparedSource> supposed = sources;
  for (ComparedSource& source : supposed) {
    Sides sides = source.comparison->sides();
    const int jobs = source.comparison->jobs();
    if (!edit(sides)) continue;
    // Pairs speak only of the runs that they were measured for.
    if (sides.current != source.comparison->sides().current) source.pairs = nullptr;
    ASSIGN_OR_RETURN(source.comparison, Comparison::Make(sides, jobs));
    for (auto& [against, comparison] : source.against) {
      sides.baseline = comparison->sides().baseline;
      ASSIGN_OR_RETURN(comparison, Comparison::Make(sides, jobs));
    }
  }
  return Judgement(rules_, std::move(supposed), waivers_, options_);
}

}  // namespace noworse
