#include "update/accept.h"

#include <algorithm>

#include "base/text.h"
#include "io/files.h"
#include "judge/check/judgement.h"
#include "judge/check/resolve.h"
#include "judge/compare/faults.h"
#include "project/vanishing.h"
#include "update/gains.h"
#include "update/record.h"

namespace noworse {
namespace {

// What accepting one source will do.
struct Plan {
  const Source* source = nullptr;
  std::unique_ptr<BaselineStore> store;
  Merged merged;
  bool unchanged = false;
};

size_t CountAll(const std::vector<RunPtr>& runs) {
  size_t count = 0;
  for (const RunPtr& run : runs) count = std::max(count, run->CountSeries());
  return count;
}

class Acceptor {
 public:
  Acceptor(const Project& project, const Supply& supply, const AcceptRequest& request)
      : project_(project),
        supply_(supply),
        request_(request),
        scope_(request.scope),
        jobs_(request.input.jobs) {}

  absl::StatusOr<Plan> PlanFor(const Source& source, Progress& progress) {
    Plan plan = {.source = &source};
    std::vector<std::string> notes;
    ASSIGN_OR_RETURN(plan.store, project_.StoreOf(source));
    ASSIGN_OR_RETURN(const Sides sides, Load(plan, progress, notes));
    if (scope_.improved && sides.records().empty()) {
      return Error("source %s has no baseline to improve on; run `noworse accept` first",
                   Quoted(source.name));
    }
    ASSIGN_OR_RETURN(plan.merged, VetAndMerge(sides));
    for (const RunPtr& run : sides.current) {
      notes.insert(notes.end(), run->warnings.begin(), run->warnings.end());
      if (run->flaws.empty()) continue;
      notes.push_back(Cat(Counted(run->flaws.size(), "value"), " not stored, such as at ",
                          run->flaws[0].place, ": ", run->flaws[0].cause));
    }
    plan.merged.notes.insert(plan.merged.notes.end(), notes.begin(), notes.end());
    const bool may_keep = !scope_.is_everything() && !sides.records().empty();
    const size_t before = may_keep ? CountAll(sides.records().back().runs) : 0;
    const size_t after = scope_.is_everything() ? plan.merged.taken : CountAll(plan.merged.runs);
    plan.unchanged = !scope_.is_everything() && plan.merged.taken == 0 && after == before;
    if (after == 0 && !plan.unchanged && !sides.current[0]->Has(&KindPolicy::missing_is_zero))
      return Error("source %s has no value to store", Quoted(source.name));
    return plan;
  }

  absl::StatusOr<std::string> Write(const Plan& plan) const {
    if (plan.unchanged) return "nothing to accept";
    ASSIGN_OR_RETURN(const std::string place, plan.store->Accept(plan.merged.runs, jobs_));
    ASSIGN_OR_RETURN(const std::string published, plan.store->Publish(request_.push, jobs_, "on"));
    std::string done =
        Cat("accepted ", Counted(plan.merged.taken, "series", "series"), " ", place, published);
    if (plan.store->in_working_tree()) return done;
    done += NoteOnUncommitted(project_);
    const absl::StatusOr<BaseCommit> base = project_.repository().DefaultBase();
    if (!base.ok() || base->commit == *project_.repository().Head()) return done;
    return Cat(done, "; this branch is still compared with ", base->reason,
               ", so let a regression in with --waive");
  }

 private:
  absl::StatusOr<Sides> Load(const Plan& plan, Progress& progress,
                             std::vector<std::string>& notes) {
    const Source& source = *plan.source;
    absl::StatusOr<std::vector<RunPtr>> runs;
    absl::StatusOr<Baseline> baseline;
    ParallelFor(2, jobs_, [&](size_t task) {
      if (task == 0) runs = supply_.RunsOf(source, &progress);
      if (task == 1) baseline = plan.store->Load(scope_.improved ? source.baselines.history : 1);
    });
    RETURN_IF_ERROR(runs.status());
    RETURN_IF_ERROR(plan.store->CheckWritable());
    if (absl::IsDataLoss(baseline.status()) && scope_.is_everything()) {
      notes.emplace_back("replaced a baseline that could not be read");
      baseline = Baseline();
    }
    RETURN_IF_ERROR(baseline.status());
    if (!request_.force && !scope_.partial)
      RETURN_IF_ERROR(CheckFindingsMayVanish(project_, source, baseline->records, *runs));
    scope_.partial |= runs->front()->extent >= Extent::kShard;
    scope_.other_metrics_stay = runs->front()->extent == Extent::kSomeMetrics && !baseline->empty();
    // A finding that is gone was fixed, which is a gain to keep.
    const bool partial = runs->front()->Has(&KindPolicy::missing_is_zero) ||
                                 (scope_.improved && runs->front()->HasKind(Kind::kCoverage))
                             ? scope_.partial
                             : !scope_.is_everything();
    Sides sides = {source.name, *std::move(baseline), *std::move(runs), source.rename, partial};
    if (!sides.records().empty()) {
      sides.renamed_files =
          project_.RenamesSince(source, sides.records().back(), *sides.current.back());
      sides.changes = project_.ChangesSince(source, sides.records().back());
    }
    return sides;
  }

  // Refuses what `check` could not judge. A source that no rule gates is still not replaced by the
  // files of something else.
  absl::Status Vet(const ComparisonPtr& comparison) const {
    RETURN_IF_ERROR(CheckProfiles(*comparison));
    absl::Status same_program = CheckSameProgram(*comparison);
    if (same_program.ok() && !MayHaveFaults(*comparison)) return same_program;
    const Resolution resolution = ResolveAlone(project_.config().rules, comparison);
    RETURN_IF_ERROR(resolution.MeasurementStatus());
    return resolution.applications.empty() ? same_program : absl::OkStatus();
  }

  // An `accept` that is meant for one source must not let another's regression in unseen.
  std::vector<std::string> NoteFailures(const ComparisonPtr& comparison) const {
    if (!comparison->has_baseline()) return {};
    const Judgement judgement(project_.config().rules,
                              {{.comparison = comparison, .may_lack_baseline = true}}, {}, kAlone);
    const std::vector<Outcome>& outcomes = judgement.decision.outcomes;
    const auto fails = [](const Outcome& outcome) {
      return outcome.status == Status::kFail &&
             outcome.violation->type == Violation::Type::kPastLimit;
    };
    const auto first = std::ranges::find_if(outcomes, fails);
    if (first == outcomes.end()) return {};
    const Check& check = *first->check;
    return {Cat("this takes ", Counted(std::ranges::count_if(outcomes, fails), "value"),
                " past a limit, such as ",
                Quoted(Describe((*check.comparison)[first->violation->item])), " under rule ",
                check.rule->id)};
  }

  // With --force, only the files themselves are vetted, and not how they compare.
  absl::StatusOr<Merged> VetAndMerge(const Sides& sides) const {
    Sides vetted = sides;
    if (request_.force) vetted.baseline = Baseline();
    ASSIGN_OR_RETURN(ComparisonPtr comparison, Comparison::Make(vetted, jobs_));
    RETURN_IF_ERROR(Vet(comparison));
    if (scope_.is_everything()) {
      std::vector<RunPtr> runs = sides.current;
      if (!sides.records().empty() && !runs.back()->occurrences.empty())
        runs.back() = WithStoredNeighbours(*runs.back(), *sides.records().back().runs.back());
      return Merged{std::move(runs), sides.current[0]->CountSeries(), NoteFailures(comparison)};
    }
    if (request_.force) {
      ASSIGN_OR_RETURN(comparison, Comparison::Make(sides, jobs_));
    }
    if (scope_.improved && comparison->current().Has(&KindPolicy::has_lines))
      return KeepLineGains(*comparison, project_.config().rules, scope_);
    return MergeIntoBaseline(comparison, project_.config().rules, scope_);
  }

  const Project& project_;
  const Supply& supply_;
  const AcceptRequest& request_;
  AcceptScope scope_;
  int jobs_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> Accept(const Project& project,
                                                const std::vector<const Source*>& sources,
                                                const Supply& supply, const AcceptRequest& request,
                                                Progress& progress) {
  // A baseline is read, merged and written, so another `accept` between those would be lost.
  const FolderLock lock(project.config().folder);
  std::vector<Plan> plans;
  for (const Source* source : sources) {
    absl::StatusOr<Plan> plan = Acceptor(project, supply, request).PlanFor(*source, progress);
    if (!plan.ok()) return Error("%s\nNo baseline was changed.", Message(plan.status()));
    plans.push_back(*std::move(plan));
  }
  if (const AcceptScope& scope = request.scope;
      !scope.match.empty() && !scope.improved && std::ranges::all_of(plans, &Plan::unchanged))
    return Error("--match: no name matches %s", ListPatterns(scope.match));
  progress.Set("writing");
  std::vector<std::string> lines;
  for (const Plan& plan : plans) {
    const absl::StatusOr<std::string> done = Acceptor(project, supply, request).Write(plan);
    if (!done.ok()) {
      return Error("%s\n`accept` stopped at source %s. %s", Message(done.status()),
                   Quoted(plan.source->name),
                   lines.empty() ? "No other baseline was changed."
                                 : Cat("Before that:\n", Join(lines, "\n")));
    }
    lines.push_back(Cat(plan.source->name, ": ", *done));
    for (const std::string& note : plan.merged.notes) lines.push_back(Cat("  ", note));
  }
  return lines;
}

}  // namespace noworse
