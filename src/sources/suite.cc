#include "sources/suite.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "io/files.h"
#include "model/combine.h"
#include "model/report.h"
#include "model/run_builder.h"
#include "readers/read.h"

namespace noworse {
namespace {

// A listing or a report may be far longer than the end of the output that is kept by default.
constexpr size_t kMostReportedBytes = size_t{64} << 20;

// A benchmark as the instruments see it.
class HarnessBenchmark final : public Benchmark {
 public:
  HarnessBenchmark(const Harness& harness, const std::string& name)
      : harness_(harness), name_(name), traits_(harness.TraitsOf(name)) {}

  const std::string& name() const override { return name_; }
  const Traits& traits() const override { return traits_; }

  Job JobFor(Length length, const std::string& scratch) const override {
    Invocation invocation = harness_.Invoke({&name_, 1}, length, scratch);
    if (!invocation.format.empty() && invocation.results.empty())
      invocation.job.kept_bytes = kMostReportedBytes;
    return std::move(invocation.job);
  }

  absl::StatusOr<Run> ReportOf(const Ended& ended, const std::string& scratch) const override {
    const Invocation invocation = harness_.Invoke({&name_, 1}, {}, scratch);
    std::string text = harness_.ReportIn(
        invocation.results.empty() ? ended.out : ReadFile(invocation.results).value_or(""));
    if (Trim(text).empty()) return Error("gave no result");
    ASSIGN_OR_RETURN(Input input, Input::FromString("its output", std::move(text)));
    const absl::StatusOr<Run> results =
        ReadRun(input, {.format = invocation.format, .with_iterations = true});
    if (!results.ok()) return Error("gave no result: %s", Message(results.status()));

    const RowId own = harness_.RowOf(*results, name_);
    if (own == kNoRow) return Error("gave no result");
    for (const Flaw& flaw : results->flaws) {
      if (flaw.row == own && flaw.column == Flaw::kWholeRow) return Error("%s", flaw.cause);
    }
    const RunPart part = {&*results, [own](RowId row, const Column*) { return row == own; }};
    return Combine({&part, 1});
  }

 private:
  const Harness& harness_;
  const std::string& name_;
  Traits traits_;
};

absl::StatusOr<std::vector<std::string>> ListNames(const Harness& harness, const Source& source,
                                                   Deadline deadline) {
  std::optional<Job> job = harness.List();
  if (!job) return std::vector{source.name};
  job->deadline = deadline;
  job->kept_bytes = kMostReportedBytes;
  ASSIGN_OR_RETURN(const Ended listed, RunToSuccess(*job));
  return harness.NamesIn(listed.out);
}

void CopyValues(const Run& from, RowId row, RunBuilder& to) {
  for (const Column& column : from.columns) to.Add(row, to.AddColumn(column.metric), column.At(0));
}

void CopyBreakdowns(const Run& from, RowId row, RunBuilder& to) {
  for (const Breakdown& each : from.breakdowns) to.AddBreakdown({row, each.metric, each.functions});
}

void AddAllButSamples(const Observed& benchmark, const std::string& place, RunBuilder& builder) {
  const RowId row = builder.Row({benchmark.name});
  if (!benchmark.failure.empty()) builder.AddFlaw(row, Flaw::kWholeRow, place, benchmark.failure);
  if (benchmark.simulation) CopyBreakdowns(*benchmark.simulation, row, builder);
  for (const RunPtr& count : benchmark.counts) {
    CopyValues(*count, row, builder);
    CopyBreakdowns(*count, row, builder);
  }
}

}  // namespace

absl::StatusOr<Suite> Suite::Open(const Source& source, const Program& program,
                                  const MeasureOptions& options, Deadline deadline) {
  Suite suite;
  suite.type_ =
      &HarnessTypeOf(program, options.harness.empty() ? source.measure.harness : options.harness);
  suite.harness_ = suite.type_->make(program);
  suite.line_ = program.line();
  const absl::StatusOr<std::vector<std::string>> names =
      ListNames(*suite.harness_, source, deadline);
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
  suite.has_all_ = suite.benchmarks_.size() == names->size();
  return suite;
}

absl::StatusOr<Observation> Suite::Observe(const Instrument& instrument, const std::string& name,
                                           const Conditions& conditions) const {
  return instrument.Observe(HarnessBenchmark(*harness_, name), conditions);
}

absl::Status Suite::CountAll(const Instrument& instrument, Deadline deadline, int jobs,
                             std::vector<std::string>& warnings) {
  RETURN_IF_ERROR(instrument.CheckInstalled());
  std::vector<absl::StatusOr<Observation>> counts(benchmarks_.size());
  ParallelFor(counts.size(), jobs, [&](size_t i) {
    if (benchmarks_[i].failure.empty())
      counts[i] = Observe(instrument, benchmarks_[i].name, {deadline});
  });
  for (size_t i = 0; i < counts.size(); ++i) {
    Observed& benchmark = benchmarks_[i];
    if (!benchmark.failure.empty()) continue;
    if (!counts[i].ok()) {
      RETURN_IF_ERROR(NoteFailure(counts[i].status(), benchmark));
    } else if (counts[i]->run) {
      benchmark.counts.push_back(counts[i]->run);
    } else if (benchmark.samples.empty()) {
      benchmark.failure = counts[i]->why_none;
    } else {
      AddOnce(warnings, Cat(benchmark.name, " has no `", instrument.metrics()[0], "`: it ",
                            counts[i]->why_none));
    }
  }
  return absl::OkStatus();
}

absl::Status Suite::CheckAnyResult() const {
  if (benchmarks_.empty() ||
      std::ranges::any_of(benchmarks_, &std::string::empty, &Observed::failure))
    return absl::OkStatus();
  return Error("%s %s", benchmarks_[0].name, benchmarks_[0].failure);
}

absl::StatusOr<std::vector<RunPtr>> Suite::AsRuns(size_t count, Failures failures) const {
  std::vector<RunPtr> runs;
  for (size_t i = 0; i < count; ++i) {
    RunBuilder builder(line_);
    for (const Observed& benchmark : benchmarks_) {
      if (failures == Failures::kLeftOut && !benchmark.failure.empty()) continue;
      if (i == 0) AddAllButSamples(benchmark, line_, builder);
      if (i < benchmark.samples.size())
        CopyValues(*benchmark.samples[i], builder.Row({benchmark.name}), builder);
    }
    ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
    run.format = "noworse-json";
    runs.push_back(std::make_shared<const Run>(std::move(run)));
  }
  return runs;
}

absl::Status NoteFailure(const absl::Status& status, Observed& benchmark) {
  if (status.ok() || absl::IsCancelled(status)) return status;
  if (absl::IsDeadlineExceeded(status))
    return Error("%s was not measured within the budget; it hangs, or needs a longer --budget",
                 benchmark.name);
  benchmark.failure = Message(status);
  return absl::OkStatus();
}

}  // namespace noworse
