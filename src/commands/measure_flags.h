#pragma once

#include <string>
#include <vector>

#include "commands/flags.h"
#include "project/project.h"
#include "sources/options.h"
#include "sources/supply.h"

// The flags of the verbs that run a project's commands.
namespace noworse {

struct MeasureArguments {
  std::string budget;
  std::string setup_timeout;
  std::string harness;
  std::string shard;
  std::vector<std::string> instruments;
  std::vector<std::string> matches;
  bool measure = false;
  bool in_turns = false;
  bool no_cache = false;

  // --harness, --instrument, --match, --shard and --setup-timeout.
  Flags WhatFlags();
  // --budget, --in-turns and --no-cache.
  Flags PairFlags();
  // --measure, --assume-fresh and --setup-timeout.
  Flags FreshnessFlags(InputOptions& input);
  FlagSpec SetupTimeoutFlag();

  absl::StatusOr<MeasureOptions> Parse() const;
  absl::Status CheckAgainst(const InputOptions& input) const;
  // The project's supply, in which --measure has made the stale among the sources.
  absl::StatusOr<Supply> SupplyOf(const Project& project, const std::vector<const Source*>& sources,
                                  const InputOptions& input, Progress& progress) const;
};

}  // namespace noworse
