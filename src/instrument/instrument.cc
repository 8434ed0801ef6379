#include "instrument/instrument.h"

#include <algorithm>
#include <cmath>

namespace noworse {

std::span<const Instrument* const> Instruments() {
  static const Instrument* const kAll[] = {&TheClock(), &InstructionCounter(), &MemoryCounter(),
                                           &SystemCallCounter()};
  return kAll;
}

void Habits::Merge(const Habits& other) {
  iterations = std::min(iterations, other.iterations);
  own_iterations = std::min(own_iterations, other.own_iterations);
  least_seconds = std::max(least_seconds, other.least_seconds);
  mostly_waits |= other.mostly_waits;
  needs_warm_up |= other.needs_warm_up;
  is_always_long &= other.is_always_long;
}

double StretchOf(size_t nth) { return std::exp2(static_cast<double>(nth % 3) / 3); }

double ValueOf(const Run& run, std::string_view metric) {
  const Column* column = run.FindColumn(metric, 0);
  return column != nullptr ? column->At(0) : kAbsent;
}

Observations ForEachReport(
    const Batch& batch, const Finished& finished,
    const std::function<absl::StatusOr<Observation>(const std::string&, const Run&)>& observe) {
  Observations all;
  for (size_t i = 0; i < finished.reports.size(); ++i) {
    const absl::StatusOr<Run>& report = finished.reports[i];
    all.push_back(report.ok() ? observe(batch.names()[i], *report) : report.status());
  }
  return all;
}

}  // namespace noworse
