#include "gate/next_steps.h"

#include <algorithm>
#include <set>

#include "absl/time/clock.h"
#include "base/text.h"
#include "git/surroundings.h"
#include "io/files.h"
#include "io/shell.h"
#include "judge/compare/function_name.h"
#include "model/symbol_name.h"
#include "model/units.h"

namespace noworse {
namespace {

// A symbol is also matched by its bare name, which will do where only decoration is lost.
std::string PatternOfName(const Finding& finding) {
  const std::string plain = PlainSymbol(finding.name);
  return LiteralPattern(IsProfileMetric(finding.metric) && plain == BareFunctionName(finding.name)
                            ? plain
                            : finding.name);
}

// The flags that waive every failure: by name where they are few, else by rule.
std::string WaiverFlags(const Config& config, const Report& report) {
  constexpr size_t kMostNamed = 6;
  std::set<std::string> by_name;
  std::set<std::string> by_rule;
  for (const Finding& finding : report.findings) {
    if (finding.status != Status::kFail) continue;
    const std::string rule =
        config.sources.size() > 1 ? Cat(finding.source, "/", finding.rule) : finding.rule;
    if (by_name.size() <= kMostNamed) by_name.insert(Cat(rule, ":", PatternOfName(finding)));
    by_rule.insert(rule);
  }
  std::string flags;
  for (const std::string& what : by_name.size() <= kMostNamed ? by_name : by_rule)
    flags += Cat("--waive ", ShellWord(what), " ");
  return flags;
}

std::string InYamlQuotes(std::string_view text) {
  return Cat("'", ReplaceAll(text, "'", "''"), "'");
}

// A waiver outlives its change, so it is bounded: by the value if that is exact, else by a date.
std::string BoundOfWaiver(const Finding* only) {
  constexpr absl::Duration kLife = absl::Hours(30 * 24);
  if (only != nullptr && only->current && only->samples.empty() && !only->noise &&
      (only->unit.empty() || only->unit == kBytes || only->unit == kPercent))
    return Cat("up_to: ", FormatExact(*only->current), only->unit == kBytes ? "B" : only->unit);
  return Cat("until: ", absl::FormatTime("%Y-%m-%d", absl::Now() + kLife, absl::UTCTimeZone()));
}

// An item of `waivers` for each failure where they are few, else for each rule.
std::vector<std::string> WaiversToPaste(const Report& report) {
  constexpr ptrdiff_t kMostNamed = 4;
  const bool by_name =
      std::ranges::count(report.findings, Status::kFail, &Finding::status) <= kMostNamed;
  std::set<std::string> items;
  for (const Finding& finding : report.findings) {
    if (finding.status != Status::kFail) continue;
    const std::string group =
        finding.group.empty() ? "" : Cat(", group: ", InYamlQuotes(LiteralPattern(finding.group)));
    const std::string names = by_name
                                  ? Cat(", match: ", InYamlQuotes(PatternOfName(finding)), group,
                                        ", metric: ", InYamlQuotes(LiteralPattern(finding.metric)))
                                  : "";
    items.insert(Cat("`- {source: ", finding.source, ", rule: ", InYamlQuotes(finding.rule), names,
                     ", ", BoundOfWaiver(by_name ? &finding : nullptr), ", reason: …}`"));
  }
  return {items.begin(), items.end()};
}

// The sources with a finding of this status that `accept` would clear.
std::set<std::string> SourcesToAccept(const Config& config, const Report& report, Status status) {
  std::set<std::pair<std::string_view, std::string_view>> objections;
  for (const Finding& finding : report.findings) {
    if (finding.status == status) objections.emplace(finding.source, finding.rule);
  }
  std::set<std::string> sources;
  for (const auto& [source, id] : objections) {
    for (const Rule& rule : config.rules) {
      if (rule.id == id && rule.AppliesTo(source) && rule.NeedsBaseline() && !rule.against &&
          config.FindSource(source)->baselines.branch.empty())
        sources.emplace(source);
    }
  }
  return sources;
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

// In a CI job, the author of a change has no command line to add a flag to.
std::string WayIn(const Gate& gate, const Report& report) {
  const std::string& label = gate.options().accept_label;
  if (!label.empty()) return Cat("To let it in, give the pull request the label `", label, "`");
  if (!IsInJobWorkspace(gate.config().folder))
    return Cat("To let it in once, add `", WaiverFlags(gate.config(), report), "--reason '…'`");
  return Cat(gate.project().trusts_a_commit() ? "To let it in, first merge a change that adds"
                                              : "To let it in, add",
             " to `waivers` in ", FileNameOf(gate.config().path), ": ",
             Join(WaiversToPaste(report), " and "));
}

// A flag waives once, and a baseline in a folder stays as it is.
void AdviseOnWaived(const Gate& gate, Report& report) {
  std::set<std::string> sources = SourcesToAccept(gate.config(), report, Status::kWaived);
  for (const PolicyChange& change : report.policy_changes)
    sources.erase(change.subject.substr(0, change.subject.find(':')));
  if (gate.options().waive.empty() || !gate.project().base() || sources.empty()) return;
  report.next_steps.push_back(Cat("Commit the result of `", CommandToAccept(gate, sources),
                                  "` too, or the next change fails in this one's place"));
}

}  // namespace

void AddNextSteps(const Gate& gate, bool stored, Report& report) {
  if (stored) AdviseOnWaived(gate, report);
  if (std::ranges::count(report.findings, Status::kFail, &Finding::status) == 0) return;
  const std::set<std::string> sources = SourcesToAccept(gate.config(), report, Status::kFail);
  if (!sources.empty() && gate.options().project.trust.empty() && stored) {
    report.next_steps.push_back(
        Cat("If this is intended, make it the baseline: `", CommandToAccept(gate, sources), "`"));
  }
  report.next_steps.push_back(WayIn(gate, report));
}

}  // namespace noworse
