#include "init/workflow.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "base/version.h"
#include "git/git.h"
#include "init/starter_files.h"
#include "io/files.h"
#include "model/report.h"

namespace noworse {
namespace {

constexpr char kWorkflowHeading[] = R"(name: noworse

on:
  pull_request:
  merge_group:
%s
permissions: {}

jobs:
  noworse:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: %s
      pull-requests: write # For the comment only; the verdict needs no token.
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
)";

constexpr std::string_view kRestoreBase = R"(      - name: Restore the base's build
        id: base
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/noworse
          key: noworse-base-${{ github.event.pull_request.base.sha || github.sha }}
)";

// actions/cache alone saves nothing when the job fails, as a gate often makes it do.
constexpr std::string_view kSaveBase = R"(      - name: Keep the base's build
        if: ${{ !cancelled() && github.event_name == 'pull_request' && steps.base.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/noworse
          key: noworse-base-${{ github.event.pull_request.base.sha }}
)";

std::string Indented(std::string_view lines, size_t spaces) {
  std::string text;
  while (!lines.empty()) text += Cat(std::string(spaces, ' '), ConsumeUntil(lines, '\n'), "\n");
  return text;
}

std::string StepsThatInstall(const Config& config, std::span<const PlannedSource> recipes) {
  std::vector<std::string> steps;
  std::vector<std::string> packages;
  std::vector<std::string> commands;
  for (const PlannedSource& source : recipes) {
    if (config.FindSource(source.name) == nullptr) continue;
    AddOnce(steps, source.recipe->step);
    for (const std::string& each : source.recipe->apt) AddOnce(packages, each);
    for (const std::string& each : source.recipe->installs) AddOnce(commands, each);
  }
  if (!packages.empty())
    commands.insert(commands.begin(), {"sudo apt-get update -qq",
                                       Cat("sudo apt-get install -y -qq ", Join(packages, " "))});
  if (!commands.empty())
    steps.push_back(
        Cat("- name: Install the tools\n  run: |\n", Indented(Join(commands, "\n"), 4)));
  return Indented(Join(steps, ""), 6);
}

std::string NoteOnFilesWithoutCommand(const Config& config, const std::string& root) {
  std::string yaml;
  for (const Source& source : config.sources) {
    for (const std::string& file : source.HasCommand() ? std::vector<std::string>() : source.files)
      yaml += Cat("      #   ", Printable(RelativePath(JoinPath(config.folder, file), root)), "\n");
  }
  if (yaml.empty()) return "";
  return Cat("      # Unless they are committed, add steps here that write these files:\n", yaml);
}

// The remote's default branch, or else the usual ones.
std::string DefaultBranches(const std::string& root) {
  const absl::StatusOr<Git> git = Git::Open(root);
  const std::string head =
      git.ok() ? git->Run({"symbolic-ref", "-q", "refs/remotes/origin/HEAD"}).value_or("") : "";
  std::string_view name = head;
  return ConsumePrefix(name, "refs/remotes/origin/") ? AsYamlText(name) : "main, master";
}

}  // namespace

std::string WorkflowFor(const Config& config, std::span<const PlannedSource> recipes,
                        const std::string& root) {
  const bool records = std::ranges::any_of(
      config.sources, [](const Source& source) { return !source.baselines.branch.empty(); });
  const bool builds_base = std::ranges::any_of(
      config.sources, [](const Source& source) { return !source.measure.command.empty(); });
  std::string yaml =
      absl::StrFormat(kWorkflowHeading,
                      records ? Cat("  push:\n    branches: [", DefaultBranches(root), "]\n") : "",
                      records ? "write # To record the default branch." : "read");
  if (PathExists(JoinPath(root, ".gitmodules"))) yaml += "          submodules: recursive\n";
  yaml += Cat(StepsThatInstall(config, recipes), NoteOnFilesWithoutCommand(config, root),
              builds_base ? kRestoreBase : "", "      - uses: noworse/noworse@", OwnRef(), "\n");
  std::string inputs;
  if (const std::string path = RelativePath(config.path, root); path != kDefaultRulesFile)
    inputs += Cat("          config: ", AsYamlText(path), "\n");
  if (std::ranges::any_of(config.sources, &Source::HasCommand))
    inputs += "          measure: true\n";
  return Cat(yaml, inputs.empty() ? "" : "        with:\n", inputs, builds_base ? kSaveBase : "");
}

}  // namespace noworse
