#pragma once

#include <vector>

#include "judge/check/resolve.h"
#include "judge/explain/causes.h"

// Finds the lines behind a finding on coverage or on a linter's findings.
namespace noworse {

// A linter's new findings, or the touched lines that are not covered; for an aggregate, those of
// its parts. A finding that may be the new one is listed where that cannot be told.
std::vector<Location> LocationsOf(const Check& check, Item item, const SourceFiles& files);

// The parts that did most to worsen an exact sum or total, largest first.
std::vector<Cause> PartsBehind(const Check& check);

// Warnings of findings that took the place of fixed ones, so that the count did not rise.
std::vector<std::string> FindReplacedFindings(const Check& check);

}  // namespace noworse
