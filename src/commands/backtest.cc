// `noworse backtest`: replays the rules over the history.

#include "history/backtest.h"
#include "base/text.h"
#include "commands/commands.h"
#include "commands/flags.h"

namespace noworse {
namespace {

struct BacktestOptions {
  ProjectOptions project;
  std::vector<std::string> sources;
  int last = 100;
  int jobs = DefaultJobs();
  OutputOptions output;
};

absl::StatusOr<BacktestReport> ReplayAll(const BacktestOptions& options, const Console& console) {
  Progress progress = console.ShowProgress("reading the history");
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  const Config& config = project->config();
  ASSIGN_OR_RETURN(const auto sources, config.Select(options.sources));
  ASSIGN_OR_RETURN(auto recorded, LoadRecorded(*project, config.WithJoined(sources), options.last));
  BacktestReport all;
  for (RecordedSource& each : std::span(recorded).first(sources.size())) {
    RETURN_IF_ERROR(LoadAccepted(*project, each));
    if (each.records.size() < 2 && each.accepted.empty())
      all.warnings.push_back(Cat(each.source->name, ": fewer than two records"));
    std::ranges::copy(each.warnings, std::back_inserter(all.warnings));
    progress.Set(Cat("replaying ", each.source->name));
    ASSIGN_OR_RETURN(BacktestReport part, Backtest(config.rules, each, recorded, options.jobs));
    std::ranges::move(part.rules, std::back_inserter(all.rules));
    std::ranges::move(part.warnings, std::back_inserter(all.warnings));
  }
  if (!all.rules.empty()) return all;
  return Error("there is nothing to replay (%s); add to the history with `noworse record`",
               Join(all.warnings, "; "));
}

absl::StatusOr<int> RunBacktest(const BacktestOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  RETURN_IF_ERROR(publisher.PublishResult(ReplayAll(options, console)));
  return 0;
}

}  // namespace

CommandSpec BacktestCommand() {
  const auto options = std::make_shared<BacktestOptions>();
  const Flags own = {LastFlag(options->last), JobsFlag(options->jobs)};
  return {
      .name = "backtest",
      .summary = "Replay the rules over the history, and propose limits",
      .description =
          "Judges each record against the baseline that it had, counts the failures that did not "
          "persist, and proposes for each rule the tightest limit that would have raised "
          "none.",
      .flags = AllOf(
          {ProjectFlags(options->project, options->sources), own, OutputFlags(options->output)}),
      .examples = {{"noworse backtest --last 50", "Would these rules have cried wolf?"}},
      .run = Bind(options, RunBacktest)};
}

}  // namespace noworse
