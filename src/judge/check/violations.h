#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "judge/check/resolve.h"
#include "judge/profile/flows.h"

// Holds each series to its check's limits, and collects the evidence on those that break one. No
// status is set here, since that depends on how many series were tested in all.
namespace noworse {

struct Violation {
  enum class Type : uint8_t { kPastLimit, kUnacceptedGain, kAdded, kRemoved };

  Item item = 0;
  Type type = Type::kPastLimit;
  Severity severity = Severity::kFail;
  const NamedLimit* limit = nullptr;  // Null for what was added or removed.
  Evidence evidence;
  std::vector<Item>
      path;  // In a profile, the call path that gained most: see CallPaths::SymbolsOf().

  // Unset for all but a value that rose past a limit that rests on its baseline. It is in
  // counts where those are exact.
  std::optional<Rise> AsRise(const Check& check) const;
};

struct CheckResult {
  const Check* check = nullptr;
  size_t checked = 0;  // Series.
  std::vector<Violation> violations;
};

struct Violations {
  std::vector<CheckResult> results;  // One for each check.
  TestCount tests;
};

// The table in which the check's rises are measured.
const MetricTable& TableOfRises(const Check& check);

// The checks must outlive the result.
Violations FindViolations(std::span<const Check> checks);

}  // namespace noworse
