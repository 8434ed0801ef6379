#include "sources/make.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "io/files.h"
#include "model/report.h"
#include "sources/hidden_status.h"
#include "sources/measure_alone.h"
#include "sources/results_file.h"

namespace noworse {
namespace {

absl::Status MeasureProgram(const Source& source, const Workspace& workspace, const Making& making,
                            Deadline deadline, std::vector<std::string>& warnings) {
  const InstrumentChoice instruments =
      InstrumentsFor(source, making.config.rules, making.measuring);
  MeasureOptions options = making.measuring;
  options.budget = deadline - Clock::now();
  ASSIGN_OR_RETURN(Suite suite, Suite::Open(source,
                                            Program(source.measure.command, workspace.folder(),
                                                    workspace.environment()),
                                            options));
  if (suite.benchmarks().empty())
    return Error("--match: no benchmark of source %s matches", Quoted(source.name));
  ASSIGN_OR_RETURN(Run results, MeasureAlone(suite, source.name, instruments, making.input.jobs,
                                             deadline, making.progress, warnings));
  results.share = suite.share();
  if (!making.measuring.instruments.empty()) results.extent = Extent::kSomeMetrics;
  if (!results.share.shard.is_whole()) results.extent = Extent::kShard;
  if (!suite.has_all()) results.extent = Extent::kSomeNames;
  return WriteFileAtomically(JoinPath(workspace.folder(), source.files[0]), ResultsFileOf(results));
}

absl::StatusOr<std::vector<RunPtr>> RunCommand(const Source& source, const Workspace& workspace,
                                               const InputOptions& input, Production& production,
                                               Deadline deadline, int core) {
  Job job = workspace.ShellJob(source.run);
  job.deadline = deadline;
  job.core = core;
  ASSIGN_OR_RETURN(const HiddenStatus hidden, HiddenStatus::Watch(job));
  production.Begin();
  ASSIGN_OR_RETURN(Ended ended, RunJob(job));
  const std::string what = Cat(source.place.Prefix(), "`run` of source ", Quoted(source.name));
  if (std::ranges::count(source.exit_codes, ended.status) == 0)
    return Error(
        "%s %s%s%s", what, ended.Complaint(),
        Contains(source.run, "2>") ? Cat("\nIts errors may be in ", source.files[0], ".") : "",
        ended.status == 1 ? "\nIf it is a linter, whose status 1 only means that it found "
                            "something, give the source `exit_codes: [0, 1]`."
                          : "");
  ended.status = std::max(ended.status, hidden.Highest());
  if (ended.status >= kLeastStatusOfNoRun &&
      std::ranges::count(source.exit_codes, ended.status) == 0)
    return Error("%s has a command that was killed or not found: it %s", what, ended.Complaint());
  const std::vector<std::string> paths = production.Collect();
  if (!production.wrote_any()) {
    return Error(
        "%s did not write %s; a file from before is not taken for a new one, so delete any that "
        "makes the command skip its work",
        what, Join(source.files, ", "));
  }
  ASSIGN_OR_RETURN(std::vector<RunPtr> runs, ReadFiles(source, workspace.folder(), paths, input));
  // A linter exits 1 both for its findings and for a crash, and then has written none.
  if (ended.status != 0 && runs.back()->rows.size() == 0)
    return Error("%s found nothing, and yet %s", what, ended.Complaint());
  // Ruff and Go exit 0 when they have looked at nothing.
  static const RE2 kSawNoFile("(.*(?:No Python files found|matched no packages).*)", RE2::Latin1);
  if (std::string line; runs.back()->rows.size() == 0 &&
                        RE2::PartialMatch(Cat(ended.out, ended.err), kSawNoFile, &line))
    return Error("%s looked at no file: %s", what, Quoted(line));
  if (core == kAnyCore) production.Approve();
  return runs;
}

}  // namespace

absl::StatusOr<std::vector<RunPtr>> SourceCommand::RunAndRead(Deadline deadline, int core) {
  return RunCommand(source_, workspace_, input_, production_, deadline, core);
}

absl::StatusOr<std::vector<RunPtr>> MakeSource(const Source& source, Workspace& workspace,
                                               const Making& making,
                                               std::vector<std::string>& warnings, Seconds budget) {
  Production production(making.config, source, workspace);
  if (source.run.empty()) production.Begin();
  RETURN_IF_ERROR(workspace.SetUp(source, making.measuring.setup_timeout));
  if (source.CanBeMeasured()) RETURN_IF_ERROR(workspace.UseOwnPython(source));
  if (!source.run.empty())
    return RunCommand(source, workspace, making.input, production, After(budget), kAnyCore);
  if (source.CanBeMeasured())
    RETURN_IF_ERROR(MeasureProgram(source, workspace, making, After(budget), warnings));
  const std::vector<std::string> paths = production.Collect();
  production.Approve();
  return ReadFiles(source, workspace.folder(), paths, making.input);
}

}  // namespace noworse
