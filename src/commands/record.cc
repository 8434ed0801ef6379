// `noworse record`: adds the current files, or an imported history, to the records.

#include "update/record.h"
#include "commands/commands.h"
#include "commands/flags.h"

namespace noworse {
namespace {

struct RecordOptions {
  ProjectOptions project;
  std::vector<std::string> sources;
  InputOptions input;
  bool push = false;
  std::string import;
};

absl::StatusOr<Recorded> RecordAll(const RecordOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  ASSIGN_OR_RETURN(const auto sources, project->config().Select(options.sources));
  Progress progress = console.ShowProgress("reading");
  if (options.import.empty())
    return RecordCurrent(*project, sources, options.input, options.push, progress);
  if (sources.size() != 1) return Error("--import fills one source; name it with --source");
  return ImportHistory(*project, *sources[0], options.import, options.push, options.input.jobs);
}

absl::StatusOr<int> RunRecord(const RecordOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Recorded recorded, RecordAll(options, console));
  for (const std::string& warning : recorded.warnings) console.Warn(warning);
  for (const std::string& line : recorded.lines) console.Say(line);
  return 0;
}

}  // namespace

CommandSpec RecordCommand() {
  const auto options = std::make_shared<RecordOptions>();
  const Flags own = {
      PushFlag(options->push),
      {"--import", "FILE", "Bring in the history in a github-action-benchmark data.js",
       &options->import}};
  return {.name = "record",
          .summary = "Add the current files to the history",
          .description =
              "Adds the current files as one more run of this commit, whatever the verdict "
              "on them. Verdicts learn the noise between runs from this history.",
          .flags = AllOf(
              {ProjectFlags(options->project, options->sources), own, InputFlags(options->input)}),
          .examples = {{"noworse record --push", "Record and publish, as on a push to main"},
                       {"noworse record --source bench --import data.js",
                        "Bring a github-action-benchmark history along"}},
          .run = Bind(options, RunRecord)};
}

}  // namespace noworse
