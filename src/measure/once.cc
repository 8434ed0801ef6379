#include "measure/once.h"

#include "base/text.h"
#include "measure/run_command.h"
#include "measure/suite.h"
#include "model/report.h"

namespace noworse {
namespace {

// Each round takes one sample of every benchmark, so that a disturbance spoils few of each.
absl::Status TimeAll(Suite& suite) {
  constexpr size_t kSamples = 5;
  for (size_t round = 0; round < kSamples; ++round) {
    for (BenchmarkResults& benchmark : suite.benchmarks()) {
      if (!benchmark.failure.empty()) continue;
      const absl::StatusOr<Sample> sample = suite.harness().Time(
          benchmark.name, {.deadline = Deadline::max(),
                           .iterations = round == 0 ? 0 : benchmark.samples[0].iterations});
      RETURN_IF_ERROR(Suite::NoteFailure(sample.status(), benchmark));
      if (sample.ok()) benchmark.samples.push_back(*sample);
    }
  }
  return absl::OkStatus();
}

// Results from before must not be taken for these, if building or measuring fails.
absl::Status RemoveResults(const std::string& path) {
  RETURN_IF_ERROR(WriteFileAtomically(JoinPath(FolderOf(path), ".gitignore"), "*\n"));
  if (std::remove(path.c_str()) != 0 && PathExists(path))
    return Error("%s: cannot replace it", path);
  return absl::OkStatus();
}

absl::Status MeasureProgram(const Source& source, Instruments instruments,
                            const std::string& folder, int jobs, const MeasureOptions& options,
                            std::vector<std::string>& warnings) {
  ASSIGN_OR_RETURN(Suite suite, Suite::Open(source, Program(source.measure.command, folder),
                                            options, Deadline::max()));
  if (instruments.are_default && suite.kind() != HarnessKind::kCommand) {
    const absl::Status valgrind = CheckValgrind();
    instruments.instructions = valgrind.ok();
    if (!valgrind.ok()) AddOnce(warnings, Cat("only time was measured: ", Message(valgrind)));
  }
  if (instruments.time) RETURN_IF_ERROR(TimeAll(suite));
  if (instruments.instructions)
    RETURN_IF_ERROR(suite.CountAll(Deadline::max(), source.together ? jobs : 1, warnings));
  RETURN_IF_ERROR(suite.CheckAnyResult());
  return WriteFileAtomically(JoinPath(folder, source.files[0]), AsJson(suite.benchmarks()));
}

}  // namespace

absl::StatusOr<std::vector<RunPtr>> MeasureOnce(const Source& source, std::span<const Rule> rules,
                                                Tree& tree, const InputOptions& input,
                                                const MeasureOptions& options,
                                                std::vector<std::string>& warnings) {
  if (!source.measure.command.empty())
    RETURN_IF_ERROR(RemoveResults(JoinPath(tree.folder(), source.files[0])));
  RETURN_IF_ERROR(tree.SetUp(source, options.setup_timeout));
  if (!source.run.empty()) return RunAndRead(source, tree.folder(), input);
  if (!source.measure.command.empty())
    RETURN_IF_ERROR(MeasureProgram(source, InstrumentsFor(source, rules, options), tree.folder(),
                                   input.jobs, options, warnings));
  return ReadSource(source, tree.folder(), input);
}

}  // namespace noworse
