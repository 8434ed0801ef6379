// `noworse run`: measures the base and the working tree, or two programs, in pairs, then gates.

#include "base/text.h"
#include "commands/commands.h"
#include "commands/measure_flags.h"
#include "experiment/against_base.h"
#include "experiment/programs.h"
#include "io/interrupt.h"

namespace noworse {
namespace {

struct RunOptions {
  std::vector<std::string> programs;
  std::vector<std::string> max_regression;
  std::vector<std::string> metrics;
  GateOptions gate;
  MeasureArguments measuring;
  OutputOptions output;
};

bool IsUnchangedSince(const Gate& gate, const Workspace& base) {
  const Repository& repository = gate.project().repository();
  const auto edited = (*repository.Open())->git().UncommittedFiles();
  return repository.Head().value_or("") == base.commit() && edited.ok() && edited->empty();
}

absl::StatusOr<Report> RunProject(const RunOptions& options, const MeasureOptions& measuring,
                                  const ExplainOptions& explaining, Progress& progress) {
  GateOptions gating = options.gate;
  if (!options.max_regression.empty()) {
    ASSIGN_OR_RETURN(gating.project.only_rule,
                     RuleOfFlags(options.max_regression, options.metrics, {}));
  } else if (!options.metrics.empty()) {
    return Error("with --base, --metric only says what --max-regression gates");
  }
  ASSIGN_OR_RETURN(const Gate gate, Gate::Open(gating));
  if (!gate.sources().empty() && std::ranges::none_of(gate.sources(), &Source::HasCommand) &&
      std::ranges::none_of(gate.skipped(), &Source::HasCommand)) {
    return Error(
        "%s: no source has `measure` or a `run` command, so there is nothing to measure; add one, "
        "or use `noworse check`",
        gate.config().path);
  }
  GateInput input;
  if (!gate.sources().empty()) {
    const std::unique_ptr<Workspace> current = Workspace::Working(gate.config(), progress);
    ASSIGN_OR_RETURN(const std::unique_ptr<Workspace> base,
                     WorkspaceOfBase(gate, gate.project().base(), measuring, "run"));
    ASSIGN_OR_RETURN(input, MeasureAgainstBase({gate, *base, *current, measuring}, progress));
    if (IsUnchangedSince(gate, *base))
      input.remarks.notes.emplace_back(
          "the base is HEAD and no tracked file is edited, so both sides are the same code");
  }
  if (gating.project.only_rule)
    input.remarks.notes.emplace_back(
        "--max-regression: only the benchmarks were judged, and not by the rules file's rules");
  ASSIGN_OR_RETURN(Ruling ruling, gate.RuleOn(input, explaining));
  return std::move(ruling.report);
}

absl::StatusOr<Report> RunPrograms(const RunOptions& options, const MeasureOptions& measuring,
                                   ExplainOptions explaining, Progress& progress) {
  if (options.programs.size() != 2 || !options.gate.project.base.empty())
    return Error("`run` takes two commands, each as one argument, or else --base REF");
  // With no limit, pairs are taken until the time is known to about this.
  const bool gates = !options.max_regression.empty();
  ASSIGN_OR_RETURN(Rule rule,
                   RuleOfFlags(gates ? options.max_regression : std::vector<std::string>{"1%"},
                               options.metrics, {}));
  rule.source = kSourceOfPrograms;
  const Patterns shown = rule.metric;
  if (!gates && shown.empty()) {
    std::vector<std::string> metrics = {"time", "instructions"};
    if (!measuring.instruments.empty())
      metrics.insert(metrics.end(), {"allocs_per_op", "syscalls_per_op"});
    ASSIGN_OR_RETURN(rule.metric, ParsePatterns("--metric", metrics));
    rule.optional = true;
  }
  if (!measuring.shard.is_whole()) return Error("--shard is for a project, with --base");
  ASSIGN_OR_RETURN(const ComparedPrograms compared,
                   ComparePrograms({options.programs[0], options.programs[1]}, {&rule, 1}, gates,
                                   measuring, options.gate.input.jobs, progress));
  explaining.files = UnversionedSourceFiles();
  const Judgement judgement({&rule, 1}, {{compared.comparison}}, {}, {});
  Report report = Explain(judgement, explaining);
  if (!gates && !judgement.has_errors()) {
    const auto [selections, why_none] = SelectSeries(compared.comparison, shown, {});
    if (!why_none.empty()) return Error("%s", why_none);
    report = ExplainChanges(*compared.comparison, selections, explaining);
    report.next_steps.emplace_back("To gate on this, add --max-regression 2%.");
  }
  AddRemarks(compared.remarks, report);
  return report;
}

absl::StatusOr<Report> MeasureAndJudge(const RunOptions& options, const ExplainOptions& explaining,
                                       const Console& console) {
  ASSIGN_OR_RETURN(const MeasureOptions measuring, options.measuring.Parse());
  const InterruptGuard guard;
  Progress progress = console.ShowProgress("setting up");
  return options.programs.empty() ? RunProject(options, measuring, explaining, progress)
                                  : RunPrograms(options, measuring, explaining, progress);
}

absl::StatusOr<int> RunPairs(const RunOptions& options, const Console& console) {
  OutputOptions output = options.output;
  output.all |= !options.programs.empty() && options.max_regression.empty();
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(output, console));
  return publisher.Publish(MeasureAndJudge(options, publisher.explain_options(), console));
}

}  // namespace

CommandSpec RunPairsCommand() {
  const auto options = std::make_shared<RunOptions>();
  const Flags own = {MaxRegressionFlag(options->max_regression), MetricFlag(options->metrics),
                     AssumeFreshFlag(options->gate.input.assume_fresh)};
  return {.name = "run",
          .operands = {"[OLD NEW]", 0, 2, &options->programs},
          .summary = "Measure two programs, or a base and the working tree, in pairs",
          .description =
              "Given two commands, it compares them, and gates with --max-regression. With --base, "
              "it checks the merge base out, runs each source's setup on both sides, and gates by "
              "the rules file, or the benchmarks alone by --max-regression. It measures until "
              "every gated series is settled or the budget is "
              "spent, and needs no stored baseline.",
          .flags = AllOf({own, options->measuring.PairFlags(), options->measuring.WhatFlags(),
                          GateFlags(options->gate), VerdictFlags(options->output)}),
          .examples = {{"noworse run old/bench new/bench", "Compare two programs"},
                       {"noworse run --base main --budget 2m", "See 2%, even on a shared machine"}},
          .run = Bind(options, RunPairs)};
}

}  // namespace noworse
