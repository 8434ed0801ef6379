// `noworse report`: merges the saved reports of several jobs into one verdict.

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/text.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "io/input.h"
#include "model/shard_reports.h"

namespace noworse {
namespace {

struct ReportOptions {
  std::vector<std::string> paths;
  int expect = 0;
  OutputOptions output;
};

struct SavedReport {
  std::string path;
  Report report;
};

// A folder stands for the .json files below it. No file counts twice, or it could stand in for the
// report of a job that died.
std::vector<std::string> SavedReportPaths(const std::vector<std::string>& operands,
                                          Report& merged) {
  std::vector<std::string> paths;
  std::set<std::filesystem::path> seen;
  for (const std::string& operand : operands) {
    const std::vector<std::string> found =
        IsFolder(operand) ? FindFiles(operand, "**/*.json") : std::vector{operand};
    if (found.empty()) merged.errors.push_back(Cat(operand, ": the folder holds no .json file"));
    for (const std::string& path : found) {
      std::error_code unresolved;
      const std::filesystem::path real = std::filesystem::canonical(path, unresolved);
      if (seen.insert(unresolved ? std::filesystem::path(path) : real).second) {
        paths.push_back(path);
      } else {
        AddOnce(merged.warnings, Cat(path, ": given more than once, and counted once"));
      }
    }
  }
  return paths;
}

absl::StatusOr<Report> LoadSavedReport(const std::string& path) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  ASSIGN_OR_RETURN(std::string text, input.ReadText());
  ASSIGN_OR_RETURN(Report report, ParseJsonReport(input.path(), std::move(text)));
  const Verdict saved = report.verdict;
  Conclude(report);
  if (saved < report.verdict) {
    return Error(
        "%s: its verdict is %s, but no finding or error in it says why; give the report "
        "as noworse wrote it",
        input.path(), NameOf(saved));
  }
  return report;
}

void JoinEachSuite(std::vector<SavedReport>& jobs) {
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (jobs[i].report.shard.empty()) continue;
    std::vector<Report> shards = {jobs[i].report};
    for (size_t other = jobs.size(); other-- > i + 1;) {
      if (!AreOfOneSuite(shards[0], jobs[other].report)) continue;
      shards.push_back(std::move(jobs[other].report));
      jobs.erase(jobs.begin() + static_cast<ptrdiff_t>(other));
    }
    jobs[i].report = JoinShards(std::move(shards));
  }
}

// Jobs that judged the same source with no --testbed take their files' names as testbeds.
void TellJobsApart(std::vector<SavedReport>& jobs) {
  std::map<std::string, size_t> unnamed_jobs;  // By source.
  for (const SavedReport& job : jobs) {
    for (const SourceSummary& source : job.report.sources) {
      if (source.testbed.empty()) ++unnamed_jobs[source.name];
    }
  }
  const auto is_shared = [&](const SourceSummary& source) {
    return source.testbed.empty() && unnamed_jobs[source.name] > 1;
  };
  for (SavedReport& job : jobs) {
    if (std::ranges::none_of(job.report.sources, is_shared)) continue;
    const auto name_testbeds = [&](auto& items) {
      for (auto& item : items) {
        if (item.testbed.empty()) item.testbed = job.path;
      }
    };
    name_testbeds(job.report.sources);
    name_testbeds(job.report.rules);
    name_testbeds(job.report.findings);
  }
}

absl::StatusOr<int> MergeReports(const ReportOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  Report merged{.gated = false};
  const std::vector<std::string> paths = SavedReportPaths(options.paths, merged);
  std::vector<SavedReport> jobs;
  for (const std::string& path : paths) {
    absl::StatusOr<Report> report = LoadSavedReport(path);
    if (report.ok()) {
      for (std::string& error : report->errors) {
        if (paths.size() > 1) error = Cat(path, ": ", error);
      }
      jobs.push_back({path, *std::move(report)});
    } else {
      merged.errors.push_back(Message(report.status()));
    }
  }
  if (const auto expected = static_cast<size_t>(options.expect);
      expected > 0 && paths.size() != expected) {
    merged.errors.push_back(
        Cat("expected ", Counted(expected, "report"), " and got ", WithThousands(paths.size()),
            paths.size() < expected ? "; a job that wrote none may have died before it could judge"
                                    : "; some may be left from an earlier run"));
  }
  JoinEachSuite(jobs);
  if (paths.size() > 1) TellJobsApart(jobs);
  const bool one_folder = std::ranges::all_of(
      jobs, [&](const SavedReport& job) { return job.report.folder == jobs[0].report.folder; });
  if (one_folder && !jobs.empty()) merged.folder = jobs[0].report.folder;
  for (SavedReport& job : jobs) {
    const auto from_root = [&](const std::string& file) {
      return JoinPath(job.report.folder, file);
    };
    if (!one_folder) RenameFiles(job.report, from_root);
    merged.gated = merged.gated || job.report.gated;
    MergeInto(merged, std::move(job.report));
  }
  return publisher.Publish(std::move(merged));
}

}  // namespace

CommandSpec ReportCommand() {
  const auto options = std::make_shared<ReportOptions>();
  const Flags own = {
      {"--expect", "N", "Fail unless there are exactly this many reports", &options->expect}};
  return {.name = "report",
          .operands = {"RESULT.json...", 1, SIZE_MAX, &options->paths},
          .summary = "Merge saved JSON reports into one verdict, and render them again",
          .description =
              "Reads reports written as JSON, such as those of a CI matrix, and gives one "
              "report and one exit status.",
          .flags = AllOf({own, VerdictFlags(options->output)}),
          .examples = {{"noworse report results/*.json --expect 3 --format markdown",
                        "One verdict for three legs"}},
          .run = Bind(options, MergeReports)};
}

}  // namespace noworse
