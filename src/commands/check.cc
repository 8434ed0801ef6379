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

absl::Status MeasureAgain(const CheckOptions& options, const Gate& gate, Progress& progress,
                          GateInput& input) {
  ASSIGN_OR_RETURN(const MeasureOptions measuring, options.measuring.Parse());
  const InterruptGuard guard;
  return options.settle ? Settle(gate, measuring, progress, input)
                        : Retry(gate, options.retry, measuring, progress, input);
}

absl::StatusOr<Report> CheckSources(const CheckOptions& options, const ExplainOptions& explaining,
                                    const Console& console) {
  if (options.settle && options.retry > 0)
    return Error("--settle and --retry do one job; give one");
  ASSIGN_OR_RETURN(const Gate gate, Gate::Open(options.gate));
  Progress progress = console.ShowProgress("reading");
  GateInput input = gate.LoadStored(progress);
  progress.Set("comparing");
  if ((options.settle || options.retry > 0) && input.remarks.errors.empty()) {
    const absl::Status measured = MeasureAgain(options, gate, progress, input);
    if (!measured.ok()) input.remarks.errors.push_back(Message(measured));
  }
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
       &options->settle},
      options->measuring.SetupTimeoutFlag()};
  return {.name = "check",
          .summary = "Gate the sources of noworse.yaml against their baselines",
          .description =
              "Reads each source's files, compares them with its stored baseline under the "
              "rules, and reports. With a base, it also lists how the change loosens rules "
              "or worsens baselines. In GitHub Actions the base comes from the event.",
          .flags = AllOf({own, options->measuring.PairFlags(), GateFlags(options->gate),
                          VerdictFlags(options->output)}),
          .examples = {{"noworse check", "Gate everything"},
                       {"noworse check --base origin/main --report html=report.html",
                        "Gate a branch, with a page to look at"},
                       {"noworse check --waive 'speed:BM_Parse/*' --reason 'validates UTF-8 now'",
                        "Let an intended regression in"}},
          .run = Bind(options, RunCheck)};
}

}  // namespace noworse
