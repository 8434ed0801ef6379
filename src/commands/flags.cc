#include "commands/flags.h"

#include "base/text.h"
#include "config/amount.h"
#include "readers/read.h"

namespace noworse {

Flags AllOf(std::initializer_list<Flags> lists) {
  Flags all;
  for (const Flags& flags : lists) all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

Flags For(Purpose purpose, Flags flags) {
  for (FlagSpec& flag : flags) flag.purpose = purpose;
  return flags;
}

FlagSpec ConfigFlag(std::string& path) {
  return {"--config", "FILE", "The rules file (default: noworse.yaml)", &path};
}
FlagSpec TestbedFlag(std::string& testbed) {
  return {"--testbed", "NAME", "Keep baselines apart for this kind of machine or matrix leg",
          &testbed};
}
FlagSpec SourceFlag(std::vector<std::string>& globs) {
  return {"--source", "GLOB", "Only these sources", &globs};
}

FlagSpec BaseFlag(std::string& ref) {
  return {"--base", "REF", "The branch or commit that this change builds on", &ref};
}

FlagSpec TrustFlag(std::string& ref) {
  return {"--trust", "REF",
          "Judge by the rules and baselines as they are at REF; @base is the base", &ref};
}

FlagSpec JobsFlag(int& jobs) {
  return {"--jobs", "N", "Threads to use; the output is the same for any number", &jobs};
}
FlagSpec MetricFlag(std::vector<std::string>& globs) {
  return {"--metric", "GLOB", "Only these metrics", &globs};
}
FlagSpec MatchFlag(std::vector<std::string>& globs) {
  return {"--match", "GLOB", "Only these names", &globs};
}
FlagSpec PartialFlag(bool& partial) {
  return {"--partial", "", "Only a part was measured: what is missing was not removed", &partial};
}
FlagSpec AssumeFreshFlag(bool& assume_fresh) {
  return {"--assume-fresh", "", "Take the files as they are, even if they are stale",
          &assume_fresh};
}

FlagSpec PushFlag(bool& push) {
  return {"--push", "", "Publish the baselines' branch to its remote", &push};
}
FlagSpec LastFlag(int& records) {
  return {"--last", "N", "How many of the newest records to look at (default: 100)", &records};
}
FlagSpec MaxRegressionFlag(std::vector<std::string>& limits) {
  return {"--max-regression", "LIMIT",
          "Fail what got worse by more than this: 5%, 2pt, 3, 20us, 4KiB", &limits};
}

absl::StatusOr<Rule> RuleOfFlags(const std::vector<std::string>& limits,
                                 const std::vector<std::string>& metrics,
                                 const std::vector<std::string>& matches) {
  Rule rule = {.id = "max-regression"};
  ASSIGN_OR_RETURN(rule.metric, ParsePatterns("--metric", metrics));
  ASSIGN_OR_RETURN(rule.match, ParsePatterns("--match", matches));
  for (const std::string& list : limits) {
    for (const std::string_view text : Split(list, ',')) {
      absl::StatusOr<Amount> limit = ParseRegressionLimit(Trim(text));
      if (!limit.ok()) return Error("--max-regression: %s", Message(limit.status()));
      rule.limits.max_regression.push_back(*std::move(limit));
    }
  }
  return rule;
}

Flags ProjectFlags(ProjectOptions& project, std::vector<std::string>& sources) {
  return For(Purpose::kScope,
             {ConfigFlag(project.config), SourceFlag(sources), TestbedFlag(project.testbed)});
}

Flags InputFlags(InputOptions& input) {
  return For(
      Purpose::kReading,
      {{"--input-format", "NAME",
        "Read the files as this format, where their content does not tell it; a wrong name lists "
        "them all",
        &input.format, FormatNames()},
       {"--json", "YAML", "Read any JSON by these paths, as a source's `json` gives them",
        &input.json},
       {"--columns", "A,B,...", "Name a table's columns; the first is the name", &input.columns},
       {"--name-column", "NAME", "The column of a table that names its rows", &input.name_column},
       {"--group-column", "NAME", "The column of a table that groups its rows",
        &input.group_column},
       {"--decimal-mark", "MARK", "Whether 1,234 has a decimal comma, where that is ambiguous",
        &input.decimal_mark, std::vector<std::string_view>{"point", "comma"}},
       {"--event", "NAME", "The event of a profile to use instead of its first", &input.event},
       JobsFlag(input.jobs)});
}

Flags GateFlags(GateOptions& gate) {
  const Flags of_base = {BaseFlag(gate.project.base),
                         TrustFlag(gate.project.trust),
                         {.name = "--allow-missing-baseline",
                          .value = "SOURCE",
                          .help = "Skip the limits that need a baseline where there is none",
                          .field = &gate.allow_missing_baseline,
                          .bare_value = "*"}};
  const Flags waiving = {
      {"--waive", "[SOURCE/]RULE[:GLOB]", "Let a rule's findings pass, or only some of them",
       &gate.waive},
      {"--reason", "TEXT", "Why they are waived; shown in the report", &gate.reason},
      {"--waived", "FROM..TO",
       "These earlier commits let a regression in; older baselines cannot fail", &gate.waived},
      {"--accept-label", "NAME", "Advise this label of a pull request as the way to waive",
       &gate.accept_label}};
  return AllOf({ProjectFlags(gate.project, gate.sources),
                For(Purpose::kScope, {PartialFlag(gate.input.partial)}),
                For(Purpose::kBase, of_base), For(Purpose::kWaiving, waiving),
                InputFlags(gate.input)});
}

Flags OutputFlags(OutputOptions& output) {
  const std::span<const std::string_view> formats = OutputFormatNames();
  return For(Purpose::kOutput,
             {{"--format", "FORMAT", "What to print (default: text)", &output.format,
               std::vector(formats.begin(), formats.end())},
              {"--report", "FORMAT=FILE", "Also write this format to a file", &output.reports},
              {"--all", "", "List every row, not only the largest changes", &output.all}});
}

Flags VerdictFlags(OutputOptions& output) {
  const Flags own = {
      {"--tree", "", "Print the differential call tree of each profile", &output.tree},
      {"--strict", "", "Exit with 1 when the verdict is inconclusive", &output.strict}};
  return AllOf({OutputFlags(output), For(Purpose::kOutput, own)});
}

}  // namespace noworse
