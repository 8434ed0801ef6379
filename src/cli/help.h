#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/commands.h"

// The text of --help, and the parts of it that the man page shares.
namespace noworse {

inline constexpr std::string_view kTagline =
    "a regression gate over code metrics, benchmarks and profiles";
inline constexpr std::string_view kExitStatuses =
    "0 pass or inconclusive, 1 a rule failed, 2 could not judge";
std::span<const Example> GeneralExamples();
// The flags that stand in place of a command. They set no field.
std::vector<FlagSpec> GeneralFlags();

std::string GeneralHelp();
std::string HelpFor(const CommandSpec& command);

// "noworse diff BASE NEW [FLAGS]".
std::string Usage(const CommandSpec& command);

// "--config FILE", "--allow-missing-baseline[=SOURCE]".
std::string Synopsis(const FlagSpec& flag);
// Its help, with its choices and whether it may be repeated.
std::string Explanation(const FlagSpec& flag);

}  // namespace noworse
