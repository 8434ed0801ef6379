// `noworse diff`: compares files or folders, with no project.

#include <algorithm>
#include <set>

#include "base/text.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "config/amount.h"
#include "config/load.h"
#include "judge/check/metric_choice.h"
#include "judge/compare/faults.h"
#include "sources/folder_of_runs.h"

namespace noworse {
namespace {

struct DiffOptions {
  std::vector<std::string> paths;
  std::vector<std::string> max_regression;
  std::vector<std::string> metrics;
  std::vector<std::string> matches;
  std::string rules;
  std::string group_by;
  std::string testbed;
  InputOptions input;
  OutputOptions output;
};

// The rules of --rules, then that of --max-regression, all for the one source.
absl::StatusOr<Config> RulesOf(const DiffOptions& options, const std::string& source) {
  Config config;
  if (!options.rules.empty()) {
    ASSIGN_OR_RETURN(config, LoadConfig(options.rules, ReadFile, ConfigUse::kRulesOnly));
  }
  ASSIGN_OR_RETURN(Rule rule,
                   RuleOfFlags(options.max_regression, options.metrics, options.matches));
  if (!rule.limits.max_regression.empty()) {
    config.rules.push_back(std::move(rule));
  } else if (!options.rules.empty() && (!rule.metric.empty() || !rule.match.empty())) {
    return Error("--metric and --match narrow --max-regression; with --rules, say it in the rules");
  }
  for (Rule& each : config.rules) each.source = source;
  return config;
}

absl::StatusOr<Report> ListChanges(const ComparisonPtr& comparison, const DiffOptions& options,
                                   const ExplainOptions& explaining) {
  ASSIGN_OR_RETURN(const Patterns metrics, ParsePatterns("--metric", options.metrics));
  ASSIGN_OR_RETURN(const Patterns names, ParsePatterns("--match", options.matches));
  Found<std::vector<Selection>> series = {.why_none = WhyUnmeasured(metrics, *comparison)};
  absl::Status status = CheckProfiles(*comparison);
  status.Update(CheckSameProgram(*comparison));
  if (status.ok() && !series.is_none()) series = SelectSeries(comparison, metrics, names);
  Report report = ExplainChanges(*comparison, series.value, explaining);
  if (series.is_none() || !status.ok()) {
    report.errors.push_back(series.is_none() ? Cat("it selects nothing: ", series.why_none)
                                             : Message(status));
    return report;
  }
  const bool is_profile = !comparison->sides().current[0]->profiles.empty();
  report.next_steps.push_back(Cat("To gate on this, add --max-regression ",
                                  is_profile ? "2pt" : "10%", " or --rules FILE."));
  return report;
}

// Each by its file's name if those differ, else by its path, and by its place if that repeats too.
std::vector<std::string> NamesOfInputs(const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const std::string& path : paths) names.push_back(FileNameOf(JoinPath("", path)));
  if (std::set(names.begin(), names.end()).size() < names.size()) names = paths;
  for (size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(paths, paths[i]) > 1)
      names[i] = absl::StrFormat("%s (%d)", paths[i], i + 1);
  }
  return names;
}

absl::StatusOr<Report> CompareTwo(const DiffOptions& options, const ExplainOptions& explaining,
                                  Sides sides) {
  ASSIGN_OR_RETURN(const Config config, RulesOf(options, sides.source));
  for (const Source& source : config.sources)
    sides.rename.insert(sides.rename.end(), source.rename.begin(), source.rename.end());
  ASSIGN_OR_RETURN(const ComparisonPtr comparison,
                   Comparison::Make(std::move(sides), options.input.jobs));
  if (config.rules.empty()) return ListChanges(comparison, options, explaining);
  return Explain(Judgement(config.rules, {{comparison}}, {config.waivers, TodayInUtc()}, {}),
                 explaining);
}

absl::StatusOr<Report> CompareInputs(const DiffOptions& options, ExplainOptions explaining,
                                     const Console& console) {
  const std::vector<std::string>& paths = options.paths;
  if (std::ranges::count(paths, "-") > 1) return Error("only one side can be standard input");
  ASSIGN_OR_RETURN(const Config config, RulesOf(options, ""));
  Source reading = {.group_by_file = options.group_by == "file"};
  if (config.sources.size() == 1) reading.json = config.sources[0].json;

  Progress progress = console.ShowProgress("reading");
  std::vector<absl::StatusOr<std::vector<RunPtr>>> runs(paths.size());
  ParallelFor(runs.size(), options.input.jobs,
              [&](size_t i) { runs[i] = ReadRunsAt(paths[i], reading, options.input, &progress); });
  Report merged;
  for (const auto& side : runs) {
    if (!side.ok()) AddOnce(merged.errors, Message(side.status()));
  }
  if (!merged.errors.empty()) return merged;

  progress.Set("comparing");
  explaining.files = UnversionedSourceFiles();
  explaining.inputs = NamesOfInputs(paths);
  for (size_t i = 1; i < paths.size(); ++i) {
    explaining.testbed = paths.size() > 2 ? explaining.inputs[i] : options.testbed;
    ASSIGN_OR_RETURN(
        Report report,
        CompareTwo(options, explaining,
                   {.source = FileNameOf(JoinPath("", paths[paths.size() > 2 ? 0 : 1])),
                    .baseline = AsHistory(*runs[0], paths[0]),
                    .current = *runs[i],
                    .partial = options.input.partial}));
    if (i == 1)
      merged = std::move(report);
    else
      MergeInto(merged, std::move(report));
  }
  return merged;
}

absl::StatusOr<int> Diff(const DiffOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  return publisher.Publish(CompareInputs(options, publisher.explain_options(), console));
}

}  // namespace

CommandSpec DiffCommand() {
  const auto options = std::make_shared<DiffOptions>();
  const Flags own = {
      MaxRegressionFlag(options->max_regression),
      MetricFlag(options->metrics),
      MatchFlag(options->matches),
      {"--rules", "FILE", "Gate by the rules in this file, whatever their source", &options->rules},
      PartialFlag(options->input.partial),
      {"--group-by", "KEY", "Take a folder's files as different workloads, paired by name",
       &options->group_by, std::vector<std::string_view>{"file"}},
      TestbedFlag(options->testbed)};
  return {.name = "diff",
          .operands = {"BASE NEW...", 2, SIZE_MAX, &options->paths},
          .summary = "Compare files or folders of runs, with no set-up",
          .description =
              "Each side is a file, or a folder of runs, oldest first by name. The runs of "
              "BASE are a history to learn the noise from; those of NEW are repeats. Further "
              "inputs stand side by side, each against the first. It "
              "gates only when given --max-regression or --rules.",
          .flags = AllOf({own, VerdictFlags(options->output), InputFlags(options->input)}),
          .examples = {{"noworse diff old.json new.json",
                        "A table of the benchmarks, or else the largest changes"},
                       {"noworse diff old.txt new.txt --metric complexity --max-regression 10%",
                        "Fail a function that grew by over a tenth"},
                       {"noworse diff old.perf new.perf --max-regression 2pt --tree",
                        "Gate a profile, and see where the time went"}},
          .run = Bind(options, Diff)};
}

}  // namespace noworse
