// `noworse bisect`: finds the first commit that fails.

#include "experiment/bisect.h"
#include "commands/commands.h"
#include "commands/measure_flags.h"
#include "io/interrupt.h"

namespace noworse {
namespace {

struct BisectOptions {
  std::vector<std::string> commits;
  GateOptions gate;
  MeasureArguments measuring;
  OutputOptions output;
};

absl::StatusOr<Report> FindFirstBad(const BisectOptions& options, const ExplainOptions& explaining,
                                    const Console& console) {
  BisectRequest request = {
      .good = options.commits[0], .gate = options.gate, .explaining = explaining};
  if (options.commits.size() > 1) request.bad = options.commits[1];
  ASSIGN_OR_RETURN(request.measuring, options.measuring.Parse());
  const InterruptGuard guard;
  Progress progress = console.ShowProgress("setting up");
  return Bisect(std::move(request), progress);
}

absl::StatusOr<int> RunBisect(const BisectOptions& options, const Console& console) {
  ASSIGN_OR_RETURN(const Publisher publisher, Publisher::Make(options.output, console));
  return publisher.Publish(FindFirstBad(options, publisher.explain_options(), console));
}

}  // namespace

CommandSpec BisectCommand() {
  const auto options = std::make_shared<BisectOptions>();
  GateOptions& gate = options->gate;
  return {
      .name = "bisect",
      .operands = {"GOOD [BAD]", 1, 2, &options->commits},
      .summary = "Find the first commit that fails against a good one",
      .description =
          "Measures commits between GOOD and BAD, which is HEAD unless given, in pairs against "
          "GOOD, under the working tree's rules. A commit that does not build is skipped. The "
          "budget is for each commit. It exits with 1 when it finds one, and 0 when BAD passes.",
      .flags = AllOf({options->measuring.PairFlags(), options->measuring.WhatFlags(),
                      ProjectFlags(gate.project, gate.sources), InputFlags(gate.input),
                      VerdictFlags(options->output)}),
      .examples = {{"noworse bisect v1.4 --budget 1m",
                    "Find what has slowed it down since a release"}},
      .run = Bind(options, RunBisect)};
}

}  // namespace noworse
