#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Change point detection.
namespace noworse::stats {

// The indices at which a noisy sequence moves to a new level and stays there for at least two
// values, in rising order. A step must dwarf the scatter on both of its sides, so that a slow spell
// of a shared machine is none, and be at least `least_step`. A last value that is back at the
// level before needs no second.
std::vector<size_t> FindSteps(std::span<const double> values, double least_step);

// As FindSteps(), for amounts whose noise grows with them, such as times. A step is at least 1%.
std::vector<size_t> FindRelativeSteps(std::span<const double> values);

}  // namespace noworse::stats
