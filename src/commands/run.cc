// `noworse run`: measures the base and the working tree in pairs, then gates.

#include "base/text.h"
#include "commands/commands.h"
#include "commands/flags.h"
#include "measure/pairs.h"
#include "model/units.h"

namespace noworse {
namespace {

struct RunOptions {
  GateOptions gate;
  std::string budget = "5m";
  OutputOptions output;
};

absl::StatusOr<Seconds> ParseBudget(const std::string& text) {
  const auto [digits, spelling] = SplitNumberAndUnit(text);
  const std::optional<double> number = ParseNumber(digits);
  const std::optional<Unit> unit = ParseUnit(spelling == "m" ? "min" : spelling);
  if (!number || !(*number > 0) || !unit || unit->canonical != kNanoseconds)
    return Error("--budget: expected a time such as 90s or 5m, found %s", Quoted(text));
  return Seconds(unit->Convert(*number) / 1e9);
}

absl::StatusOr<Report> MeasureAndJudge(const RunOptions& options, const ExplainOptions& explaining,
                                       const Console& console) {
  ASSIGN_OR_RETURN(const Seconds budget, ParseBudget(options.budget));
  ASSIGN_OR_RETURN(const Gate gate, Gate::Open(options.gate));
  Progress progress = console.ShowProgress("setting up");
  ASSIGN_OR_RETURN(const Measured measured, MeasureInPairs(gate, budget, progress));
  ASSIGN_OR_RETURN(Report report, gate.ReportOn(measured.sources, explaining));
  report.warnings.insert(report.warnings.end(), measured.warnings.begin(), measured.warnings.end());
  report.notes.insert(report.notes.end(), measured.notes.begin(), measured.notes.end());
  return report;
}

absl::StatusOr<int> RunPairs(const RunOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  return publisher.Publish(MeasureAndJudge(options, publisher.explain_options(), console));
}

}  // namespace

CommandSpec RunPairsCommand() {
  const auto options = std::make_shared<RunOptions>();
  const Flags own = {{"--budget", "TIME",
                      "How long to measure at most, after setting up (default: 5m)",
                      &options->budget}};
  return {.name = "run",
          .summary = "Measure a base and the working tree in turns, then gate",
          .description =
              "Checks the merge base out in a temporary worktree, runs each source's setup once "
              "a side and its run command in pairs, until every gated series is settled or "
              "the budget is spent. It needs no stored baseline.",
          .flags = AllOf({own, GateFlags(options->gate), VerdictFlags(options->output)}),
          .examples = {{"noworse run --base main --budget 2m",
                        "See a few percent, even on a shared machine"}},
          .run = Bind(options, RunPairs)};
}

}  // namespace noworse
