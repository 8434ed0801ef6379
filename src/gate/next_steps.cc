#include "gate/next_steps.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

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

// The failures of each name, if there are at most `most` names. Otherwise those of each rule.
struct FailureGroups {
  FailureGroups(const Report& report, size_t most) {
    for (const Finding& f : report.findings) {
      if (f.status != Status::kFail) continue;
      if (by_name.size() <= most) by_name[{f.source, f.name, f.group}].push_back(&f);
      rules.emplace(f.source, f.rule);
    }
    if (by_name.size() > most) by_name.clear();
  }

  std::map<std::array<std::string_view, 3>, std::vector<const Finding*>> by_name;
  std::set<std::pair<std::string_view, std::string_view>> rules;  // With their sources.
};

// Their rule, or a glob for all rules if they have several.
std::string RuleOf(std::span<const Finding* const> failures) {
  const auto is_alike = [&](const Finding* f) { return f->rule == failures[0]->rule; };
  return std::ranges::all_of(failures, is_alike) ? failures[0]->rule : "*";
}

std::string WaiverFlags(const Config& config, const Report& report) {
  constexpr size_t kMostNamed = 4;
  const FailureGroups groups(report, kMostNamed);
  std::set<std::string> all;
  const auto add = [&](std::string_view source, const std::string& what) {
    all.insert(
        Cat("--waive ", ShellWord(config.sources.size() > 1 ? Cat(source, "/", what) : what), " "));
  };
  for (const auto& [name, failures] : groups.by_name)
    add(name[0], Cat(RuleOf(failures), ":", PatternOfName(*failures[0])));
  for (const auto& [source, rule] : groups.rules) {
    if (groups.by_name.empty()) add(source, std::string(rule));
  }
  return Join(all, "");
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

std::vector<std::string> WaiversToPaste(const Report& report) {
  constexpr size_t kMostNamed = 3;
  const FailureGroups groups(report, kMostNamed);
  std::vector<std::string> items;
  const auto add = [&](std::string_view source, std::string_view rule, const std::string& names,
                       const Finding* only) {
    items.push_back(Cat("`- {source: ", source, ", rule: ", InYamlQuotes(rule), names, ", ",
                        BoundOfWaiver(only), ", reason: …}`"));
  };
  for (const auto& [name, failures] : groups.by_name) {
    const Finding& first = *failures[0];
    std::string names = Cat(", match: ", InYamlQuotes(PatternOfName(first)));
    if (!first.group.empty()) names += Cat(", group: ", InYamlQuotes(LiteralPattern(first.group)));
    if (failures.size() == 1)
      names += Cat(", metric: ", InYamlQuotes(LiteralPattern(first.metric)));
    add(first.source, RuleOf(failures), names, failures.size() == 1 ? &first : nullptr);
  }
  for (const auto& [source, rule] : groups.rules) {
    if (groups.by_name.empty()) add(source, rule, "", nullptr);
  }
  return items;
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
