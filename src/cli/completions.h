#pragma once

#include <string>

// Scripts that complete commands, flags and their values.
// The completion scripts for bash, zsh and fish.
namespace noworse {

std::string BashCompletions();
std::string ZshCompletions();
std::string FishCompletions();

}  // namespace noworse
