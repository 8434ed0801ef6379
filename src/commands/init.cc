// `noworse init`: writes a first rules file, and perhaps a workflow.

#include <algorithm>
#include <filesystem>
#include <span>

#include "base/text.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "config/load.h"
#include "git/git.h"
#include "git/surroundings.h"
#include "init/duplicates.h"
#include "init/extend.h"
#include "init/naming.h"
#include "init/recipes.h"
#include "init/starter_files.h"
#include "init/workflow.h"
#include "io/files.h"

namespace noworse {
namespace {

struct InitOptions {
  std::string config{kDefaultRulesFile};
  bool github = false;
  bool add = false;
  bool recipes = false;
  int jobs = 1;
};

// A link that leads nowhere counts too.
bool IsTaken(const std::string& path) {
  std::error_code error;
  return std::filesystem::exists(std::filesystem::symlink_status(path, error));
}

// A folder such as ci/ holds the rules file, but not the project.
RecipePlan RecipesFor(const std::string& rules_folder) {
  RecipePlan plan = PlanRecipes(rules_folder, rules_folder);
  return plan.sources.empty() && !rules_folder.empty() ? PlanRecipes("", rules_folder) : plan;
}

absl::Status WriteWorkflow(const std::string& config_path, const RecipePlan& plan,
                           const Console& console) {
  ASSIGN_OR_RETURN(const Config config, LoadConfig(config_path, ReadFile));
  const std::string root = FindRepositoryRoot(config.folder).value_or(config.folder);
  const std::string path = JoinPath(root, ".github/workflows/noworse.yml");
  if (IsTaken(path)) {
    console.Say(Cat("Kept ", path, ", which exists."));
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(WriteFileAtomically(path, WorkflowFor(config, plan.sources, root)));
  const bool is_whole = std::ranges::all_of(config.sources, &Source::HasCommand);
  console.Say(Cat("Wrote ", path, is_whole ? "." : "; add the steps that write the measurements."));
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

void SayWhatElse(const RecipePlan& plan, const Console& console) {
  if (!plan.suggestions.empty())
    console.Say("These could be gated too, by `noworse init --add --recipes`:");
  for (const auto& [title, takes, command] : plan.suggestions) {
    console.Say(Cat("  ", title, ", given ", takes));
    console.Say(Cat("    ", command));
  }
}

absl::Status ExplainNothingFound(const Survey& survey, const RecipePlan& plan,
                                 const Console& console) {
  console.Say(survey.languages.empty()
                  ? "A command such as this one writes a file to gate:"
                  : Cat("For ", Join(survey.languages, ", "), ", these write files to gate:"));
  for (const std::string_view command : SuggestCommands(survey.languages)) {
    console.Say(Cat("  ", command));
  }
  SayWhatElse(plan, console);
  return Error("found no measurements, so nothing was written; make some, and run init again");
}

void PrefixPaths(const std::string& prefix, std::vector<PlannedSource>& sources) {
  for (PlannedSource& source : sources) {
    for (std::string& file : source.files)
      file = file.starts_with('!') ? Cat("!", JoinPath(prefix, file.substr(1)))
                                   : JoinPath(prefix, file);
    if (!source.service.empty()) source.service = JoinPath(prefix, source.service);
    for (PlannedGroup& group : source.groups) group.path = JoinPath(prefix, group.path);
  }
}

// Returns whether the file lacked them.
absl::StatusOr<bool> AddLines(const std::string& path, const std::string& lines) {
  ASSIGN_OR_RETURN(const std::string old, PathExists(path) ? ReadFile(path) : std::string());
  if (Contains(old, lines)) return false;
  RETURN_IF_ERROR(
      WriteFileAtomically(path, Cat(old, old.empty() || old.ends_with('\n') ? "" : "\n", lines)));
  return true;
}

// The .noworse/ beside the rules file ignores itself, but a recipe may write to others.
absl::Status TellGit(const std::string& config_path, std::span<const PlannedSource> sources,
                     const Console& console) {
  ASSIGN_OR_RETURN(const Config config, LoadConfig(config_path, ReadFile));
  const std::string attributes = JoinPath(config.folder, ".gitattributes");
  ASSIGN_OR_RETURN(const bool is_marked, AddLines(attributes, AttributesFor(sources, config)));
  if (is_marked)
    console.Say(Cat("Told git how to show and merge the baselines, in ", attributes, "."));
  const auto writes_elsewhere = [](const PlannedSource& source) {
    return source.recipe && source.recipe->writes_elsewhere;
  };
  if (std::ranges::none_of(sources, writes_elsewhere)) return absl::OkStatus();
  const std::string ignore =
      JoinPath(FindRepositoryRoot(config.folder).value_or(config.folder), ".gitignore");
  ASSIGN_OR_RETURN(const bool is_ignored, AddLines(ignore, Cat(kMeasuredFolder, "/\n")));
  if (is_ignored) console.Say(Cat("Told git to ignore the reports, in ", ignore, "."));
  return absl::OkStatus();
}

void SayWhatItIs(const PlannedSource& source, const Console& console) {
  if (source.recipe) {
    console.Say(Cat("  ", source.name, ": ", source.summary));
    return console.Say(Cat("    ", source.recipe->run, source.recipe->measure));
  }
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

// The sources for the files that are there.
struct FoundFiles {
  Survey survey;
  std::vector<Duplicate> duplicates;
  std::vector<PlannedSource> sources;
  bool has_untracked = false;  // So someone has just run a tool, to have its file gated.
};

FoundFiles FindFilesToGate(const std::string& folder, const Config& existing) {
  FoundFiles found = {SurveyProject(folder)};
  std::string root = folder;
  if (PlanSources(folder, found.survey).empty() && !folder.empty())
    found.survey = SurveyProject(root = "");
  found.duplicates = RemoveDuplicates(found.survey.files);
  RemoveKnown(existing, root, found.survey);
  found.sources = PlanSources(root, found.survey);
  NameSources(found.sources, existing.sources);
  if (root != folder) PrefixPaths(RelativePath(".", folder), found.sources);
  const absl::StatusOr<Git> git = Git::Open(root);
  const std::vector<std::string> tracked =
      git.ok() ? git->TrackedFiles().value_or(std::vector<std::string>())
               : std::vector<std::string>();
  found.has_untracked = std::ranges::any_of(found.survey.files, [&](const SurveyedFile& file) {
    const std::string path = JoinPath(root, file.path);
    return !git.ok() ||
           !std::ranges::binary_search(tracked, git->PathInRepository(path).value_or(path));
  });
  return found;
}

void SayWhatIsNext(const InitOptions& options, std::span<const PlannedSource> sources, bool adds,
                   const Console& console) {
  std::string flags = options.config == kDefaultRulesFile ? "" : Cat(" --config ", options.config);
  if (std::ranges::any_of(sources, [](const auto& each) { return each.recipe || each.is_program; }))
    flags += " --measure";
  std::string only;
  for (const PlannedSource& source : adds ? sources : sources.first(0))
    only += Cat(" --source ", source.name);
  console.Say("");
  console.Say("Next:");
  console.Say(Cat("  noworse accept", flags, only,
                  "  # make today's values the baseline; then commit what is new"));
  console.Say(Cat("  noworse check", flags, "   # fails when something has got worse"));
}

// Recipes keep their files fresh, so they come before files that were committed or built.
std::vector<PlannedSource> ChooseSources(const InitOptions& options, const Config& existing,
                                         FoundFiles& found, RecipePlan plan,
                                         const Console& console) {
  std::erase_if(plan.sources, [&](const PlannedSource& source) {
    return existing.FindSource(source.name) != nullptr;
  });
  const bool wants_files = !found.sources.empty() && found.has_untracked;
  if (options.recipes || (!plan.sources.empty() && !wants_files && existing.sources.empty())) {
    for (const PlannedSource& source : found.sources)
      console.Say(Cat("Left out ", source.files.front(), "; `noworse init --add` would add it."));
    return std::move(plan.sources);
  }
  SayWhatWasLeftOut(found.survey, console);
  for (const Duplicate& duplicate : found.duplicates) {
    console.Say(Cat("Left out ", duplicate.path, ", which holds the same measurement as ",
                    duplicate.original));
  }
  if (!plan.sources.empty()) {
    std::vector<std::string> titles;
    for (const PlannedSource& source : plan.sources) AddOnce(titles, source.summary);
    console.Say(
        Cat("`noworse init --add --recipes` would add the commands for ", Join(titles, ", "), "."));
  }
  return std::move(found.sources);
}

// `existing` has no sources if there is no rules file yet.
absl::Status WriteRulesFile(const InitOptions& options, const Config& existing,
                            const Console& console) {
  constexpr size_t kMostSources = 100;
  const std::string& path = options.config;
  FoundFiles found = FindFilesToGate(FolderOf(path), existing);
  const RecipePlan plan = RecipesFor(FolderOf(path));
  std::vector<PlannedSource> sources = ChooseSources(options, existing, found, plan, console);
  const bool adds = !existing.sources.empty();
  if (sources.empty() && !adds) return ExplainNothingFound(found.survey, plan, console);
  if (sources.empty()) {
    console.Say(Cat("Found nothing that ", path, " lacks."));
    return options.github ? WriteWorkflow(path, plan, console) : absl::OkStatus();
  }
  if (sources.size() > kMostSources) {
    console.Warn(Cat("left out ", Counted(sources.size() - kMostSources, "further source")));
    sources.resize(kMostSources);
  }
  for (PlannedSource& source : sources) source.lacks_git = !found.survey.in_git;
  const bool has_recipes = sources[0].recipe.has_value();
  const RulesText added = RulesTextFor(sources, existing);
  ASSIGN_OR_RETURN(
      const std::string text,
      adds ? ExtendRulesFile(existing, added) : RulesFileFor(added, options.github && has_recipes));
  RETURN_IF_ERROR(WriteFileAtomically(path, text));
  console.Say(
      Cat(adds ? "Extended " : "Wrote ", path, " with ", Counted(sources.size(), "source"), ":"));
  for (const PlannedSource& source : sources) SayWhatItIs(source, console);
  if (has_recipes) SayWhatElse(plan, console);
  RETURN_IF_ERROR(TellGit(path, sources, console));
  if (options.github) RETURN_IF_ERROR(WriteWorkflow(path, plan, console));
  SayWhatIsNext(options, sources, adds, console);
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
    RETURN_IF_ERROR(WriteRulesFile(options, existing, console));
  } else {
    RETURN_IF_ERROR(WriteWorkflow(options.config, RecipesFor(FolderOf(options.config)), console));
  }
  return 0;
}

}  // namespace

CommandSpec InitCommand() {
  const auto options = std::make_shared<InitOptions>();
  return {.name = "init",
          .summary = "Write a noworse.yaml for the project's tools or metric files",
          .description =
              "Reads the project's manifests, and writes a rules file with the commands that "
              "measure it. If you have just written files that noworse can read, it gates those "
              "instead. It runs nothing, and overwrites nothing.",
          .flags = {{"--github", "", "Also write a GitHub Actions workflow", &options->github},
                    {"--add", "", "Add to an existing rules file the sources that it lacks",
                     &options->add},
                    {"--recipes", "",
                     "Write the commands of the project's tools, whatever files there are",
                     &options->recipes},
                    ConfigFlag(options->config),
                    JobsFlag(options->jobs)},
          .examples = {{"noworse init", "Write noworse.yaml"},
                       {"noworse init --github", "And a workflow that gates pull requests"}},
          .run = Bind(options, Init)};
}

}  // namespace noworse
