// `noworse affected`: names the sources that a build must measure.

#include "base/status.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "project/scope.h"

namespace noworse {
namespace {

struct AffectedOptions {
  ProjectOptions project = {.event = EventUse::kAlways};
  std::vector<std::string> sources;
};

absl::StatusOr<int> ListAffected(const AffectedOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  ASSIGN_OR_RETURN(const auto sources, project->config().Select(options.sources));
  const SourceScope scope = ScopeOfRecording(*project, sources);
  for (const std::string& warning : scope.warnings) console.Warn(warning);
  for (const Source* source : project->config().WithJoined(scope.needed)) console.Say(source->name);
  return 0;
}

}  // namespace

CommandSpec AffectedCommand() {
  const auto options = std::make_shared<AffectedOptions>();
  const Flags own = {BaseFlag(options->project.base), TrustFlag(options->project.trust)};
  return {
      .name = "affected",
      .summary = "Name the sources that a change can affect",
      .description =
          "Prints, one a line, the sources whose files check and record will need: those "
          "whose paths the change touches, those with no paths, and those whose records are "
          "behind. Without a base, that is all of them.",
      .flags = AllOf({ProjectFlags(options->project, options->sources), own}),
      .examples = {{"noworse affected --base origin/main", "What must be built for this branch?"}},
      .run = Bind(options, ListAffected)};
}

}  // namespace noworse
