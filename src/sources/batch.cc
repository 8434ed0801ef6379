#include "sources/batch.h"

#include <utility>

#include "base/text.h"
#include "io/files.h"
#include "model/combine.h"
#include "readers/profiles/pprof.h"
#include "readers/read.h"

namespace noworse {

absl::StatusOr<Run> ReadResults(const Harness& harness, const Invocation& invocation,
                                const Ended& ended, const std::string& scratch) {
  const bool is_printed = invocation.results.empty();
  const std::vector<std::string> files =
      is_printed ? std::vector<std::string>() : FindFiles(scratch, invocation.results);
  if (!is_printed && files.size() != 1) return Error("gave no result");
  std::string text = harness.ReportIn(is_printed ? ended.out : ReadFile(files[0]).value_or(""));
  if (Trim(text).empty()) return Error("gave no result");
  ASSIGN_OR_RETURN(Input input, Input::FromString("its output", std::move(text)));
  absl::StatusOr<Run> results =
      ReadRun(input, {.format = invocation.format, .with_iterations = true});
  return results.ok() ? std::move(results) : Error("gave no result: %s", Message(results.status()));
}

namespace {

absl::StatusOr<Run> OnlyRow(const Run& results, RowId own) {
  if (own == kNoRow) return Error("gave no result");
  for (const Flaw& flaw : results.flaws) {
    if (flaw.row == own && flaw.column == Flaw::kWholeRow) return Error("%s", flaw.cause);
  }
  const RunPart part = {&results, [own](RowId row, const Column*) { return row == own; }};
  return Combine({&part, 1});
}

}  // namespace

absl::StatusOr<Ended> RunPrepared(const Launcher& launcher, const Job& job) {
  if (std::optional<Job> prepare = launcher.prepare) {
    prepare->deadline = job.deadline;
    const absl::Status status = RunToSuccess(*prepare).status();
    if (!status.ok())
      return IsCutShort(status) ? status
                                : Error("was not started, since `prepare` %s", Message(status));
  }
  ASSIGN_OR_RETURN(Ended ended, RunToSuccess(job));
  if (!ended.left_running) return ended;
  return Error(
      "left work running in the background, which its time would lack; end the command with "
      "`wait`, "
      "or start a server in `setup`. To a POSIX shell `&>` means this too, so write `> FILE 2>&1`");
}

absl::StatusOr<Finished> HarnessBatch::Start(const Request& request,
                                             const std::function<void(Job&)>& wrap) const {
  ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create());
  const Harness& harness = *launcher_.harness;
  Invocation invocation = harness.Invoke(names_, request, scratch.path());
  Job& job = invocation.job;
  job.deadline = deadline_;
  job.is_measured = true;
  job.looks_for_strays = traits_.loop == Traits::Loop::kProcess;
  if (!invocation.format.empty() && invocation.results.empty()) job.kept_bytes = kMostReportedBytes;
  if (wrap) wrap(job);
  Finished finished;
  ASSIGN_OR_RETURN(finished.ended, RunPrepared(launcher_, job));
  if (invocation.format.empty()) return finished;
  const absl::StatusOr<Run> results =
      ReadResults(harness, invocation, finished.ended, scratch.path());
  for (const std::string& name : names_)
    finished.reports.push_back(results.ok() ? OnlyRow(*results, harness.RowOf(*results, name))
                                            : results.status());
  finished.is_parallel = harness.IsParallel(finished.ended);
  if (!invocation.heap_profile.empty()) {
    ASSIGN_OR_RETURN(Input profile, Input::Open(invocation.heap_profile));
    ASSIGN_OR_RETURN(finished.allocations, pprof::ReadAllocationSites(profile));
  }
  return finished;
}

}  // namespace noworse
