#pragma once

#include <cstdint>

#include "model/metric.h"
#include "model/report.h"
#include "model/run.h"

// The arithmetic of a change: a series' value on both sides, and a limit that it must not cross.
namespace noworse {

// A side that has no value has kAbsent.
struct Values {
  double baseline = kAbsent;
  double current = kAbsent;

  double gain() const { return current - baseline; }
};

// Whether `a` is above `b` by more than the rounding of floating point.
bool Exceeds(double a, double b);

// One of regressed, improved and unchanged; changed, for a metric with no direction.
Change ChangeOf(const Values& values, Better better);

struct Limit {
  enum class Type : uint8_t { kRegression, kMax, kMin };

  // A limit that any move in that direction crosses.
  static Limit AnyChange(bool rising) { return {.rising = rising}; }

  Type type = Type::kRegression;
  bool rising = true;  // It is a rise that crosses the limit.
  // A regression must exceed both of these. Under a ratchet they are its slack.
  double percent = 0;
  double amount = 0;
  // The amount shrinks to this share of the baseline, but not below a sixteenth of itself.
  double most_percent_of_amount = kAbsent;
  // For a max or a min. Under a ratchet, a baseline that is past the bound takes its place.
  double bound = 0;
  bool ratchet = false;

  bool has_slack() const { return ratchet && (amount > 0 || percent > 0); }
  // Whether the threshold depends on this baseline, which may be kAbsent.
  bool RestsOn(double baseline) const;
  // The worst value allowed; kAbsent when that needs a baseline and there is none.
  double Threshold(double baseline) const;
  bool IsCrossed(const Values& values) const {
    return IsWorse(values.current, Threshold(values.baseline));
  }
  bool IsWorse(double a, double b) const { return rising ? Exceeds(a, b) : Exceeds(b, a); }
};

}  // namespace noworse
