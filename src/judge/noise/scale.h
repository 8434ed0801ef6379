#pragma once

#include <algorithm>
#include <cmath>

// The scale on which the noise models compare values.
namespace noworse {

// A scale on which a difference is a relative change and worse is higher: the logarithm, or for a
// series that has a value with none, a fraction of its largest.
struct RelativeScale {
  bool rising = true;
  double unit = 0;  // 0 for the logarithm.

  double operator()(double value) const {
    const double scaled = unit > 0 ? value / unit : std::log(std::max(value, 1e-300));
    return rising ? scaled : -scaled;
  }
  double ValueAt(double point) const {
    const double scaled = rising ? point : -point;
    return unit > 0 ? scaled * unit : std::exp(scaled);
  }
};

}  // namespace noworse
