// `noworse measure`: writes the sources' files.

#include "base/text.h"
#include "commands/commands.h"
#include "commands/measure_flags.h"
#include "io/interrupt.h"
#include "project/scope.h"
#include "sources/make.h"

namespace noworse {
namespace {

struct MeasureOnceOptions {
  ProjectOptions project = {.event = EventUse::kForPaths};
  std::vector<std::string> sources;
  MeasureArguments measuring;
  InputOptions input;
};

// A source that fails does not stop the others.
absl::StatusOr<int> RunMeasure(const MeasureOnceOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const MeasureOptions measuring, options.measuring.Parse());
  ASSIGN_OR_RETURN(const auto project, Project::Open(options.project));
  const Config& config = project->config();
  ASSIGN_OR_RETURN(std::vector<const Source*> sources, config.Select(options.sources));
  const auto has_no_command = [](const Source* source) { return !source->HasCommand(); };
  if (std::ranges::all_of(sources, has_no_command))
    return Error("%s: no source has `measure`, `run` or `setup`, so there is nothing to measure",
                 config.path);
  const SourceScope scope = ScopeOfRecording(*project, sources);
  for (const std::string& warning : scope.warnings) console.Warn(warning);
  if (!scope.skipped.empty()) {
    console.Say(NoteOnSkipped(scope));
    sources = config.WithJoined(scope.needed);
  }
  std::erase_if(sources, has_no_command);

  const InterruptGuard guard;
  const std::unique_ptr<Workspace> workspace = [&] {
    Progress progress = console.ShowProgress("waiting");
    return Workspace::Working(config, progress);
  }();
  int status = 0;
  for (const Source* source : sources) {
    std::vector<std::string> warnings;
    const absl::StatusOr<std::vector<RunPtr>> runs = [&] {
      Progress progress = console.ShowProgress(Cat("measuring ", source->name));
      return MakeSource(*source, *workspace, {config, options.input, measuring, progress},
                        warnings);
    }();
    if (absl::IsCancelled(runs.status())) return runs.status();
    for (const std::string& warning : warnings) console.Warn(warning);
    if (runs.ok()) {
      const Run& run = *runs->back();
      console.Say(Cat(source->name, ": ", Counted(run.CountSeries(), "series", "series"), " in ",
                      run.path));
      for (const Flaw& flaw : run.flaws)
        console.Warn(Cat(source->name, ": ", run.rows.name(flaw.row),
                         flaw.column == Flaw::kWholeRow ? " " : ": ", flaw.cause));
    } else {
      console.Warn(Message(runs.status()));
      status = 2;
    }
  }
  return status;
}

}  // namespace

CommandSpec MeasureCommand() {
  const auto options = std::make_shared<MeasureOnceOptions>();
  const Flags own = {BaseFlag(options->project.base), JobsFlag(options->input.jobs)};
  return {.name = "measure",
          .summary = "Run the sources' commands once, so that their files exist",
          .description =
              "Runs each source's setup, then its run or measure. The benchmarks of a harness are "
              "timed, and their allocations counted. After it, check, accept and record "
              "have files to read.",
          .flags = AllOf({ProjectFlags(options->project, options->sources), own,
                          options->measuring.WhatFlags()}),
          .examples = {{"noworse measure --instrument instructions",
                        "Take exact counts, for a gate with no noise"}},
          .run = Bind(options, RunMeasure)};
}

}  // namespace noworse
