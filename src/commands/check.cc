// `noworse check`: gates the sources against their stored baselines.

#include "commands/commands.h"
#include "commands/flags.h"
#include "measure/retry.h"

namespace noworse {
namespace {

struct CheckOptions {
  GateOptions gate;
  int retry = 0;
  OutputOptions output;
};

absl::StatusOr<Report> CheckSources(const CheckOptions& options, const ExplainOptions& explaining,
                                    const Console& console) {
  ASSIGN_OR_RETURN(const Gate gate, Gate::Open(options.gate));
  Progress progress = console.ShowProgress("reading");
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
  std::vector<GatedSource> sources = gate.LoadStored(progress, errors);
  progress.Set("comparing");
  if (options.retry > 0 && errors.empty()) {
    const absl::Status status = Retry(gate, options.retry, progress, sources, warnings);
    if (!status.ok()) errors.push_back(Message(status));
  }
  ASSIGN_OR_RETURN(Report report, gate.ReportOn(sources, explaining, errors));
  report.warnings.insert(report.warnings.end(), warnings.begin(), warnings.end());
  return report;
}

absl::StatusOr<int> RunCheck(const CheckOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  return publisher.Publish(CheckSources(options, publisher.explain_options(), console));
}

}  // namespace

CommandSpec CheckCommand() {
  const auto options = std::make_shared<CheckOptions>();
  const Flags own = {{.name = "--retry",
                      .value = "N",
                      .help = "Measure again, up to N times, while the verdict is inconclusive",
                      .field = &options->retry,
                      .least = 0}};
  return {.name = "check",
          .summary = "Gate the sources of noworse.yaml against their baselines",
          .description =
              "Reads each source's files, compares them with its stored baseline under the "
              "rules, and reports. With a base, it also lists how the change loosens rules "
              "or worsens baselines. In GitHub Actions the base comes from the event.",
          .flags = AllOf({own, GateFlags(options->gate), VerdictFlags(options->output)}),
          .examples = {{"noworse check", "Gate everything"},
                       {"noworse check --base origin/main --report html=report.html",
                        "Gate a branch, with a page to look at"},
                       {"noworse check --waive 'speed:BM_Parse/*' --reason 'validates UTF-8 now'",
                        "Let an intended regression in"}},
          .run = Bind(options, RunCheck)};
}

}  // namespace noworse
