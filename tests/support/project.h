#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/job.h"
#include "render/render.h"
#include "support/cli.h"
#include "support/files.h"
#include "support/reports.h"

namespace noworse::testing {

// A user's project in a scratch folder. Command lines are split at spaces.
class Project : public Scratch {
 public:
  Project() = default;
  explicit Project(std::string_view rules) { Write("noworse.yaml", rules); }

  CliResult Run(std::string_view line) const {
    const std::vector<std::string_view> words = Split(line, ' ');
    return RunCli({words.begin(), words.end()}, root());
  }

  // Runs a command that must succeed.
  void Do(std::string_view line) const {
    const CliResult result = Run(line);
    EXPECT_EQ(result.status, 0) << line << '\n' << result.out << result.err;
  }

  // The report of a command that gates, whose exit status must agree with it.
  Report Gate(std::string_view line = "check") const {
    const CliResult result = Run(Cat(line, " --format json"));
    absl::StatusOr<Report> report = ParseJsonReport("standard output", result.out);
    EXPECT_EQ(ErrorOf(report), "") << result.out << result.err;
    if (!report.ok()) return {.verdict = Verdict::kError};
    EXPECT_EQ(result.status, ExitStatus(*report));
    return *std::move(report);
  }

  // Runs a shell command that must succeed, with git cut off from the user's settings.
  std::string Shell(const std::string& line) const {
    const absl::StatusOr<Ended> done =
        RunJob({.arguments = {"sh", "-ec", line},
                .folder = root(),
                .environment = {"GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_NAME=test",
                                "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test",
                                "GIT_COMMITTER_EMAIL=test@example.invalid"}});
    EXPECT_TRUE(done.ok() && done->status == 0) << line << '\n' << (done.ok() ? done->err : "");
    return done.ok() ? done->out : "";
  }
};

}  // namespace noworse::testing
