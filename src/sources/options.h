#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "instrument/instrument.h"
#include "model/names.h"

// How the command line says to measure. What it sets wins over a source's own keys.
namespace noworse {

struct MeasureOptions {
  Seconds budget = std::chrono::minutes(5);
  Seconds setup_timeout = std::chrono::minutes(30);
  std::string harness;
  std::vector<std::string> instruments;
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
struct InstrumentChoice {
  bool times = true;
  std::vector<const Instrument*> counters;
  bool simulates_failures = true;
  bool is_default = true;  // Neither the user nor a rule asked for an instrument.
};

// If no instrument is named, a rule that needs one's metric asks for it.
InstrumentChoice InstrumentsFor(const Source& source, std::span<const Rule> rules,
                                const MeasureOptions& options);

}  // namespace noworse
