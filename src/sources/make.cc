#include "sources/make.h"

#include "base/text.h"
#include "io/files.h"
#include "model/combine.h"
#include "model/report.h"
#include "sources/freshness.h"
#include "sources/results_file.h"
#include "sources/suite.h"

namespace noworse {
namespace {

constexpr size_t kStoredSamples = 5;

// Each round takes one sample of every benchmark, so that a disturbance spoils few of each.
absl::Status TimeAll(Suite& suite, Deadline deadline) {
  std::vector<uint64_t> iterations(suite.benchmarks().size());
  for (size_t round = 0; round < kStoredSamples; ++round) {
    for (size_t i = 0; i < iterations.size(); ++i) {
      Observed& benchmark = suite.benchmarks()[i];
      if (!benchmark.failure.empty()) continue;
      const absl::StatusOr<Observation> sample = suite.Observe(
          TheClock(), benchmark.name, {.deadline = deadline, .iterations = iterations[i]});
      RETURN_IF_ERROR(NoteFailure(sample.status(), benchmark));
      if (!sample.ok()) continue;
      benchmark.samples.push_back(sample->run);
      iterations[i] = sample->iterations;
    }
  }
  return absl::OkStatus();
}

absl::Status MeasureProgram(const Source& source, const std::string& folder, const Making& making,
                            Deadline deadline, std::vector<std::string>& warnings) {
  ASSIGN_OR_RETURN(Suite suite, Suite::Open(source, Program(source.measure.command, folder),
                                            making.measuring, deadline));
  InstrumentChoice instruments = InstrumentsFor(source, making.rules, making.measuring);
  if (instruments.is_default && !suite.type().is_plain()) {
    const absl::Status installed = InstructionCounter().CheckInstalled();
    if (installed.ok()) instruments.counters.push_back(&InstructionCounter());
    if (!installed.ok()) AddOnce(warnings, Cat("only time was measured: ", Message(installed)));
  }
  if (instruments.times) RETURN_IF_ERROR(TimeAll(suite, deadline));
  for (const Instrument* counter : instruments.counters)
    RETURN_IF_ERROR(
        suite.CountAll(*counter, deadline, source.together ? making.input.jobs : 1, warnings));
  RETURN_IF_ERROR(suite.CheckAnyResult());
  ASSIGN_OR_RETURN(const std::vector<RunPtr> runs,
                   suite.AsRuns(kStoredSamples, Suite::Failures::kAsFlaws));
  ASSIGN_OR_RETURN(const RunPtr pooled, Pool(runs));
  return WriteFileAtomically(JoinPath(folder, source.files[0]), ResultsFileOf(*pooled));
}

absl::StatusOr<std::vector<RunPtr>> RunAfresh(const Source& source, const InputOptions& options,
                                              const Job& job) {
  RETURN_IF_ERROR(SetAside(source, job.folder));
  ASSIGN_OR_RETURN(const Ended ended, RunJob(job));
  const std::string what = Cat(source.place.Prefix(), "`run` of source ", Quoted(source.name));
  if (ended.status != 0) return Error("%s %s", what, ended.Complaint());
  if (FilesOf(source, job.folder).empty()) {
    return Error("%s did not write %s; a file from before is not taken for a new one", what,
                 Join(source.files, ", "));
  }
  return ReadSource(source, job.folder, options);
}

}  // namespace

absl::StatusOr<std::vector<RunPtr>> RunAndRead(const Source& source, const std::string& folder,
                                               const InputOptions& options, Deadline deadline,
                                               int core) {
  Job job = UsersJob({"sh", "-c", source.run}, folder);
  job.deadline = deadline;
  job.core = core;
  absl::StatusOr<std::vector<RunPtr>> runs = RunAfresh(source, options, job);
  Restore(source, folder, !IsCutShort(runs.status()));
  return runs;
}

absl::StatusOr<std::vector<RunPtr>> MakeSource(const Source& source, Workspace& workspace,
                                               const Making& making,
                                               std::vector<std::string>& warnings,
                                               Deadline deadline) {
  const std::string& folder = workspace.folder();
  const bool is_program = !source.measure.command.empty();
  if (is_program) RETURN_IF_ERROR(RemoveResults(JoinPath(folder, source.files[0])));
  RETURN_IF_ERROR(workspace.SetUp(source, making.measuring.setup_timeout));
  if (!source.run.empty()) return RunAndRead(source, folder, making.input, deadline);
  if (is_program) RETURN_IF_ERROR(MeasureProgram(source, folder, making, deadline, warnings));
  return ReadSource(source, folder, making.input);
}

}  // namespace noworse
