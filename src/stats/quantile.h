#pragma once

#include <span>

// Order statistics.
namespace noworse::stats {

// Linearly interpolated. Reorders `values`, which must not be empty.
double Quantile(std::span<double> values, double fraction);

inline double Median(std::span<double> values) { return Quantile(values, 0.5); }

}  // namespace noworse::stats
