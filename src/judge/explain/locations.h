#pragma once

#include <vector>

#include "judge/check/resolve.h"
#include "judge/explain/causes.h"

// Finds the lines behind a finding on coverage or on a linter's findings.
namespace noworse {

// A linter's new findings, or the lines that are not covered and were touched or lost their tests;
// for an aggregate, those of its parts. None is left out, so that a report can count them.
std::vector<Location> LocationsOf(const Check& check, Item item, const SourceFiles& files);

// The parts that worsened an exact sum or total, largest first.
std::vector<Cause> PartsBehind(const Check& check);

}  // namespace noworse
