#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "commands/command.h"
#include "commands/publish.h"
#include "gate/gate.h"

// The flags that several verbs share. Each takes the fields that it fills.
namespace noworse {

using Flags = std::vector<FlagSpec>;

// The lists, end to end.
Flags AllOf(std::initializer_list<Flags> lists);
Flags For(Purpose purpose, Flags flags);

FlagSpec ConfigFlag(std::string& path);
FlagSpec TestbedFlag(std::string& testbed);
FlagSpec SourceFlag(std::vector<std::string>& globs);
FlagSpec BaseFlag(std::string& ref);
FlagSpec TrustFlag(std::string& ref);
FlagSpec JobsFlag(int& jobs);
FlagSpec MetricFlag(std::vector<std::string>& globs);
FlagSpec MatchFlag(std::vector<std::string>& globs);
FlagSpec PartialFlag(bool& partial);
FlagSpec AssumeFreshFlag(bool& assume_fresh);
FlagSpec PushFlag(bool& push);
FlagSpec LastFlag(int& records);
FlagSpec MaxRegressionFlag(std::vector<std::string>& limits);

// The rule that --max-regression, --metric and --match make. It has no limit without the first.
absl::StatusOr<Rule> RuleOfFlags(const std::vector<std::string>& limits,
                                 const std::vector<std::string>& metrics,
                                 const std::vector<std::string>& matches);

// --config, --source and --testbed.
Flags ProjectFlags(ProjectOptions& project, std::vector<std::string>& sources);
// How to read files, and --jobs.
Flags InputFlags(InputOptions& input);
// The two above, and what says how to judge a change.
Flags GateFlags(GateOptions& gate);
// --format, --report and --all.
Flags OutputFlags(OutputOptions& output);
// Those, with --strict and --tree.
Flags VerdictFlags(OutputOptions& output);

}  // namespace noworse
