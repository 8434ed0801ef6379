// `noworse accept`: makes the current files the baseline.

#include "update/accept.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "commands/measure_flags.h"

namespace noworse {
namespace {

struct AcceptOptions {
  ProjectOptions project;
  std::vector<std::string> sources;
  std::vector<std::string> matches;
  AcceptRequest request;
  MeasureArguments measuring;
};

absl::StatusOr<std::vector<std::string>> AcceptAll(const AcceptOptions& options,
                                                   const Console& console) {
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  ASSIGN_OR_RETURN(const auto sources, project->config().Select(options.sources));
  AcceptRequest request = options.request;
  ASSIGN_OR_RETURN(request.scope.match, ParsePatterns("--match", options.matches));
  request.scope.partial = request.input.partial;
  Progress progress = console.ShowProgress("reading");
  ASSIGN_OR_RETURN(const Supply supply,
                   options.measuring.SupplyOf(*project, sources, request.input, progress));
  ASSIGN_OR_RETURN(std::vector<std::string> lines,
                   Accept(*project, sources, supply, request, progress));
  lines.insert(lines.end(), supply.warnings().begin(), supply.warnings().end());
  return lines;
}

absl::StatusOr<int> RunAccept(const AcceptOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const std::vector<std::string> lines, AcceptAll(options, console));
  for (const std::string& line : lines) console.Say(line);
  return 0;
}

}  // namespace

CommandSpec AcceptCommand() {
  const auto options = std::make_shared<AcceptOptions>();
  AcceptRequest& request = options->request;
  const Flags own = {
      MatchFlag(options->matches),
      PartialFlag(request.input.partial),
      {"--improved", "", "Take only gains that stand clear of noise", &request.scope.improved},
      {"--force", "", "Even if much of the baseline is gone, or its events or units differ",
       &request.force},
      PushFlag(request.push)};
  return {.name = "accept",
          .summary = "Make the current files the baseline",
          .description =
              "Stores the sources' current files as their baselines; on a branch, as a "
              "record that ends the history before it. Nothing is changed unless every "
              "source can be read.",
          .flags = AllOf({ProjectFlags(options->project, options->sources),
                          options->measuring.FreshnessFlags(request.input), own,
                          InputFlags(request.input)}),
          .examples = {{"noworse accept", "Take everything as it is now"},
                       {"noworse accept --source code --match parse_header", "Take one function"},
                       {"noworse accept --improved", "Keep the gains, and nothing else"}},
          .run = Bind(options, RunAccept)};
}

}  // namespace noworse
