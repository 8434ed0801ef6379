#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "instrument/instrument.h"
#include "model/names.h"
#include "model/shard.h"

// How the command line says to measure. What it sets wins over a source's own keys.
namespace noworse {

inline constexpr Seconds kBudgetOfBenchmark = std::chrono::seconds(10);

struct MeasureOptions {
  std::optional<Seconds> budget;  // Unset: by the number of benchmarks.
  Seconds setup_timeout = std::chrono::minutes(30);
  std::string harness;
  std::vector<std::string> instruments;
  bool in_turns = false;
  bool use_cache = true;
  Shard shard;
  Patterns match;
  std::map<std::string, Names> only;  // A source that is here has only these series measured.

  Seconds BudgetFor(size_t benchmarks) const {
    return budget.value_or(std::chrono::minutes(5) + benchmarks * kBudgetOfBenchmark);
  }
  bool Wants(const Source& source, std::string_view name) const {
    const auto names = only.find(source.name);
    return (match.empty() || MatchesAny(match, name)) &&
           (names == only.end() || names->second.contains(name));
  }
  bool WantsAll(const Source& source) const { return match.empty() && !only.contains(source.name); }
};

// An instrument other than the clock.
struct Count {
  const Instrument* instrument;
  // The metrics that the user asked for, by the instrument or by a rule. Any other may be missing.
  Names required;
};

// What to do with each benchmark of a source that has `measure`.
struct InstrumentChoice {
  bool times = true;
  std::vector<Count> counts;
  bool simulates_failures = true;
  bool is_default = true;  // The user named no instrument, and no rule asks for instructions.
};

// If no instrument is named, they are time, memory, and each whose metric a rule needs.
InstrumentChoice InstrumentsFor(const Source& source, std::span<const Rule> rules,
                                const MeasureOptions& options);

}  // namespace noworse
