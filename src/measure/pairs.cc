#include "measure/pairs.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "measure/benchmark_pairs.h"
#include "measure/file_pairs.h"

namespace noworse {
namespace {

// Both sides would be one and the same if they were found by a path that does not depend on the
// tree.
absl::Status CheckApart(const Source& source, const Git& git, const Tree& base,
                        const Tree& current) {
  const auto is_shared = [&](const std::string& path) {
    return AbsolutePath(JoinPath(base.folder(), path)) ==
           AbsolutePath(JoinPath(current.folder(), path));
  };
  const auto refuse = [&](std::string_view what) {
    return Error(
        "%ssource %s: both sides would use the one %s; give a path from the rules file's folder",
        source.place.Prefix(), Quoted(source.name), Quoted(what));
  };
  if (source.measure.command.empty()) {
    const auto shared = std::ranges::find_if(source.files, is_shared);
    const bool takes_turns = !source.run.empty() && !source.together;
    const bool is_written = !source.setup.empty() || !source.run.empty();
    return shared == source.files.end() || takes_turns || !is_written ? absl::OkStatus()
                                                                      : refuse(*shared);
  }
  if (Contains(source.measure.command, Cat(git.root(), "/"))) return refuse(git.root());
  const std::string program = Program(source.measure.command, current.folder()).executable();
  const bool is_one = AbsolutePath(program) ==
                      AbsolutePath(Program(source.measure.command, base.folder()).executable());
  return is_one && RecognizeHarness(program) != HarnessKind::kCommand ? refuse(program)
                                                                      : absl::OkStatus();
}

// Returns the base's error apart, since that may be allowed.
absl::StatusOr<std::optional<absl::Status>> SetUpBoth(const Source& source, const Gate& gate,
                                                      Tree& base, Tree& current,
                                                      const MeasureOptions& options,
                                                      Progress& progress) {
  ASSIGN_OR_RETURN(const Clone* clone, gate.project().repository().Open());
  if (current.NeedsSetUp(source))
    progress.Announce(
        Cat("setting up ", source.name,
            base.NeedsSetUp(source) ? " on both sides" : "; the base's build is kept"));
  RETURN_IF_ERROR(current.SetUp(source, options.setup_timeout));
  absl::Status status = base.SetUp(source, options.setup_timeout);
  if (absl::IsCancelled(status)) return status;
  RETURN_IF_ERROR(CheckApart(source, clone->git(), base, current));
  return status.ok() ? std::nullopt : std::optional(status);
}

std::string WithoutFolders(std::string text, std::span<const std::string> folders) {
  for (const std::string& folder : folders) text = ReplaceAll(text, Cat(folder, "/"), "");
  return text;
}

class PairedRun {
 public:
  PairedRun(const Gate& gate, Tree& base, Tree& current, const MeasureOptions& options)
      : gate_(gate), base_(base), current_(current), options_(options) {}

  absl::StatusOr<Measured> Finish(Progress& progress) && {
    for (const Tree* tree : {&base_, &current_}) {
      if (!tree->commit().empty()) measured_.remarks.checkouts.push_back(tree->folder());
    }
    for (const Source* source : gate_.sources()) {
      ASSIGN_OR_RETURN(measured_.sources.emplace_back(), gate_.Prepare(*source));
      if (source->CanBeMeasured()) {
        ASSIGN_OR_RETURN(subjects_.emplace_back(),
                         SubjectOf(*source, gate_, base_, current_, options_, progress));
        RETURN_IF_ERROR(AllowLoss(*source, subjects_.back().subject->baseline_status()));
      } else {
        RETURN_IF_ERROR(ReadAsTheyAre(measured_.sources.back(), progress));
      }
    }
    ASSIGN_OR_RETURN(
        Remarks remarks,
        MeasureUntilSettled(subjects_, [&] { return Judge(); }, options_.budget, progress));
    for (std::string& warning : remarks.warnings)
      measured_.remarks.warnings.push_back(std::move(warning));
    measured_.remarks.notes = std::move(remarks.notes);
    return std::move(measured_);
  }

 private:
  // A base that cannot be measured is a missing baseline, and an error unless that is allowed.
  absl::Status AllowLoss(const Source& source, const absl::Status& why) {
    if (why.ok()) return why;
    const std::string cause =
        Cat("the base, ", ShortId(base_.commit()),
            ", could not be measured: ", WithoutFolders(Message(why), measured_.remarks.checkouts));
    if (!gate_.MayLackBaseline(source)) {
      return Error(
          "%s\n%sIf this change fixes that, pass --allow-missing-baseline=%s", cause,
          source.setup.empty() ? "If it must be built first, give the source a `setup`. " : "",
          source.name);
    }
    AddOnce(measured_.remarks.warnings, cause);
    return absl::OkStatus();
  }

  // A source that cannot be measured has its files from `setup` or from git; failing that, its
  // stored baseline.
  absl::Status ReadAsTheyAre(GatedSource& gated, Progress& progress) {
    const Source& source = *gated.source;
    const InputOptions& input = gate_.options().input;
    ASSIGN_OR_RETURN(const auto unbuilt,
                     SetUpBoth(source, gate_, base_, current_, options_, progress));
    ASSIGN_OR_RETURN(gated.sides.current, ReadSource(source, current_.folder(), input));
    if (unbuilt) return AllowLoss(source, *unbuilt);
    const std::vector<std::string> files = FilesOf(source, base_.folder());
    if (files.empty() || files == FilesOf(source, current_.folder())) {
      measured_.remarks.warnings.push_back(
          Cat(source.name, ": it has no `run` command, so its stored baseline is used"));
      ASSIGN_OR_RETURN(gated.sides.baseline, gate_.project().LoadBaseline(source));
      return absl::OkStatus();
    }
    absl::StatusOr<std::vector<RunPtr>> runs = ReadSource(source, base_.folder(), input);
    if (!runs.ok()) return AllowLoss(source, runs.status());
    gated.sides.baseline = BaselineAt(base_);
    gated.sides.baseline.records[0].runs = *std::move(runs);
    return absl::OkStatus();
  }

  absl::StatusOr<Judgement> Judge() {
    for (GatedSource& gated : measured_.sources) {
      const auto found = std::ranges::find(subjects_, gated.source->name, &NamedSubject::source);
      if (found == subjects_.end()) continue;
      RETURN_IF_ERROR(AllowLoss(*gated.source, found->subject->baseline_status()));
      RETURN_IF_ERROR(FillSides(*found->subject, BaselineAt(base_), gated.sides));
      gated.sides.partial |= !options_.WantsAll(*gated.source);
    }
    return gate_.Judge(measured_.sources);
  }

  const Gate& gate_;
  Tree& base_;
  Tree& current_;
  const MeasureOptions& options_;
  std::vector<NamedSubject> subjects_;
  Measured measured_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Tree>> TreeOfBase(const Gate& gate, const MeasureOptions& options,
                                                 std::string_view verb) {
  const std::optional<BaseCommit>& base = gate.project().base();
  if (!base || base->commit.empty())
    return Error("`%s` needs the commit to compare with: pass --base REF, such as --base main",
                 verb);
  ASSIGN_OR_RETURN(const Clone* clone, gate.project().repository().Open());
  return Tree::AtCommit(clone->git(), base->commit, gate.config(), options.use_cache);
}

absl::StatusOr<NamedSubject> SubjectOf(const Source& source, const Gate& gate, Tree& base,
                                       Tree& current, const MeasureOptions& options,
                                       Progress& progress) {
  ASSIGN_OR_RETURN(const auto unbuilt, SetUpBoth(source, gate, base, current, options, progress));
  const std::vector<Rule>& rules = gate.config().rules;
  const std::string& line = source.measure.command;
  const auto aggregates = [&](const Rule& rule) {
    return rule.AppliesTo(source.name) && rule.aggregate != Aggregate::kNone &&
           rule.aggregate != Aggregate::kCount;
  };
  NamedSubject named = {
      source.name,
      line.empty()
          ? MakeFilePairs(source, {base.folder(), current.folder()}, gate.options().input, options)
          : MakeBenchmarkPairs(source,
                               {{Program(line, base.folder()), Program(line, current.folder())},
                                InstrumentsFor(source, rules, options),
                                gate.options().input.jobs,
                                std::ranges::any_of(rules, aggregates)},
                               options)};
  if (unbuilt) named.subject->LoseBaseline(*unbuilt);
  return named;
}

Baseline BaselineAt(const Tree& base) {
  return {.records = {{.commit = base.commit()}}, .origin = "the base, measured here"};
}

absl::StatusOr<Measured> MeasureInPairs(const Gate& gate, Tree& base, Tree& current,
                                        const MeasureOptions& options, Progress& progress) {
  return PairedRun(gate, base, current, options).Finish(progress);
}

void AddRemarks(const Remarks& remarks, Report& report) {
  std::ranges::copy(remarks.warnings, std::back_inserter(report.warnings));
  for (std::vector<std::string>* messages : {&report.warnings, &report.errors}) {
    for (std::string& message : std::exchange(*messages, {}))
      AddOnce(*messages, WithoutFolders(std::move(message), remarks.checkouts));
  }
  for (const std::string& note : remarks.notes) AddOnce(report.notes, note);
}

}  // namespace noworse
