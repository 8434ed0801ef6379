#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "stats/significance.h"

// The tests for sampled shares, which docs/statistics.md explains.
namespace noworse::stats {

// Fewer samples than this in a symbol prove nothing, however large its share.
inline constexpr double kHandfulOfSamples = 10;

struct Share {
  double fraction = 0;  // From 0 to 1.
  double samples = 0;   // In the whole profile.
};

struct ShareTest {
  Signal signal;           // Positive for a rise, on the arcsine scale.
  double spread = 0;       // Between past runs, as a fraction.
  double to_fraction = 0;  // Turns a small effect into a fraction.
};

// As FindSteps(), for shares of which `whole` is all.
std::vector<size_t> FindShareSteps(std::span<const double> shares, double whole);

// Where the last level of a share's history starts.
size_t StartOfLastShareLevel(std::span<const Share> past);

// Sampling error, widened by how much more than that the past runs vary. Neither side is empty.
ShareTest TestShares(std::span<const Share> past, std::span<const Share> current);

// Sampling error alone, against a fixed fraction.
ShareTest TestShareAgainst(double bound, std::span<const Share> current);

struct ShareMove {
  double ratio = 1;     // Of the new share to the old.
  double fraction = 0;  // The old share.
};

// Whether two ratios are the same but for noise.
bool Agree(double a, double b);

// The factor by which the share of an unchanged symbol moved: the one that most symbols agree on.
// `by_events`, the old count of events to the new, only breaks a tie. It is a tie, too, when many
// small symbols stand against several that hold a third of the profile.
double CommonRatio(std::span<const ShareMove> moves, std::optional<double> by_events);

}  // namespace noworse::stats
