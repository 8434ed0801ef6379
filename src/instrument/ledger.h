#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "instrument/ledger_format.h"
#include "model/run.h"
#include "model/traits.h"

// Reads what src/preload/ledger.cc noted of a process, and finds the timed loop in it.
namespace noworse::ledger {

// The time from one reading of the clock to a later one. Readings are counted from the first.
struct Stretch {
  uint64_t from = 0;
  uint64_t to = 0;
};

using Readings = std::vector<uint64_t>;  // Those of one caller, in order.

// For a time that a harness reports with all the digits of a double.
inline double LeewayOf(double nanoseconds) { return 0.5 + 1e-14 * nanoseconds; }

struct Ledger {
  static absl::StatusOr<Ledger> Read(const std::string& path);
  // That of the process that read the clock most, or an empty one.
  static absl::StatusOr<Ledger> OfHarness(std::span<const std::string> paths);

  // The stretches that the harness added up to `nanoseconds`, give or take `leeway`: the one loop,
  // or its parts between pauses. Of several that fit, it is the latest. Empty if none does.
  std::vector<Stretch> FindLoop(double nanoseconds, double leeway) const;
  // The stretches of several loops, given the running total of their times after each. Empty unless
  // all are found. It needs the option kCallers.
  std::vector<Stretch> FindLoops(std::span<const double> running_times) const;
  // For Traits::Loop::kBetweenReadings: the loop that the report tells of.
  std::vector<Stretch> FindLoop(const Run& report, const Traits& traits) const;
  const Reading& At(uint64_t reading) const { return readings[reading - first_reading]; }
  std::map<uint64_t, Readings> ByCaller(Stretch range) const;
  double LengthOf(Stretch stretch) const {
    return static_cast<double>(At(stretch.to).nanoseconds - At(stretch.from).nanoseconds);
  }
  Totals AllocatedIn(std::span<const Stretch> stretches) const;

  std::string process;  // Its id.
  Header header{};
  uint64_t first_reading = 0;  // Those before it are lost.
  std::vector<Reading> readings;
  std::vector<Tally> tallies;
  std::vector<Meters> workers;
  std::vector<Sample> samples;
  std::vector<Object> objects;
};

}  // namespace noworse::ledger
