#include "stats/shares.h"

#include <algorithm>
#include <cmath>

#include "stats/steps.h"

namespace noworse::stats {
namespace {

// Runs made close together vary less than runs do in general. So a short history is filled up to
// kEnoughRuns with runs that vary kAssumedDispersion times as much as sampling alone explains.
constexpr double kEnoughRuns = 15;
constexpr double kAssumedDispersion = 4;
constexpr double kShareTailFreedom = 50;
constexpr double kLeastAngleStep = 0.005;
constexpr double kLeastShareStep = 0.005;

// On this scale sampling error is the same for every share: a variance of 1 / (4 samples).
double Arcsine(double fraction) { return std::asin(std::sqrt(std::clamp(fraction, 0.0, 1.0))); }

struct ShareMean {
  double angle = 0;
  double variance = 0;  // Of one run, from sampling alone.
};

ShareMean MeanOf(std::span<const Share> shares) {
  ShareMean mean;
  const auto count = static_cast<double>(shares.size());
  for (const Share& share : shares) {
    mean.angle += Arcsine(share.fraction) / count;
    mean.variance += 1 / (4 * share.samples) / count;
  }
  return mean;
}

double MajorityRatio(std::span<const ShareMove> moves, std::optional<double> by_events) {
  std::vector<double> ratios(moves.size());
  std::ranges::transform(moves, ratios.begin(), &ShareMove::ratio);
  std::ranges::sort(ratios);
  const double upper = ratios[ratios.size() / 2];
  const double lower = ratios[ratios.size() / 2 - 1];
  if (ratios.size() % 2 == 0) return std::clamp(by_events.value_or(lower), lower, upper);
  // The middle symbol's peers are evenly split. The majority stands, unless the events say quite
  // precisely that it was the others that stayed the same.
  const bool events_dissent = by_events && Agree(*by_events, lower) &&
                              std::abs(*by_events - lower) < std::abs(*by_events - upper);
  return events_dissent ? lower : upper;
}

}  // namespace

bool Agree(double a, double b) {
  constexpr double kAgreement = 0.05;
  return std::abs(a - b) < kAgreement * b;
}

std::vector<size_t> FindShareSteps(std::span<const double> shares, double whole) {
  std::vector<double> angles(shares.size());
  std::ranges::transform(shares, angles.begin(),
                         [&](double share) { return Arcsine(share / whole); });
  std::vector<size_t> steps = FindSteps(angles, kLeastAngleStep);
  // Near the whole, the arcsine makes much of a sample or two.
  std::erase_if(steps, [&](size_t at) {
    return std::abs(shares[at] - shares[at - 1]) < kLeastShareStep * whole &&
           std::max(shares[at], shares[at - 1]) > whole / 2;
  });
  return steps;
}

size_t StartOfLastShareLevel(std::span<const Share> past) {
  std::vector<double> fractions(past.size());
  std::ranges::transform(past, fractions.begin(), &Share::fraction);
  const std::vector<size_t> steps = FindShareSteps(fractions, 1);
  return steps.empty() ? 0 : steps.back();
}

ShareTest TestShares(std::span<const Share> past, std::span<const Share> current) {
  const ShareMean before = MeanOf(past);
  const ShareMean after = MeanOf(current);
  const auto runs = static_cast<double>(past.size());
  const double assumed_runs = std::max(0.0, kEnoughRuns - (runs - 1));
  double scatter = kAssumedDispersion * assumed_runs;
  for (const Share& share : past)
    scatter += 4 * share.samples * std::pow(Arcsine(share.fraction) - before.angle, 2);
  const double dispersion = std::max(1.0, scatter / (runs - 1 + assumed_runs));
  const double variance =
      before.variance / runs + after.variance / static_cast<double>(current.size());
  const double slope = std::sin(before.angle + after.angle);
  return {.signal = {.effect = after.angle - before.angle,
                     .scale = std::sqrt(dispersion * variance),
                     .degrees_of_freedom = kShareTailFreedom},
          .spread = slope * std::sqrt(dispersion * before.variance),
          .to_fraction = slope};
}

ShareTest TestShareAgainst(double bound, std::span<const Share> current) {
  const ShareMean after = MeanOf(current);
  const double slope = std::sin(Arcsine(bound) + after.angle);
  return {.signal = {.effect = after.angle - Arcsine(bound),
                     .scale = std::sqrt(after.variance / static_cast<double>(current.size())),
                     .degrees_of_freedom = kShareTailFreedom},
          .spread = slope * std::sqrt(after.variance),
          .to_fraction = slope};
}

double CommonRatio(std::span<const ShareMove> moves, std::optional<double> by_events) {
  if (moves.size() < 2) return 1;
  const double majority = MajorityRatio(moves, by_events);
  if (!by_events || Agree(*by_events, majority)) return majority;
  size_t symbols = 0;
  double fraction = 0;
  for (const ShareMove& move : moves) {
    if (!Agree(*by_events, move.ratio) || Agree(majority, move.ratio)) continue;
    ++symbols;
    fraction += move.fraction;
  }
  return symbols > 1 && fraction > 1.0 / 3 ? *by_events : majority;
}

}  // namespace noworse::stats
