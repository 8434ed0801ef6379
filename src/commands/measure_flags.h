#pragma once

#include <string>
#include <vector>

#include "commands/flags.h"
#include "sources/options.h"

// The flags of the verbs that run a project's commands.
namespace noworse {

struct MeasureArguments {
  std::string budget;
  std::string setup_timeout;
  std::string harness;
  std::vector<std::string> instruments;
  std::vector<std::string> matches;
  bool in_turns = false;
  bool no_cache = false;

  // --harness, --instrument, --match and --setup-timeout.
  Flags WhatFlags();
  // --budget, --in-turns and --no-cache.
  Flags PairFlags();
  FlagSpec SetupTimeoutFlag();

  absl::StatusOr<MeasureOptions> Parse() const;
};

}  // namespace noworse
