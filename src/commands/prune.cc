// `noworse prune`: removes old records.

#include "base/text.h"
#include "commands/commands.h"
#include "commands/flags.h"

namespace noworse {
namespace {

struct PruneOptions {
  ProjectOptions project;
  std::vector<std::string> sources;
  int keep = 100;
  bool push = false;
  int jobs = DefaultJobs();
};

absl::StatusOr<int> Prune(const PruneOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  ASSIGN_OR_RETURN(const auto sources, project->config().Select(options.sources));
  for (const Source* source : sources) {
    ASSIGN_OR_RETURN(const auto store, project->StoreOf(*source));
    // If the newest record is damaged, the old ones may be all that is left.
    ASSIGN_OR_RETURN(const Baseline newest, store->LoadHistory(1));
    if (options.sources.empty() &&
        (newest.empty() || newest.records.back().runs[0]->profiles.empty())) {
      console.Say(Cat("Kept all records of ", source->name,
                      ", which has no profiles; --source prunes it all the same"));
      continue;
    }
    ASSIGN_OR_RETURN(const size_t count, store->Prune(options.keep));
    ASSIGN_OR_RETURN(const std::string published,
                     store->Publish(options.push, options.jobs, "from"));
    console.Say(Cat("Removed ", Counted(count, "old record"), " of ", source->name, published));
  }
  return 0;
}

}  // namespace

CommandSpec PruneCommand() {
  const auto options = std::make_shared<PruneOptions>();
  const Flags own = {
      {"--keep", "N", "How many of the newest records to keep (default: 100)", &options->keep},
      PushFlag(options->push),
      JobsFlag(options->jobs)};
  return {
      .name = "prune",
      .summary = "Remove old records from the history",
      .description = "Keeps the newest records of each source, and always those of tagged commits.",
      .flags = AllOf({ProjectFlags(options->project, options->sources), own}),
      .examples = {{"noworse prune --source cpu --keep 50 --push", "Drop old profiles"}},
      .run = Bind(options, Prune)};
}

}  // namespace noworse
