#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "io/job.h"

// How the command line says to measure. What it sets wins over a source's own keys.
namespace noworse {

using Names = std::set<std::string, std::less<>>;

struct MeasureOptions {
  Seconds budget = std::chrono::minutes(5);
  Seconds setup_timeout = std::chrono::minutes(30);
  std::optional<HarnessKind> harness;
  std::vector<Instrument> instruments;
  bool in_turns = false;
  bool use_cache = true;
  Patterns match;
  std::map<std::string, Names> only;  // A source that is here has only these series measured.

  bool Wants(const Source& source, std::string_view name) const {
    const auto names = only.find(source.name);
    return (match.empty() || MatchesAny(match, name)) &&
           (names == only.end() || names->second.contains(name));
  }
  bool WantsAll(const Source& source) const { return match.empty() && !only.contains(source.name); }
};

// What to do with each benchmark of a source that has `measure`.
struct Instruments {
  bool time = true;
  bool instructions = false;
  bool count_failures = true;
  bool are_default = true;  // Nothing asked for them.
};

// A rule that needs `instructions` asks for them too.
Instruments InstrumentsFor(const Source& source, std::span<const Rule> rules,
                           const MeasureOptions& options);

}  // namespace noworse
