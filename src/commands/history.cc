// `noworse history`: shows the steps in what was recorded.

#include "commands/commands.h"
#include "commands/flags.h"
#include "history/steps.h"
#include "sources/folder_of_runs.h"

namespace noworse {
namespace {

struct HistoryOptions {
  std::vector<std::string> paths;
  ProjectOptions project;
  std::vector<std::string> sources;
  std::vector<std::string> metrics;
  std::vector<std::string> matches;
  int last = 100;
  InputOptions input;
  OutputOptions output;
};

absl::StatusOr<HistoryReport> TraceAsked(const HistoryOptions& options, const Console& console) {
  constexpr size_t kMostSeries = 40;
  HistoryQuery query = {.most_series = options.output.all ? SIZE_MAX : kMostSeries};
  ASSIGN_OR_RETURN(query.metrics, ParsePatterns("--metric", options.metrics));
  ASSIGN_OR_RETURN(query.names, ParsePatterns("--match", options.matches));
  Progress progress = console.ShowProgress("reading the history");
  if (!options.paths.empty()) {
    const std::string& folder = options.paths[0];
    ASSIGN_OR_RETURN(const auto runs, ReadRunsAt(folder, {}, options.input, &progress));
    const Source source = {.name = FileNameOf(JoinPath("", folder))};
    const RecordedSource recorded = {&source, AsHistory(runs, folder).records};
    return TraceHistory({&recorded, 1}, query);
  }
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  ASSIGN_OR_RETURN(const auto sources, project->config().Select(options.sources));
  ASSIGN_OR_RETURN(const auto recorded, LoadRecorded(*project, sources, options.last));
  return TraceHistory(recorded, query);
}

absl::StatusOr<int> History(const HistoryOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  ASSIGN_OR_RETURN(const HistoryReport report, TraceAsked(options, console));
  RETURN_IF_ERROR(publisher.PublishResult(report));
  return 0;
}

}  // namespace

CommandSpec HistoryCommand() {
  const auto options = std::make_shared<HistoryOptions>();
  const Flags own = {MetricFlag(options->metrics), MatchFlag(options->matches),
                     LastFlag(options->last)};
  return {
      .name = "history",
      .operands = {"[FOLDER]", 0, 1, &options->paths},
      .summary = "Show the steps in the recorded history, with their commits",
      .description =
          "Finds where each series moved to a new level, in what was recorded or in a "
          "folder of runs.",
      .flags = AllOf({ProjectFlags(options->project, options->sources), own,
                      OutputFlags(options->output), InputFlags(options->input)}),
      .examples = {{"noworse history --match 'BM_Parse*'", "When did parsing get slower?"},
                   {"noworse history --report html=history.html", "A page of plots to publish"}},
      .run = Bind(options, History)};
}

}  // namespace noworse
