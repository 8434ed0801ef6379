#pragma once

#include <span>
#include <string>

#include "commands/console.h"

// Finds the command, runs it, and turns an error into exit status 2.
namespace noworse {

// The whole program, given the arguments after its own name. Returns the exit status.
int RunCli(std::span<const std::string> arguments, const Console& console);

}  // namespace noworse
