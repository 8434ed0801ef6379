#include "judge/compare/limit.h"

#include <algorithm>
#include <cmath>

namespace noworse {

bool Exceeds(double a, double b) {
  constexpr double kRounding = 1e-12;
  return a - b > kRounding * std::max(std::abs(a), std::abs(b));
}

Change ChangeOf(const Values& values, Better better) {
  const bool rose = Exceeds(values.current, values.baseline);
  if (!rose && !Exceeds(values.baseline, values.current)) return Change::kUnchanged;
  if (better == Better::kNone) return Change::kChanged;
  return rose == (better == Better::kLower) ? Change::kRegressed : Change::kImproved;
}

bool Limit::RestsOn(double baseline) const {
  return type == Type::kRegression || (ratchet && IsWorse(baseline, bound));
}

double Limit::Threshold(double baseline) const {
  if (!RestsOn(baseline)) return bound;
  if (IsAbsent(baseline)) return baseline;
  const double floor =
      IsAbsent(most_percent_of_amount)
          ? amount
          : std::clamp(std::abs(baseline) * most_percent_of_amount / 100, amount / 16, amount);
  const double allowed = std::max(floor, std::abs(baseline) * percent / 100);
  return rising ? baseline + allowed : baseline - allowed;
}

}  // namespace noworse
