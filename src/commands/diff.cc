// `noworse diff`: compares two files or folders, with no project.

#include <array>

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
  absl::Status status = CheckMeasured(metrics, *comparison);
  status.Update(CheckProfiles(*comparison));
  status.Update(CheckSameSubject(*comparison));
  const auto selections = status.ok() ? SelectSeries(comparison, metrics, names) : status;
  Report report =
      ExplainChanges(*comparison, selections.value_or(std::vector<Selection>()), explaining);
  if (!selections.ok()) {
    report.errors.push_back(Cat(absl::IsNotFound(selections.status()) ? "it selects nothing: " : "",
                                Message(selections.status())));
    return report;
  }
  const bool is_profile = !comparison->sides().current[0]->profiles.empty();
  report.next_steps.push_back(Cat("To gate on this, add --max-regression ",
                                  is_profile ? "2pt" : "10%", " or --rules FILE."));
  return report;
}

absl::StatusOr<Report> CompareSides(const DiffOptions& options, ExplainOptions explaining,
                                    const Console& console) {
  if (options.paths[0] == "-" && options.paths[1] == "-")
    return Error("only one side can be standard input");
  Sides sides = {.source = FileNameOf(JoinPath("", options.paths[1])),
                 .partial = options.input.partial};
  ASSIGN_OR_RETURN(const Config config, RulesOf(options, sides.source));
  Source reading = {.group_by_file = options.group_by == "file"};
  if (config.sources.size() == 1) reading.json = config.sources[0].json;
  Progress progress = console.ShowProgress("reading");
  std::array<absl::StatusOr<std::vector<RunPtr>>, 2> runs;
  ParallelFor(runs.size(), options.input.jobs, [&](size_t i) {
    runs[i] = ReadRunsAt(options.paths[i], reading, options.input, &progress);
  });
  Report unread;
  for (const auto& side : runs) {
    if (!side.ok()) AddOnce(unread.errors, Message(side.status()));
  }
  if (!unread.errors.empty()) return unread;

  progress.Set("comparing");
  sides.baseline = AsHistory(*runs[0], options.paths[0]);
  sides.current = *runs[1];
  for (const Source& source : config.sources)
    sides.rename.insert(sides.rename.end(), source.rename.begin(), source.rename.end());
  ASSIGN_OR_RETURN(const ComparisonPtr comparison, Comparison::Make(sides, options.input.jobs));
  explaining.testbed = options.testbed;
  explaining.files = UnversionedSourceFiles();
  if (config.rules.empty()) return ListChanges(comparison, options, explaining);
  return Explain(Judgement(config.rules, {{comparison}}, {config.waivers, TodayInUtc()}, {}),
                 explaining);
}

absl::StatusOr<int> Diff(const DiffOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  return publisher.Publish(CompareSides(options, publisher.explain_options(), console));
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
          .operands = {"BASE NEW", 2, 2, &options->paths},
          .summary = "Compare two files or folders of runs, with no set-up",
          .description =
              "Each side is a file, or a folder of runs, oldest first by name. The runs of "
              "BASE are a history to learn the noise from; those of NEW are repeats. It "
              "gates only when given --max-regression or --rules.",
          .flags = AllOf({own, VerdictFlags(options->output), InputFlags(options->input)}),
          .examples = {{"noworse diff old.json new.json", "List the largest changes"},
                       {"noworse diff old.txt new.txt --metric complexity --max-regression 10%",
                        "Fail a function that grew by over a tenth"},
                       {"noworse diff old.perf new.perf --max-regression 2pt --tree",
                        "Gate a profile, and see where the time went"}},
          .run = Bind(options, Diff)};
}

}  // namespace noworse
