#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "instrument/instrument.h"
#include "sources/options.h"

// What has been observed of benchmarks, and the runs that the judge gets of it.
namespace noworse {

// Each of these runs has one row.
struct Observed {
  // A metric that an instrument could not give.
  struct Gap {
    std::string why;  // It reads after the name.
    bool is_required = false;
  };

  // Takes a count, or notes its gaps. If there are no times either, an error is the failure.
  void Take(const Count& count, const absl::StatusOr<Observation>& observation);
  // Whether the clock's samples have the metric. They then stand for it.
  bool IsTimedWith(std::string_view metric) const;
  // The median of a metric that the instrument gives, or kAbsent.
  double Typical(const Instrument& instrument, std::string_view metric) const;
  // Whether a count of the harness's own length disagrees with the instrument's counts so far. A
  // short count either misses a rare cost, or meets it and overstates it. A long count that gave
  // no figure has confirmed nothing, so it disagrees too.
  bool ShowsRareCost(const Instrument& instrument, const absl::StatusOr<Observation>& longer) const;
  // Drops the instrument's counts, and what explains them. Later counts must give the same metrics.
  void Forget(const Instrument& instrument);
  bool is_reached() const { return !samples.empty() || !counts.empty() || !failure.empty(); }

  std::string name;
  Traits traits;
  std::vector<RunPtr> samples;                             // From the clock.
  std::map<std::string_view, std::vector<RunPtr>> counts;  // By instrument.
  std::vector<RunPtr> explanations;                        // Only their breakdowns reach the judge.
  std::map<std::string_view, Gap> gaps;                    // By metric.
  Names owed;           // The metrics of counts that were dropped.
  std::string failure;  // It reads after the name.
};

enum class Failures : uint8_t { kAsFlaws, kLeftOut };

// So many runs for the judge. The nth has each benchmark's nth sample and nth counts, and the first
// has all else too. A benchmark that was not reached is left out. `place` names the program.
absl::StatusOr<std::vector<RunPtr>> AsRuns(std::span<const Observed> benchmarks, size_t count,
                                           Failures failures, const std::string& place);

// A warning for each reason why metrics are missing that nobody asked for.
std::vector<std::string> WarningsOnGaps(std::span<const Observed> benchmarks,
                                        const std::string& source);

// "a, b", or "12 benchmarks of SOURCE, such as a".
std::string Naming(const std::vector<std::string>& names, const std::string& source);

}  // namespace noworse
