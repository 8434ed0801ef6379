// `noworse check`: gates the sources against their stored baselines.

#include "commands/commands.h"
#include "commands/measure_flags.h"
#include "experiment/retry.h"
#include "experiment/settle.h"
#include "io/interrupt.h"

namespace noworse {
namespace {

struct CheckOptions {
  GateOptions gate;
  int retry = 0;
  bool settle = false;
  MeasureArguments measuring;
  OutputOptions output;
};

absl::StatusOr<GateInput> MeasureAndLoad(const CheckOptions& options, const Gate& gate,
                                         Progress& progress) {
  ASSIGN_OR_RETURN(MeasureOptions measuring, options.measuring.Parse());
  const InterruptGuard guard;
  const std::unique_ptr<Workspace> workspace = Workspace::Working(gate.config(), progress);
  Supply supply = gate.MakeSupply();
  if (options.measuring.measure)
    RETURN_IF_ERROR(supply.Refresh(gate.sources(), *workspace, measuring, progress));
  GateInput input = gate.LoadStored(supply, progress);
  if (!input.remarks.errors.empty()) return input;
  progress.Set("comparing");
  // The number of attempts limits a retry, unless a budget is asked for.
  if (options.retry > 0 && options.measuring.budget.empty()) measuring.budget = Seconds::max();
  const Settling settling = options.settle ? Settling::kDemanded : Settling::kWherePossible;
  const absl::Status measured =
      options.retry > 0 ? Retry(gate, options.retry, *workspace, measuring, progress, input)
                        : Settle(gate, settling, *workspace, measuring, progress, input);
  if (!measured.ok()) input.remarks.errors.push_back(Message(measured));
  return input;
}

absl::StatusOr<Report> CheckSources(const CheckOptions& options, const ExplainOptions& explaining,
                                    const Console& console) {
  if (options.settle && options.retry > 0)
    return Error("--settle and --retry do one job; give one");
  RETURN_IF_ERROR(options.measuring.CheckAgainst(options.gate.input));
  ASSIGN_OR_RETURN(const Gate gate, Gate::Open(options.gate));
  Progress progress = console.ShowProgress("reading");
  const bool runs_commands = options.measuring.measure || options.settle || options.retry > 0;
  ASSIGN_OR_RETURN(const GateInput input, runs_commands
                                              ? MeasureAndLoad(options, gate, progress)
                                              : gate.LoadStored(gate.MakeSupply(), progress));
  progress.Set("comparing");
  ASSIGN_OR_RETURN(Ruling ruling, gate.RuleOn(input, explaining));
  return std::move(ruling.report);
}

absl::StatusOr<int> RunCheck(const CheckOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  return publisher.Publish(CheckSources(options, publisher.explain_options(), console));
}

}  // namespace

CommandSpec CheckCommand() {
  const auto options = std::make_shared<CheckOptions>();
  const Flags own = {
      {.name = "--retry",
       .value = "N",
       .help = "Measure again, up to N times, while the verdict is inconclusive",
       .field = &options->retry,
       .least = 0},
      {"--settle", "", "Measure in pairs against the base the timings that did not pass",
       &options->settle}};
  return {.name = "check",
          .summary = "Gate the sources of noworse.yaml against their baselines",
          .description =
              "Reads each source's files, compares them with its stored baseline under the "
              "rules, and reports. It refuses stale files. --measure makes those again, and "
              "settles doubtful timings in pairs against the base. With a base, it also lists how "
              "the change loosens rules "
              "or worsens baselines. In GitHub Actions the base comes from the event.",
          .flags = AllOf({options->measuring.FreshnessFlags(options->gate.input),
                          For(Purpose::kMeasuring, own), options->measuring.PairFlags(),
                          GateFlags(options->gate), VerdictFlags(options->output)}),
          .examples = {{"noworse check --measure", "Measure what is stale, and gate everything"},
                       {"noworse check", "Gate the files that are there, and run nothing"},
                       {"noworse check --base origin/main --report html=report.html",
                        "Gate a branch, with a page to look at"},
                       {"noworse check --waive 'speed:BM_Parse/*' --reason 'validates UTF-8 now'",
                        "Let an intended regression in"}},
          .run = Bind(options, RunCheck)};
}

}  // namespace noworse
