#pragma once

#include "base/status.h"
#include "judge/compare/comparison.h"
#include "update/merge.h"

// Makes the baseline that keeps the gains in coverage or in a linter's findings, and nothing else.
namespace noworse {

// Fixed findings go, and those that stay get their current files and fingerprints. A file's
// coverage is taken whole, if nothing in it got worse. `taken` counts the rows that have changed.
absl::StatusOr<Merged> KeepLineGains(const Comparison& comparison, const AcceptScope& scope);

}  // namespace noworse
