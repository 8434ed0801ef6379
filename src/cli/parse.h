#pragma once

#include <span>
#include <string>

#include "commands/commands.h"

// Parses a command's flags and operands.
namespace noworse {

// Fills the command's fields from the arguments after its name. An unknown flag is an error.
absl::Status ParseArguments(const CommandSpec& command, std::span<const std::string> arguments);

}  // namespace noworse
