#pragma once

#include <string>

// The man page, in roff.
namespace noworse {

// noworse(1), in roff.
std::string ManPage();

}  // namespace noworse
