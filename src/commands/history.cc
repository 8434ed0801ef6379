// `noworse history`: shows the steps in what was recorded.

#include "commands/commands.h"
#include "commands/flags.h"
#include "history/commits.h"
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
  std::string commit;
  int last = 100;
  InputOptions input;
  OutputOptions output;
};

absl::StatusOr<HistoryReport> TraceFolder(const HistoryOptions& options, const HistoryQuery& query,
                                          Progress& progress) {
  if (!options.commit.empty())
    return Error("--commit is for what was recorded; a folder has no commits");
  const std::string& folder = options.paths[0];
  ASSIGN_OR_RETURN(std::vector<RunPtr> runs, ReadRunsAt(folder, {}, options.input, &progress));
  runs.erase(runs.begin(), runs.end() - std::min<ptrdiff_t>(std::ssize(runs), options.last));
  const Source source = {.name = FileNameOf(JoinPath("", folder))};
  const RecordedSource recorded = {&source, AsHistory(runs, folder).records};
  return TraceHistory({&recorded, 1}, query);
}

absl::StatusOr<HistoryReport> TraceProject(const HistoryOptions& options, HistoryQuery query) {
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  ASSIGN_OR_RETURN(const auto sources, project->config().Select(options.sources));
  ASSIGN_OR_RETURN(const auto recorded, LoadRecorded(*project, sources, options.last));
  std::string commit;
  std::vector<std::string> warnings;
  if (!options.commit.empty()) {
    ASSIGN_OR_RETURN(const Clone* clone, project->repository().Open());
    ASSIGN_OR_RETURN(commit, clone->Resolve(options.commit));
    ASSIGN_OR_RETURN(query.at, FindRecordsOf(project->repository(), commit, recorded, warnings));
  }
  ASSIGN_OR_RETURN(HistoryReport history, TraceHistory(recorded, query));
  history.commit = commit;
  history.warnings.insert(history.warnings.end(), warnings.begin(), warnings.end());
  DescribePoints(project->repository(), history);
  return history;
}

absl::StatusOr<HistoryReport> TraceAsked(const HistoryOptions& options, bool every_series,
                                         const Console& console) {
  constexpr size_t kMostSeries = 40;
  HistoryQuery query = {.small_steps = options.output.all,
                        .most_series = every_series ? SIZE_MAX : kMostSeries};
  ASSIGN_OR_RETURN(query.metrics, ParsePatterns("--metric", options.metrics));
  ASSIGN_OR_RETURN(query.names, ParsePatterns("--match", options.matches));
  Progress progress = console.ShowProgress("reading the history");
  return options.paths.empty() ? TraceProject(options, query)
                               : TraceFolder(options, query, progress);
}

absl::StatusOr<int> History(const HistoryOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  RETURN_IF_ERROR(publisher.PublishResult(TraceAsked(options, publisher.wants_all(), console)));
  return 0;
}

}  // namespace

CommandSpec HistoryCommand() {
  const auto options = std::make_shared<HistoryOptions>();
  const Flags own = {MetricFlag(options->metrics),
                     MatchFlag(options->matches),
                     LastFlag(options->last),
                     {"--commit", "REF", "Only what this commit moved", &options->commit}};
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
                   {"noworse history --commit HEAD~3", "What did that commit move?"},
                   {"noworse history --report html=history.html", "A page of plots to publish"}},
      .run = Bind(options, History)};
}

}  // namespace noworse
