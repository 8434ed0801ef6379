// `noworse record`: adds the current files, or an imported history, to the records.

#include "update/record.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "commands/measure_flags.h"
#include "project/scope.h"

namespace noworse {
namespace {

struct RecordOptions {
  ProjectOptions project = {.event = EventUse::kForPaths};
  std::vector<std::string> sources;
  InputOptions input;
  MeasureArguments measuring;
  bool push = false;
  bool force = false;
  std::string import;
  std::vector<std::string> suites;
};

absl::StatusOr<Recorded> RecordAll(const RecordOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  ASSIGN_OR_RETURN(const auto sources, project->config().Select(options.sources));
  Progress progress = console.ShowProgress("reading");
  if (!options.import.empty()) {
    if (sources.size() != 1) return Error("--import fills one source; name it with --source");
    ASSIGN_OR_RETURN(const Patterns suites, ParsePatterns("--suite", options.suites));
    return ImportHistory(*project, *sources[0], options.import, suites, options.push,
                         options.input.jobs);
  }
  if (!options.suites.empty()) return Error("--suite goes with --import");
  const SourceScope scope = ScopeOfRecording(*project, sources);
  ASSIGN_OR_RETURN(const Supply supply,
                   options.measuring.SupplyOf(*project, scope.needed, options.input, progress));
  Recorded recorded = RecordCurrent(*project, scope.needed, supply,
                                    {options.push, options.force, options.input.jobs}, progress);
  recorded.warnings.insert(recorded.warnings.end(), scope.warnings.begin(), scope.warnings.end());
  if (!scope.skipped.empty()) recorded.lines.push_back(NoteOnSkipped(scope));
  return recorded;
}

absl::StatusOr<int> RunRecord(const RecordOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Recorded recorded, RecordAll(options, console));
  for (const std::string& warning : recorded.warnings) console.Warn(warning);
  for (const std::string& line : recorded.lines) console.Say(line);
  for (const std::string& error : recorded.errors) console.Warn(error);
  return recorded.errors.empty() ? 0 : 2;
}

}  // namespace

CommandSpec RecordCommand() {
  const auto options = std::make_shared<RecordOptions>();
  const Flags own = {
      PushFlag(options->push),
      {"--force", "", "Even if much of the baseline is gone, or code is not committed",
       &options->force},
      {"--import", "FILE", "Bring in the history in a github-action-benchmark data.js",
       &options->import},
      {"--suite", "GLOB", "Import only these of the file's suites", &options->suites},
      BaseFlag(options->project.base)};
  return {.name = "record",
          .summary = "Add the current files to the history",
          .description =
              "Adds the current files as one more run of this commit, whatever the verdict "
              "on them. Verdicts learn the noise between runs from this history.",
          .flags = AllOf({ProjectFlags(options->project, options->sources),
                          options->measuring.FreshnessFlags(options->input), own,
                          InputFlags(options->input)}),
          .examples = {{"noworse record --push", "Record and publish, as on a push to main"},
                       {"noworse record --source bench --import data.js",
                        "Bring a github-action-benchmark history along"}},
          .run = Bind(options, RunRecord)};
}

}  // namespace noworse
