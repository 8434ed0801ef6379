#include "experiment/workspaces.h"

#include <algorithm>

#include "base/text.h"
#include "experiment/benchmark_pairs.h"
#include "experiment/file_pairs.h"
#include "harness/harness.h"
#include "io/files.h"

namespace noworse {
namespace {

// Both sides would be one and the same if they were found by a path that does not depend on the
// tree.
absl::Status CheckApart(const Source& source, const Git& git, const Workspace& base,
                        const Workspace& current) {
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
  const Program program(source.measure.command, current.folder());
  const bool is_one = AbsolutePath(program.executable()) ==
                      AbsolutePath(Program(source.measure.command, base.folder()).executable());
  return is_one && !HarnessTypeOf(program).is_plain() ? refuse(program.executable())
                                                      : absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Workspace>> WorkspaceOfBase(const Gate& gate,
                                                           const MeasureOptions& options,
                                                           std::string_view verb) {
  const std::optional<BaseCommit>& base = gate.project().base();
  if (!base || base->commit.empty())
    return Error("`%s` needs the commit to compare with: pass --base REF, such as --base main",
                 verb);
  ASSIGN_OR_RETURN(const Clone* clone, gate.project().repository().Open());
  return Workspace::AtCommit(clone->git(), base->commit, gate.config(), options.use_cache);
}

absl::StatusOr<PairedBaseline> Workspaces::SetUp(const Source& source, Progress& progress) const {
  ASSIGN_OR_RETURN(const Clone* clone, gate.project().repository().Open());
  if (current.NeedsSetUp(source))
    progress.Announce(
        Cat("setting up ", source.name,
            base.NeedsSetUp(source) ? " on both sides" : "; the base's build is kept"));
  RETURN_IF_ERROR(current.SetUp(source, options.setup_timeout));
  const absl::Status built = base.SetUp(source, options.setup_timeout);
  if (absl::IsCancelled(built)) return built;
  RETURN_IF_ERROR(CheckApart(source, clone->git(), base, current));
  return PairedBaseline{{.commit = base.commit()}, "the base, measured here", Message(built)};
}

std::unique_ptr<Sampler> Workspaces::SamplerOf(const Source& source,
                                               PairedBaseline baseline) const {
  const InputOptions& input = gate.options().input;
  const std::string& line = source.measure.command;
  if (line.empty())
    return MakeFilePairs(source, std::move(baseline), {base.folder(), current.folder()}, input,
                         options);

  const std::vector<Rule>& rules = gate.config().rules;
  const auto aggregates = [&](const Rule& rule) {
    return rule.AppliesTo(source.name) && rule.aggregate != Aggregate::kNone &&
           rule.aggregate != Aggregate::kCount;
  };
  return MakeBenchmarkPairs(
      source, std::move(baseline),
      {.programs = {Program(line, base.folder()), Program(line, current.folder())},
       .instruments = InstrumentsFor(source, rules, options),
       .jobs = input.jobs,
       .in_step = std::ranges::any_of(rules, aggregates)},
      options);
}

std::vector<std::string> Workspaces::Checkouts() const {
  std::vector<std::string> folders;
  for (const Workspace* workspace : {&base, &current}) {
    if (!workspace->commit().empty()) folders.push_back(workspace->folder());
  }
  return folders;
}

}  // namespace noworse
