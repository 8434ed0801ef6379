#include "experiment/bisect.h"

#include <algorithm>

#include "base/text.h"

namespace noworse {
namespace {

// Whether a series is past its limit, in doubt, and may be a regression all the same.
bool MayBeBad(const Outcome& outcome) {
  const Violation& violation = *outcome.violation;
  return outcome.status == Status::kInconclusive &&
         !violation.evidence.HasDoubt<doubts::SameWork>() &&
         (violation.limit == nullptr || violation.limit->IsCrossed(violation.evidence));
}

// Whether the series was past this bound at the good commit too.
bool FailedAtGood(const Outcome& outcome) {
  const Limit* limit = outcome.violation->limit;
  const double good = outcome.check->Estimate(outcome.violation->item).baseline;
  return limit != nullptr && !outcome.check->rule->changed && !limit->RestsOn(good) &&
         limit->IsCrossed({kAbsent, good});
}

class Bisection {
 public:
  Bisection(BisectRequest request, const Git& git, Progress& progress)
      : request_(std::move(request)), git_(git), progress_(progress) {}

  bool has_taken_python() const { return has_taken_python_; }

  absl::StatusOr<Report> Run(const Config& config) {
    ASSIGN_OR_RETURN(
        good_, Workspace::AtCommit(git_, request_.good, config, request_.measuring.use_cache));
    std::string bad = request_.bad;
    ASSIGN_OR_RETURN(Step first_bad, Try(bad));
    if (!first_bad.is_bad()) {
      if (first_bad.report.verdict == Verdict::kFail)
        first_bad.report.alerts.push_back(
            Cat("all this fails at ", Title(request_.good),
                " too, so no later commit is to blame; give an earlier good one"));
      return std::move(first_bad.report);
    }
    request_.gate.sources.assign(first_bad.sources.begin(), first_bad.sources.end());
    request_.measuring.only = first_bad.names;
    std::vector<std::string> goods = {request_.good};
    for (;;) {
      ASSIGN_OR_RETURN(const std::vector<std::string> open, Candidates(bad, goods));
      const auto next = std::ranges::find_if(
          open, [&](const std::string& each) { return !skipped_.contains(each); });
      if (next == open.end()) return Conclusion(std::move(first_bad.report), bad, open);
      absl::StatusOr<Step> step = Try(*next);
      if (absl::IsCancelled(step.status())) return step.status();
      if (step.ok() && step->is_bad()) {
        bad = *next;
        first_bad = *std::move(step);
      } else if (const std::string why = WhySkipped(step); why.empty()) {
        goods.push_back(*next);
      } else {
        skipped_[*next] = why;
      }
    }
  }

 private:
  struct Step {
    Report report;
    bool may_be_bad = false;
    Names sources;                       // The sources that fail.
    std::map<std::string, Names> names;  // The series that fail, unless an aggregate does.

    bool is_bad() const { return report.verdict == Verdict::kFail && !sources.empty(); }
  };

  static std::string WhySkipped(const absl::StatusOr<Step>& step) {
    if (!step.ok()) return Message(step.status());
    if (!step->report.errors.empty()) return step->report.errors[0];
    return step->may_be_bad ? "it is inconclusive" : "";
  }

  // The commits that may still be the first bad one, but for `bad`; the best to try first.
  absl::StatusOr<std::vector<std::string>> Candidates(const std::string& bad,
                                                      const std::vector<std::string>& goods) const {
    std::vector<std::string> arguments = {"rev-list", "--bisect-all", bad, "--not"};
    arguments.insert(arguments.end(), goods.begin(), goods.end());
    ASSIGN_OR_RETURN(const std::string listing, git_.Run(std::move(arguments)));
    std::vector<std::string> commits;
    for (std::string_view line : Split(listing, '\n')) {
      if (const std::string_view commit = ConsumeWord(line); !commit.empty() && commit != bad)
        commits.emplace_back(commit);
    }
    return commits;
  }

  absl::StatusOr<Step> Try(const std::string& commit) {
    progress_.Announce(Cat("trying ", Title(commit)));
    ++tried_;
    ASSIGN_OR_RETURN(const Gate gate, Gate::Open(request_.gate));
    ASSIGN_OR_RETURN(const std::unique_ptr<Workspace> tried,
                     Workspace::AtCommit(git_, commit, gate.config(), false));
    absl::StatusOr<GateInput> measured =
        MeasureAgainstBase({gate, *good_, *tried, request_.measuring}, progress_);
    has_taken_python_ |= tried->holds_python_install() || good_->holds_python_install();
    ASSIGN_OR_RETURN(GateInput input, std::move(measured));
    // A rule with `changed` must go on failing in the commits after the one that broke it.
    const bool is_from_good = std::ranges::any_of(gate.sources(), &Source::has_changed_rule);
    const std::string parent = is_from_good ? "" : git_.FindCommit(Cat(commit, "^"));
    input.change = {parent.empty() ? BaseCommit{request_.good, "the good commit"}
                                   : BaseCommit{parent, "the commit before"},
                    commit, tried->root()};
    ASSIGN_OR_RETURN(Ruling ruling, gate.RuleOn(input, request_.explaining));

    Step step = {std::move(ruling.report)};
    Names whole;
    for (const Outcome& outcome : ruling.judgement.decision.outcomes) {
      if (FailedAtGood(outcome)) continue;
      step.may_be_bad |= MayBeBad(outcome);
      if (outcome.status != Status::kFail) continue;
      step.sources.insert(outcome.source());
      step.names[outcome.source()].emplace(
          (*outcome.check->comparison)[outcome.violation->item].name);
      const bool is_benchmark = outcome.check->table->metric().policy().is_workload;
      if (outcome.check->parts || !is_benchmark || outcome.violation->limit == nullptr)
        whole.insert(outcome.source());
    }
    for (const std::string& source : whole) step.names.erase(source);
    return step;
  }

  std::string Title(const std::string& commit) const {
    return Cat(
        ShortId(commit), " ",
        Quoted(git_.Run({"log", "-1", "--no-show-signature", "--format=%s", commit}).value_or("")));
  }

  Report Conclusion(Report report, const std::string& bad,
                    const std::vector<std::string>& untested) const {
    report.commit = bad;
    report.next_steps.clear();
    std::vector<std::string> others;
    others.reserve(untested.size());
    for (const std::string& commit : untested) others.emplace_back(ShortId(commit));
    report.alerts.insert(
        report.alerts.begin(),
        Cat("the first commit that fails is ", Title(bad),
            others.empty() ? ""
                           : Cat(", unless it is one that was skipped: ", Join(others, ", "))));
    report.notes.push_back(Cat("tried ", Counted(tried_, "commit")));
    for (const auto& [commit, why] : skipped_)
      report.warnings.push_back(
          Cat("skipped ", ShortId(commit), ": ", why.substr(0, why.find(":\n"))));
    return report;
  }

  BisectRequest request_;
  const Git& git_;
  Progress& progress_;
  std::unique_ptr<Workspace> good_;
  std::map<std::string, std::string> skipped_;  // Why, by commit.
  size_t tried_ = 0;
  bool has_taken_python_ = false;
};

}  // namespace

absl::StatusOr<Report> Bisect(BisectRequest request, Progress& progress) {
  request.gate.project.event = EventUse::kNever;
  ASSIGN_OR_RETURN(const Gate gate, Gate::Open(request.gate));
  ASSIGN_OR_RETURN(const Clone* clone, gate.project().repository().Open());
  ASSIGN_OR_RETURN(const std::string good, clone->Resolve(request.good));
  ASSIGN_OR_RETURN(const std::string bad, clone->Resolve(request.bad));
  ASSIGN_OR_RETURN(const std::string common, clone->MergeBase(good, bad));
  if (common != good)
    return Error("%s is no ancestor of %s; give the good commit first", Quoted(request.good),
                 Quoted(request.bad));
  request.good = good;
  request.bad = bad;
  const Seconds timeout = request.measuring.setup_timeout;
  Bisection bisection(std::move(request), clone->git(), progress);
  absl::StatusOr<Report> report = bisection.Run(gate.config());
  if (!bisection.has_taken_python()) return report;
  // The commits' `setup` has left the user's Python importing from a folder that is gone.
  const std::unique_ptr<Workspace> own = Workspace::Working(gate.config(), progress);
  for (const Source* source : gate.sources()) {
    const absl::Status restored = own->SetUp(*source, timeout);
    if (!restored.ok() && report.ok())
      report->alerts.push_back(
          Cat("install the project into your Python again, since ", Message(restored)));
  }
  return report;
}

}  // namespace noworse
