#include "weakening/weakening.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "git/changed_lines.h"
#include "io/files.h"
#include "model/units.h"
#include "weakening/config_edits.h"

namespace noworse {
namespace {

struct EditedStore {
  Baseline at_base;
  std::unique_ptr<BaselineStore> today;
};

// Unset unless the change edits the newest `most_files` of the source's baselines.
absl::StatusOr<std::optional<EditedStore>> FindEdited(const Project& project,
                                                      const std::string& name, size_t most_files,
                                                      int most_records) {
  if (!project.base_config().ok() || !project.working_config().ok()) return std::nullopt;
  const Source* old = project.base_config()->FindSource(name);
  const Source* source = project.working_config()->FindSource(name);
  if (old == nullptr || source == nullptr) return std::nullopt;
  ASSIGN_OR_RETURN(const auto earlier, project.StoreOf(*old, &*project.base_config()));
  ASSIGN_OR_RETURN(auto today, project.StoreOf(*source));
  ASSIGN_OR_RETURN(const bool edited,
                   today->DiffersFrom(*earlier, project.base()->commit, most_files));
  if (!edited) return std::nullopt;
  absl::StatusOr<Baseline> at_base = earlier->LoadAt(*project.base(), most_records);
  // A change that repairs a damaged baseline must be able to merge.
  if (absl::IsDataLoss(at_base.status())) return std::nullopt;
  RETURN_IF_ERROR(at_base.status());
  return EditedStore{*std::move(at_base), std::move(today)};
}

void WarnIfUnknown(const absl::Status& status, Weakenings& found) {
  if (!status.ok())
    AddOnce(found.warnings, Cat("cannot tell how the baseline changed: ", Message(status)));
}

// The series, or the whole item where that is gone.
std::string LabelOf(const Selection& selection, Item item, const Values& values) {
  const std::string thing =
      Cat(selection.comparison->sides().source, ": ", Describe((*selection.comparison)[item]));
  return IsAbsent(values.current) ? thing : Cat(thing, " ", selection.table->metric().name);
}

std::string ValueOrNone(const Selection& selection, double value) {
  return IsAbsent(value) ? "none" : FormatValue(value, selection.table->metric().unit);
}

// A noisy value, or one of a profile, that breaks no limit.
bool IsWobble(const Check& check, Item item, const Values& values) {
  return !IsAbsent(values.baseline) && !IsAbsent(values.current) &&
         (check.table->IsNoisy(item) || check.table->is_profile()) &&
         std::ranges::none_of(check.TermsOf(item).limits,
                              [&](const Limit& limit) { return limit.IsCrossed(values); });
}

// The edits that the checks care about, by the bare values. The largest come first, with a point
// of a share as 10%.
std::vector<PolicyChange> ListEdits(std::vector<Check> checks) {
  std::vector<std::pair<double, PolicyChange>> edits;
  std::map<std::string, size_t> listed;
  const auto add = [&](std::string_view kind, const Check& check, Item item, const Values& values) {
    const auto [known, is_new] = listed.try_emplace(LabelOf(check, item, values), edits.size());
    const double size = std::abs(values.gain() / (check.table->is_share() ? 10 : values.baseline));
    if (is_new) {
      edits.push_back({std::isnan(size) ? HUGE_VAL : size,
                       {std::string(kind), known->first, ValueOrNone(check, values.baseline),
                        ValueOrNone(check, values.current), true}});
    }
    edits[known->second].second.is_wobble &= IsWobble(check, item, values);
  };
  for (Check& check : checks) check.weigh_noise = false;
  for (const auto& [check, checked, violations] : FindViolations(checks).results) {
    for (const Violation& violation : violations) {
      const Values& values = violation.evidence;
      if (IsAbsent(values.baseline))
        add("baseline added past a limit", *check, violation.item, values);
      if (IsAbsent(values.current)) add("baseline removed", *check, violation.item, values);
    }
  }
  for (const Check& check : checks) {
    check.ForEachChange(false, [&](const SeriesChange& change) {
      if (change.change == Change::kRemoved) {
        add("baseline removed", check, change.item, change.values);
      } else if (!check.only_membership && check.IsWorse(change.item, change.values) &&
                 !check.Ignores(change.item, change.values)) {
        add("baseline worsened", check, change.item, change.values);
      }
    });
  }
  std::ranges::sort(edits, {}, [](const auto& edit) {
    return std::pair<double, std::string_view>(-edit.first, edit.second.subject);
  });
  std::vector<PolicyChange> changes;
  changes.reserve(edits.size());
  for (auto& [size, change] : edits) changes.push_back(std::move(change));
  return changes;
}

// Git shows an edit in a submodule only as another commit of it.
absl::Status ListSubmoduleEdit(const Project& project, const Source& source, Weakenings& found) {
  ASSIGN_OR_RETURN(const Clone* clone, project.repository().Open());
  const Git& git = clone->git();
  if (source.baselines.dir.empty() || !PathExists(JoinPath(git.root(), ".gitmodules")))
    return absl::OkStatus();
  const std::string store = Cat(
      git.PathInRepository(JoinPath(project.config().folder, source.baselines.dir)).value_or(""),
      "/");
  ASSIGN_OR_RETURN(const std::vector<std::string> changed,
                   git.FilesChangedSince(project.base()->commit));
  for (const std::string& path : changed) {
    if (store.starts_with(Cat(path, "/")))
      found.changes.push_back({"baseline replaced", source.name, Cat("the base's submodule ", path),
                               "another state of it, whose edits are not listed"});
  }
  return absl::OkStatus();
}

absl::Status ListBaselineEdits(const Project& project, const Source& source, int jobs,
                               Weakenings& found) {
  ASSIGN_OR_RETURN(const std::optional<EditedStore> edited, FindEdited(project, source.name, 1, 1));
  if (!edited) return ListSubmoduleEdit(project, source, found);
  ASSIGN_OR_RETURN(const Baseline today, edited->today->Load(1));
  if (today.empty()) return absl::OkStatus();
  Sides sides = {source.name, edited->at_base, today.records.back().runs, source.rename};
  if (sides.current.back()->Has(&KindPolicy::has_lines))
    sides.renamed_files = FindRenames((*project.repository().Open())->git(), project.base()->commit)
                              .value_or(Renames());
  ASSIGN_OR_RETURN(const ComparisonPtr comparison, Comparison::Make(std::move(sides), jobs));
  Resolution resolution = ResolveAlone(project.base_config()->rules, comparison);
  // With other units, or most series gone, no value can be said to be worse, yet any may be.
  if (const absl::Status status = resolution.MeasurementStatus(); !status.ok()) {
    const std::string cause = Message(status);
    found.changes.push_back(
        {"baseline replaced", source.name, edited->at_base.origin,
         Cat("one that does not compare: ", cause.substr(0, cause.find('\n')))});
  }
  std::ranges::move(ListEdits(std::move(resolution.checks)), std::back_inserter(found.changes));
  return absl::OkStatus();
}

void ListWeakenings(const Project& project, std::span<const Source* const> sources, int jobs,
                    Weakenings& found) {
  const absl::StatusOr<Config>& before = project.base_config();
  const absl::StatusOr<Config>& after = project.working_config();
  if (absl::IsNotFound(before.status())) return;
  if (!before.ok()) {
    found.changes = {
        {"rules replaced", project.config().path, Message(before.status()), "rules that load"}};
  } else if (!after.ok()) {
    found.changes = {{"rules removed", before->path, "a rules file that loads", "none"}};
  } else {
    found.changes = FindLoosenings(*before, *after);
    if (after->path != before->path)
      found.changes.push_back({"rules moved", after->path, Cat("in ", before->path), ""});
    for (const Source* source : sources)
      WarnIfUnknown(ListBaselineEdits(project, *source, jobs, found), found);
  }
}

// The source's baseline as the base has it, if the change edits it.
std::optional<Baseline> LoadUneditedBaseline(const Project& project, const Source& source,
                                             Weakenings& found) {
  if (project.trusts_a_commit()) return std::nullopt;
  auto edited = FindEdited(project, source.name, SIZE_MAX, source.baselines.history);
  WarnIfUnknown(edited.status(), found);
  if (!edited.ok() || !edited->has_value()) return std::nullopt;
  return std::move((*edited)->at_base);
}

void ListHiddenFailures(const Decision& by_own, const Decision& by_unedited, Weakenings& found) {
  const auto label_of = [](const Outcome& outcome) {
    return LabelOf(*outcome.check, outcome.violation->item, outcome.violation->evidence);
  };
  std::set<std::string> seen;
  for (const PolicyChange& change : found.changes) {
    if (!change.is_wobble) seen.insert(change.subject);
  }
  for (const Outcome& outcome : by_own.outcomes) {
    if (outcome.status == Status::kFail) seen.insert(label_of(outcome));
  }
  for (const Outcome& outcome : by_unedited.outcomes) {
    if (outcome.status != Status::kFail || !seen.insert(label_of(outcome)).second) continue;
    const Values& values = outcome.violation->evidence;
    found.changes.push_back({"baseline eased", label_of(outcome),
                             Cat("fails ", outcome.check->rule->id, " by the base's baselines (",
                                 ValueOrNone(*outcome.check, values.baseline), " to ",
                                 ValueOrNone(*outcome.check, values.current), ")"),
                             "does not by the change's own"});
  }
}

}  // namespace

absl::StatusOr<Weakenings> FindWeakenings(const Project& project,
                                          std::span<const Source* const> sources,
                                          const Judgement* judgement, int jobs) {
  Weakenings found;
  ListWeakenings(project, sources, jobs, found);
  if (judgement == nullptr) return found;

  std::map<std::string, Baseline> unedited;
  for (const ComparedSource& source : judgement->sources) {
    if (source.comparison->sides().stored() == nullptr) continue;
    if (auto baseline =
            LoadUneditedBaseline(project, *project.config().FindSource(source.name()), found))
      unedited[source.name()] = *std::move(baseline);
  }
  if (unedited.empty()) return found;
  ASSIGN_OR_RETURN(found.by_unedited, judgement->Suppose([&](Sides& sides) {
    const auto baseline = unedited.find(sides.source);
    if (baseline != unedited.end()) sides.baseline = baseline->second;
    return baseline != unedited.end();
  }));
  ListHiddenFailures(judgement->decision, found.by_unedited->decision, found);
  return found;
}

}  // namespace noworse
