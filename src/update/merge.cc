#include "update/merge.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "judge/check/decide.h"
#include "judge/check/name_matcher.h"
#include "model/combine.h"

namespace noworse {
namespace {

using Groups = std::set<std::string, std::less<>>;

// Regressed or improved as the rules that gate the series take it, or else as its metric does.
// Changed, if it is within the noise or has no direction.
Change RealChangeOf(Selection selection, const SeriesChange& change, std::span<const Check> checks,
                    double alpha) {
  std::optional<bool> worse;
  for (const Check& check : checks) {
    // An aggregate's direction is that of its parts, unless it only counts them.
    const Selection& gated = check.parts ? *check.parts : check;
    if (gated.table != selection.table || check.only_membership ||
        check.rule->aggregate == Aggregate::kCount || !gated.items.Contains(change.item))
      continue;
    worse = worse.value_or(false) || check.IsWorse(check.parts ? 0 : change.item, change.values);
    selection.weigh_noise = selection.weigh_noise && check.weigh_noise;
  }
  if (!DecideChange(selection, change, alpha).is_beyond_noise()) return Change::kChanged;
  if (!worse) return ChangeOf(change.values, selection.better);
  return *worse ? Change::kRegressed : Change::kImproved;
}

// The profiles in which a rule objects to a change. It may see one that the symbols' shares do not
// show: in their counts, under a caller, or in an aggregate.
Groups ProfilesPastLimits(std::span<const Check> checks) {
  Groups groups;
  const Violations violations = FindViolations(checks);
  for (const Outcome& outcome : Decide(violations, {}).outcomes) {
    const Check& check = *outcome.check;
    const Violation& violation = *outcome.violation;
    const Selection& symbols = check.parts ? *check.parts : check;
    if (!symbols.table->is_profile() || outcome.reason != Outcome::Reason::kSignificant ||
        violation.type != Violation::Type::kPastLimit ||
        !violation.limit->IsWorse(violation.evidence.current, violation.evidence.baseline))
      continue;
    const auto add = [&](Item item) { groups.emplace((*symbols.comparison)[item].group); };
    if (check.parts) symbols.items.ForEach(add);
    if (!check.parts) add(violation.item);
  }
  return groups;
}

class BaselineMerger {
 public:
  BaselineMerger(const ComparisonPtr& comparison, const AcceptScope& scope)
      : comparison_(comparison),
        sides_(comparison->sides()),
        current_(comparison->current()),
        scope_(scope) {
    if (!scope.match.empty() || scope.improved) return;
    for (const RunPtr& run : sides_.current) {
      for (const Profile& profile : run->profiles) whole_profiles_.insert(profile.group);
    }
  }

  void TakeWholeRows(const std::map<Item, bool>& only_gains) {
    for (const auto& [item, is_taken] : only_gains) {
      if (!is_taken) continue;
      whole_rows_.insert((*comparison_)[item]);
      if (const RowId old = comparison_->BaselineRow(item); old != kNoRow)
        whole_rows_.insert(comparison_->baseline().rows[old]);
    }
  }

  // A profile's shares only make sense together, so it is taken whole, and only if nothing in it
  // got worse.
  void FindGains(std::span<const Rule> rules, std::vector<std::string>& notes) {
    const std::vector<Selection> selections = SelectSeries(comparison_, {}, scope_.match).value;
    const std::vector<Check> checks = ResolveAlone(rules, comparison_).checks;
    const TestCount tests = CountTests(selections);
    Groups worsened = comparison_->has_profiles() ? ProfilesPastLimits(checks) : Groups();
    std::map<Item, bool> only_gains;
    for (const Selection& selection : selections) {
      selection.ForEachChange(false, [&](const SeriesChange& each) {
        const bool has_moved = ChangeOf(each.values, Better::kNone) == Change::kChanged;
        const Change change =
            has_moved && each.change != Change::kAdded && each.change != Change::kRemoved
                ? RealChangeOf(selection, each, checks, tests.AlphaFor(selection))
                : Change::kChanged;
        const std::string group((*comparison_)[each.item].group);
        if (!selection.table->is_profile()) {
          if (!IsTakenWhole(each.item)) {
            if (change == Change::kImproved)
              gains_.emplace((*comparison_)[each.item], selection.table->metric().name);
          } else if (change != Change::kChanged) {
            only_gains.try_emplace(each.item, true).first->second &= change == Change::kImproved;
          }
        } else if (change != Change::kChanged) {
          (change == Change::kImproved ? whole_profiles_ : worsened).insert(group);
        }
      });
    }
    TakeWholeRows(only_gains);
    for (const std::string& group : worsened) {
      if (whole_profiles_.erase(group) > 0)
        notes.push_back(Cat("kept the profile", group.empty() ? "" : " ", group,
                            ", since part of it got worse"));
    }
  }

  // A symbol brings along the callers that only inherit its change. If nothing else in its profile
  // breaks a rule, that is taken whole, so that the call paths agree with the shares.
  absl::Status WidenInProfiles(std::span<const Rule> rules) {
    for (RowId row = 0; row < current_.rows.size(); ++row) {
      const Identity identity = current_.rows[row];
      if (sides_.current[0]->FindProfile(identity.group) != nullptr && Matches(identity.name))
        whole_profiles_.emplace(identity.group);
    }
    if (whole_profiles_.empty()) return absl::OkStatus();
    // The profiles are judged as `check` would judge them, with symbols that may have gone.
    Sides whole = sides_;
    whole.partial = false;
    ASSIGN_OR_RETURN(const ComparisonPtr comparison, Comparison::Make(whole, comparison_->jobs()));
    const Resolution resolution = ResolveAlone(rules, comparison);
    const Violations violations = FindViolations(resolution.checks);
    for (const Outcome& outcome : Decide(violations, {}).outcomes) {
      const Comparison& judged = *outcome.check->comparison;
      const Identity identity = judged[outcome.violation->item];
      if (outcome.caused_by() != kNoId && Matches(judged[outcome.caused_by()].name))
        callers_.emplace(identity.name);
      if (outcome.status != Status::kInfo && !Matches(identity.name))
        whole_profiles_.erase(std::string(identity.group));
    }
    if (!resolution.problems.empty() || resolution.checks.empty()) whole_profiles_.clear();
    return absl::OkStatus();
  }

  size_t CountTaken() const {
    size_t count = 0;
    for (const Column& column : current_.columns) {
      for (RowId row = 0; row < column.values.size(); ++row)
        count += column.Has(row) && Replaces(current_.rows[row], &column) ? 1 : 0;
    }
    return count;
  }

  absl::StatusOr<std::vector<RunPtr>> Merge() const {
    const std::vector<RunPtr> none;
    const std::vector<RunPtr>& old_runs =
        sides_.records().empty() ? none : sides_.records().back().runs;
    std::vector<RunPtr> merged;
    for (size_t i = 0; i < std::max(old_runs.size(), sides_.current.size()); ++i) {
      std::vector<RunPart> parts;
      if (i < old_runs.size()) parts.push_back(PartOf(*old_runs[i], false));
      if (i < sides_.current.size()) parts.push_back(PartOf(*sides_.current[i], true));
      ASSIGN_OR_RETURN(Run run, Combine(parts));
      if (!run.columns.empty()) merged.push_back(std::make_shared<const Run>(std::move(run)));
    }
    return merged;
  }

 private:
  bool Matches(std::string_view name) const {
    return MatchesName(scope_.match, *comparison_, name);
  }

  // A row cannot keep some values under its old name.
  bool IsTakenWhole(Item item) const {
    const RowId old = comparison_->BaselineRow(item);
    return old != kNoRow && comparison_->baseline().rows[old] != (*comparison_)[item];
  }

  bool Replaces(const Identity& identity, const Column* column) const {
    if (column == nullptr) return false;
    if (column->metric.kind == Kind::kProfile && whole_profiles_.contains(identity.group))
      return true;
    if (whole_rows_.contains(identity)) return true;
    if (!scope_.match.empty() && !Matches(identity.name) && !callers_.contains(identity.name))
      return false;
    if (scope_.improved) return gains_.contains({identity, column->metric.name});
    const RowId row = current_.rows.Find(identity);
    return current_.FindColumn(column->metric.name, row) != nullptr ||
           !(scope_.partial || (scope_.other_metrics_stay && row != kNoRow));
  }

  // Of profiles with one group the first is kept, which is the old one unless it is replaced.
  RunPart PartOf(const Run& run, bool current) const {
    return {.run = &run,
            .keep_series =
                [this, &run, current](RowId row, const Column* column) {
                  return Replaces(run.rows[row], column) == current;
                },
            .keep_profile =
                [this, current](const Profile& profile) {
                  return whole_profiles_.contains(profile.group) ? current
                                                                 : !current || !scope_.improved;
                }};
  }

  const ComparisonPtr& comparison_;
  const Sides& sides_;
  const Run& current_;
  const AcceptScope& scope_;
  Groups whole_profiles_;
  std::set<Identity> whole_rows_;
  std::set<std::string, std::less<>> callers_;
  std::set<std::pair<Identity, std::string_view>> gains_;
};

}  // namespace

absl::StatusOr<Merged> MergeIntoBaseline(const ComparisonPtr& comparison,
                                         std::span<const Rule> rules, const AcceptScope& scope) {
  BaselineMerger merger(comparison, scope);
  Merged merged;
  if (scope.improved) {
    merger.FindGains(rules, merged.notes);
  } else if (!scope.match.empty()) {
    RETURN_IF_ERROR(merger.WidenInProfiles(rules));
  }
  merged.taken = merger.CountTaken();
  ASSIGN_OR_RETURN(merged.runs, merger.Merge());
  return merged;
}

}  // namespace noworse
