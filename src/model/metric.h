#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/kind.h"

// What a metric means: its unit, direction and kind.
namespace noworse {

enum class Better : uint8_t { kLower, kHigher, kNone };

// A reader declares a metric's meaning once; nothing downstream guesses it from the name.
struct Metric {
  std::string name;
  std::string unit;  // Canonical: see units.h.
  Better better = Better::kLower;
  Kind kind = Kind::kCode;
  // Varies from run to run by nature: a time, a rate, cycles, a sampled share. Any other series is
  // exact unless its own samples disagree.
  bool noisy = false;
  // A count that is only nearly exact repeats within this many percent. Not stored.
  double tolerance = 0;
  // Neither its unit nor its name tells which way is better. Not stored, and not compared.
  bool direction_assumed = false;

  const KindPolicy& policy() const { return PolicyOf(kind); }

  bool operator==(const Metric& other) const {
    return name == other.name && unit == other.unit && better == other.better &&
           kind == other.kind && noisy == other.noisy && tolerance == other.tolerance;
  }
};

// The metrics of a benchmark, per iteration.
inline constexpr std::string_view kTime = "time";
inline constexpr std::string_view kCpuTime = "cpu_time";
inline constexpr std::string_view kInstructions = "instructions";
inline constexpr std::string_view kAllocsPerOp = "allocs_per_op";
inline constexpr std::string_view kBytesPerOp = "bytes_per_op";
inline constexpr std::string_view kSyscallsPerOp = "syscalls_per_op";
inline constexpr std::string_view kPeakMemory = "peak_memory";
// How many iterations those figures rest on. A reader gives it only when it is asked to.
inline constexpr std::string_view kIterations = "iterations";

// What stands in for time in the causes of a benchmark.
inline constexpr std::string_view kSimulatedCycles = "simulated_cycles";
inline constexpr std::string_view kLinesRun = "lines_run";

// Ends the name of a stored column that is no measurement. It has what a series was before it used
// some of its ratchet's slack.
inline constexpr std::string_view kBeforeSlack = " before slack";

// The metrics of a profile. Shares are in percent of the whole, costs in events.
inline constexpr std::string_view kSelf = "self";
inline constexpr std::string_view kTotal = "total";
inline constexpr std::string_view kSelfCost = "self_cost";
inline constexpr std::string_view kTotalCost = "total_cost";

constexpr bool IsProfileMetric(std::string_view name) {
  return name == kSelf || name == kTotal || name == kSelfCost || name == kTotalCost;
}

// The meaning that a canonical unit implies: times and rates are noisy, and rates better higher.
Metric MetricFor(std::string_view name, std::string_view unit, Kind kind);

std::string_view NameOf(Better better);
std::optional<Better> ParseBetter(std::string_view name);

}  // namespace noworse
