#pragma once

#include "model/pattern.h"

// How the names that patterns match relate. Each answers true only when it is sure.
namespace noworse {

// Whether `wide` matches every name that `narrow` does.
bool Covers(const Pattern& wide, const Pattern& narrow);

// As above, for selections: lists of which any may match, where an empty one selects everything.
bool Covers(const Patterns& wide, const Patterns& narrow);

// Whether no name is in both selections.
bool AreDisjoint(const Patterns& a, const Patterns& b);

}  // namespace noworse
