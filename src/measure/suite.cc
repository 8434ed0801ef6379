#include "measure/suite.h"

#include "base/parallel.h"
#include "base/text.h"
#include "model/report.h"

namespace noworse {

absl::StatusOr<Suite> Suite::Open(const Source& source, const Program& program,
                                  const MeasureOptions& options, Deadline deadline) {
  Suite suite;
  const std::optional<HarnessKind> named =
      options.harness ? options.harness : source.measure.harness;
  suite.kind_ = named ? *named : RecognizeHarness(program.executable());
  suite.harness_ = MakeHarness(suite.kind_, program, source.name);
  const absl::StatusOr<std::vector<std::string>> names = suite.harness_->List(deadline);
  if (absl::IsCancelled(names.status())) return names.status();
  const std::string what = Cat(source.place.Prefix(), Quoted(program.line()));
  if (!names.ok()) return Error("%s, asked for its benchmarks, %s", what, Message(names.status()));
  if (names->empty()) return Error("%s lists no benchmarks", what);
  Names seen;
  for (const std::string& name : *names) {
    if (!seen.insert(name).second)
      return Error("%s has two benchmarks named %s; rename one", what, Quoted(name));
    if (options.Wants(source, name)) suite.benchmarks_.push_back({name});
  }
  return suite;
}

absl::Status Suite::CheckAnyResult() const {
  if (benchmarks_.empty() ||
      std::ranges::any_of(benchmarks_, &std::string::empty, &BenchmarkResults::failure))
    return absl::OkStatus();
  return Error("%s %s", benchmarks_[0].name, benchmarks_[0].failure);
}

absl::Status Suite::NoteFailure(const absl::Status& status, BenchmarkResults& benchmark) {
  if (status.ok() || absl::IsCancelled(status)) return status;
  if (absl::IsDeadlineExceeded(status))
    return Error("%s was not measured within the budget; it hangs, or needs a longer --budget",
                 benchmark.name);
  benchmark.failure = Message(status);
  return absl::OkStatus();
}

absl::Status Suite::CountAll(Deadline deadline, int jobs, std::vector<std::string>& warnings) {
  RETURN_IF_ERROR(CheckValgrind());
  std::vector<absl::StatusOr<Count>> counts(benchmarks_.size());
  ParallelFor(counts.size(), jobs, [&](size_t i) {
    if (benchmarks_[i].failure.empty())
      counts[i] = harness_->CountWork(benchmarks_[i].name, {deadline});
  });
  for (size_t i = 0; i < counts.size(); ++i) {
    BenchmarkResults& benchmark = benchmarks_[i];
    if (!benchmark.failure.empty()) continue;
    if (counts[i].ok()) {
      benchmark.count = *std::move(counts[i]);
    } else if (absl::IsUnimplemented(counts[i].status()) && !benchmark.samples.empty()) {
      AddOnce(warnings,
              Cat(benchmark.name, " has no `instructions`: it ", Message(counts[i].status())));
    } else {
      RETURN_IF_ERROR(NoteFailure(counts[i].status(), benchmark));
    }
  }
  return absl::OkStatus();
}

}  // namespace noworse
