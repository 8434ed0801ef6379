// `noworse init`: writes a first rules file, and perhaps a workflow.

#include <algorithm>
#include <filesystem>
#include <span>

#include "base/text.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "config/load.h"
#include "git/surroundings.h"
#include "init/duplicates.h"
#include "init/extend.h"
#include "init/naming.h"
#include "init/starter_files.h"
#include "io/files.h"

namespace noworse {
namespace {

struct InitOptions {
  std::string config{kDefaultRulesFile};
  bool github = false;
  bool add = false;
  int jobs = 1;
};

// A link that leads nowhere counts too.
bool IsTaken(const std::string& path) {
  std::error_code error;
  return std::filesystem::exists(std::filesystem::symlink_status(path, error));
}

absl::Status WriteWorkflow(const std::string& config_path, const Console& console) {
  ASSIGN_OR_RETURN(const Config config, LoadConfig(config_path, ReadFile));
  const std::string root = FindRepositoryRoot(config.folder).value_or(config.folder);
  const std::string path = JoinPath(root, ".github/workflows/noworse.yml");
  if (IsTaken(path)) {
    console.Say(Cat("Kept ", path, ", which exists."));
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(WriteFileAtomically(path, WorkflowFor(config, root)));
  console.Say(Cat("Wrote ", path, "; add the steps that write the measurements."));
  return absl::OkStatus();
}

void SayWhatWasLeftOut(const Survey& survey, const Console& console) {
  constexpr size_t kMostErrors = 20;
  constexpr size_t kMostShown = 3;
  for (size_t i = 0; i < std::min(survey.errors.size(), kMostErrors); ++i) {
    console.Warn(Cat("left out ", survey.errors[i]));
  }
  if (survey.errors.size() > kMostErrors) {
    console.Warn(
        Cat("left out ", Counted(survey.errors.size() - kMostErrors, "more unreadable file")));
  }
  if (survey.cut_short) console.Warn("there are too many files, so the deepest were not looked at");
  if (survey.tables.empty()) return;
  const auto shown = std::span(survey.tables).first(std::min(survey.tables.size(), kMostShown));
  console.Say(Cat("Left out ", Counted(survey.tables.size(), "table"),
                  " with no sign of measurements: ", Join(shown, ", "),
                  shown.size() < survey.tables.size() ? ", …" : ""));
}

absl::Status ExplainNothingFound(const Survey& survey, const Console& console) {
  console.Say(survey.languages.empty()
                  ? "A command such as this one writes a file to gate:"
                  : Cat("For ", Join(survey.languages, ", "), ", these write files to gate:"));
  for (const std::string_view command : SuggestCommands(survey.languages)) {
    console.Say(Cat("  ", command));
  }
  return Error("found no measurements, so nothing was written; make some, and run init again");
}

void PrefixPaths(const std::string& prefix, std::vector<PlannedSource>& sources) {
  for (PlannedSource& source : sources) {
    for (std::string& file : source.files) file = JoinPath(prefix, file);
    if (!source.service.empty()) source.service = JoinPath(prefix, source.service);
    for (PlannedGroup& group : source.groups) group.path = JoinPath(prefix, group.path);
  }
}

absl::Status MarkGenerated(const std::string& config_path, std::span<const PlannedSource> sources,
                           const Console& console) {
  ASSIGN_OR_RETURN(const Config config, LoadConfig(config_path, ReadFile));
  const std::string lines = AttributesFor(sources, config);
  if (lines.empty()) return absl::OkStatus();
  const std::string path = JoinPath(config.folder, ".gitattributes");
  ASSIGN_OR_RETURN(const std::string old, PathExists(path) ? ReadFile(path) : std::string());
  if (Contains(old, lines)) return absl::OkStatus();
  console.Say(Cat("Told git how to show and merge the baselines, in ", path, "."));
  return WriteFileAtomically(path, Cat(old, old.empty() || old.ends_with('\n') ? "" : "\n", lines));
}

void SayWhatItIs(const PlannedSource& source, const Console& console) {
  console.Say(Cat("  ", source.name, ": ", source.files.front(),
                  source.files.size() > 1 ? ", …" : "", " (", source.summary, ")"));
  if (source.is_harness_profile)
    console.Say("    It is a benchmark harness's profile, so its rules only warn.");
  for (const auto& [metric, better] : source.assumed)
    console.Say(Cat("    It is assumed that ", NameOf(better), " is better for ", metric, "."));
  if (source.excluded.empty()) return;
  console.Warn(Cat(source.name, ": the rules exclude ", Counted(source.excluded.size(), "name"),
                   " with no measurement, such as ", Quoted(*source.excluded.begin())));
}

// `existing` has no sources if there is no rules file yet.
absl::Status WriteRulesFile(const std::string& path, const Config& existing,
                            const Console& console) {
  constexpr size_t kMostSources = 100;
  const std::string folder = FolderOf(path);
  Survey survey = SurveyProject(folder);
  std::string root = folder;
  // A folder such as ci/ holds the rules file, but not the project.
  if (PlanSources(folder, survey).empty() && !folder.empty()) survey = SurveyProject(root = "");
  const std::vector<Duplicate> duplicates = RemoveDuplicates(survey.files);
  RemoveKnown(existing, root, survey);
  std::vector<PlannedSource> sources = PlanSources(root, survey);
  NameSources(sources, existing.sources);
  if (root != folder) PrefixPaths(RelativePath(".", folder), sources);
  SayWhatWasLeftOut(survey, console);
  for (const Duplicate& duplicate : duplicates) {
    console.Say(Cat("Left out ", duplicate.path, ", which holds the same measurement as ",
                    duplicate.original));
  }
  const bool adds = !existing.sources.empty();
  if (sources.empty() && !adds) return ExplainNothingFound(survey, console);
  if (sources.empty()) {
    console.Say(Cat("Found nothing that ", path, " lacks."));
    return absl::OkStatus();
  }
  if (sources.size() > kMostSources) {
    console.Warn(Cat("left out ", Counted(sources.size() - kMostSources, "further source")));
    sources.resize(kMostSources);
  }
  const RulesText added = RulesTextFor(sources, existing);
  ASSIGN_OR_RETURN(const std::string text,
                   adds ? ExtendRulesFile(existing, added) : RulesFileFor(added));
  RETURN_IF_ERROR(WriteFileAtomically(path, text));
  console.Say(
      Cat(adds ? "Extended " : "Wrote ", path, " with ", Counted(sources.size(), "source"), ":"));
  const std::string flags = path == kDefaultRulesFile ? "" : Cat(" --config ", path);
  std::string only;
  for (const PlannedSource& source : sources) {
    SayWhatItIs(source, console);
    if (adds) only += Cat(" --source ", source.name);
  }
  RETURN_IF_ERROR(MarkGenerated(path, sources, console));
  console.Say("");
  console.Say("Next:");
  if (std::ranges::any_of(sources, &PlannedSource::is_program))
    console.Say(
        Cat("  noworse measure", flags, " # runs the benchmarks; do so before each of these"));
  console.Say(
      Cat("  noworse accept", flags, only, "  # make today's values the baseline, and commit it"));
  console.Say(Cat("  noworse check", flags, "   # fails when something has got worse"));
  return absl::OkStatus();
}

absl::StatusOr<int> Init(const InitOptions& options, const Console& console) {
  const bool has_rules = IsTaken(options.config);
  if (has_rules && !options.github && !options.add) {
    return Error(
        "%s: the file exists, and init overwrites nothing; `noworse init --add` adds the sources "
        "that it lacks",
        options.config);
  }
  if (!has_rules || options.add) {
    ASSIGN_OR_RETURN(const Config existing,
                     has_rules ? LoadConfig(options.config, ReadFile) : Config());
    RETURN_IF_ERROR(WriteRulesFile(options.config, existing, console));
  }
  if (options.github) RETURN_IF_ERROR(WriteWorkflow(options.config, console));
  return 0;
}

}  // namespace

CommandSpec InitCommand() {
  const auto options = std::make_shared<InitOptions>();
  return {.name = "init",
          .summary = "Find the project's metric files and write a noworse.yaml",
          .description =
              "Looks through the repository, build folders included, for files that "
              "noworse can read, and writes a rules file with a source and fitting packs "
              "for each. It overwrites nothing.",
          .flags = {{"--github", "", "Also write a GitHub Actions workflow", &options->github},
                    {"--add", "", "Add to an existing rules file the sources that it lacks",
                     &options->add},
                    ConfigFlag(options->config),
                    JobsFlag(options->jobs)},
          .examples = {{"noworse init", "Write noworse.yaml"},
                       {"noworse init --github", "And a workflow that gates pull requests"}},
          .run = Bind(options, Init)};
}

}  // namespace noworse
