#include "gate/next_steps.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "io/shell.h"

namespace noworse {
namespace {

// The flags that waive every failure: by name where they are few, else by rule.
std::string WaiverFlags(const Report& report) {
  constexpr size_t kMostNamed = 6;
  std::set<std::string> by_name;
  std::set<std::string> by_rule;
  for (const Finding& finding : report.findings) {
    if (finding.status != Status::kFail) continue;
    if (by_name.size() <= kMostNamed) by_name.insert(Cat(finding.rule, ":", finding.name));
    by_rule.insert(finding.rule);
  }
  std::string flags;
  for (const std::string& what : by_name.size() <= kMostNamed ? by_name : by_rule)
    flags += Cat("--waive ", ShellWord(what), " ");
  return flags;
}

std::string CommandToAccept(const Gate& gate, const std::set<std::string>& sources) {
  const ProjectOptions& project = gate.options().project;
  std::string command = "noworse accept";
  if (project.config != kDefaultRulesFile) command += Cat(" --config ", ShellWord(project.config));
  if (!project.testbed.empty()) command += Cat(" --testbed ", ShellWord(project.testbed));
  if (gate.options().input.partial) command += " --partial";
  if (sources.size() == gate.config().sources.size()) return command;
  for (const std::string& source : sources) command += Cat(" --source ", source);
  return command;
}

}  // namespace

void AddNextSteps(const Gate& gate, bool stored, Report& report) {
  const auto failure = std::ranges::find(report.findings, Status::kFail, &Finding::status);
  if (failure == report.findings.end()) return;
  std::set<std::string> in_folders;
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::kFail &&
        gate.config().FindSource(finding.source)->baselines.branch.empty())
      in_folders.insert(finding.source);
  }
  const auto rule = std::ranges::find(gate.config().rules, failure->rule, &Rule::id);
  if (!in_folders.empty() && gate.options().project.trust.empty() && stored &&
      rule->NeedsBaseline() && !rule->against) {
    report.next_steps.push_back(Cat("If this is intended, make it the baseline: `",
                                    CommandToAccept(gate, in_folders), "`"));
  }
  report.next_steps.push_back(
      Cat("To let it in once, add `", WaiverFlags(report), "--reason '…'`"));
}

}  // namespace noworse
