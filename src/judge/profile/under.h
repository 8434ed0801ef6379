#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "model/run.h"

// Narrows a profile to the cost that is reached through some callers.
namespace noworse {

// Tells by its name whether a symbol is one of the callers. Unset stands for the whole profile.
using Callers = std::function<bool(std::string_view name)>;

// By row: whether it is one of the callers.
std::vector<bool> MarkCallers(const Run& run, const Callers& callers);

// The profile's column `whole`, counting only what is reached through one of the callers, their own
// cost included. A symbol that is never reached that way has no value.
Column ColumnUnder(const Run& run, const Column& whole, const Callers& callers);

}  // namespace noworse
