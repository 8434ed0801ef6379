#include "stats/steps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "stats/quantile.h"
#include "stats/significance.h"

namespace noworse::stats {
namespace {

constexpr size_t kShortestLevel = 2;
constexpr double kStepInDeviations = 4;
constexpr double kStepAlpha = 0.005;

// Sums over any stretch of the sequence in constant time.
class Moments {
 public:
  explicit Moments(std::span<const double> values) {
    for (const double value : values) {
      const double centred = value - values[0];
      sums_.push_back(sums_.back() + centred);
      squares_.push_back(squares_.back() + centred * centred);
    }
  }

  double Mean(size_t begin, size_t end) const {
    return (sums_[end] - sums_[begin]) / static_cast<double>(end - begin);
  }
  double Scatter(size_t begin, size_t end) const {
    const double mean = Mean(begin, end);
    return std::max(0.0, squares_[end] - squares_[begin] - mean * (sums_[end] - sums_[begin]));
  }

 private:
  std::vector<double> sums_ = {0};
  std::vector<double> squares_ = {0};
};

// Replaces a value that lies outside both neighbours by more than they differ from each other and
// than is usual: one stray run neither hides a step nor makes one.
std::vector<double> WithoutSpikes(std::span<const double> values) {
  std::vector<double> moves;
  for (size_t i = 1; i < values.size(); ++i) moves.push_back(std::abs(values[i] - values[i - 1]));
  const double usual = Median(moves);
  const auto is_stray = [&](double gap, double between_neighbours) {
    return std::abs(gap) > 2 * kStepInDeviations * std::max(usual, std::abs(between_neighbours));
  };
  std::vector<double> calm(values.begin(), values.end());
  for (size_t i = 1; i + 1 < values.size(); ++i) {
    const auto [low, high] = std::minmax(values[i - 1], values[i + 1]);
    const double nearest = std::clamp(values[i], low, high);
    if (is_stray(values[i] - nearest, high - low)) calm[i] = nearest;
  }
  const auto calm_end = [&](size_t end, size_t next, size_t beyond) {
    if (is_stray(values[end] - calm[next], calm[next] - calm[beyond])) calm[end] = calm[next];
  };
  const size_t last = values.size() - 1;
  calm_end(0, 1, 2);
  calm_end(last, last - 1, last - 2);
  return calm;
}

// Binary segmentation, all the way down: a split that looks weak may be so only because of a
// second step inside one of its halves.
std::vector<size_t> CandidateBounds(const Moments& moments, size_t size) {
  std::vector<size_t> bounds = {0, size};
  for (size_t i = 0; i + 1 < bounds.size();) {
    const size_t begin = bounds[i];
    const size_t end = bounds[i + 1];
    size_t best = 0;
    double least = moments.Scatter(begin, end);
    for (size_t at = begin + kShortestLevel; at + kShortestLevel <= end; ++at) {
      const double scatter = moments.Scatter(begin, at) + moments.Scatter(at, end);
      if (scatter < least) {
        least = scatter;
        best = at;
      }
    }
    if (best == 0) {
      ++i;
    } else {
      bounds.insert(bounds.begin() + static_cast<ptrdiff_t>(i) + 1, best);
    }
  }
  return bounds;
}

struct Split {
  double gain;  // The scatter that it explains.
  bool is_step;
};

Split WeighSplit(const Moments& moments, std::span<const size_t, 3> bounds, size_t size,
                 double least_step) {
  const auto before = static_cast<double>(bounds[1] - bounds[0]);
  const auto after = static_cast<double>(bounds[2] - bounds[1]);
  const double step =
      std::abs(moments.Mean(bounds[1], bounds[2]) - moments.Mean(bounds[0], bounds[1]));
  const double freedom = before + after - 2;
  const double deviation = std::sqrt(
      (moments.Scatter(bounds[0], bounds[1]) + moments.Scatter(bounds[1], bounds[2])) / freedom);
  const double weight = 1 / before + 1 / after;
  const Signal signal = {.effect = step,
                         .scale = std::max(deviation, 1e-12) * std::sqrt(weight),
                         .degrees_of_freedom = freedom};
  const auto places = static_cast<double>(size);
  return {step * step / weight,
          step >= least_step && step >= kStepInDeviations * deviation &&
              signal.PValue() * places * places / (before + after) <= kStepAlpha};
}

// Drops the weakest split that is no step, until only steps are left.
std::vector<size_t> WithoutWeakSplits(const Moments& moments, const std::vector<size_t>& bounds,
                                      double least_step) {
  const size_t size = bounds.back();
  std::map<size_t, double> gains;  // By bound.
  std::set<std::pair<double, size_t>> weak;
  for (const size_t bound : bounds) gains[bound] = 0;
  const auto weigh = [&](std::map<size_t, double>::iterator at) {
    if (at->first == 0 || at->first == size) return;
    weak.erase({at->second, at->first});
    const std::array around = {std::prev(at)->first, at->first, std::next(at)->first};
    const Split split = WeighSplit(moments, around, size, least_step);
    at->second = split.gain;
    if (!split.is_step) weak.emplace(split.gain, at->first);
  };
  for (auto at = gains.begin(); at != gains.end(); ++at) weigh(at);
  while (!weak.empty()) {
    const auto next = gains.erase(gains.find(weak.extract(weak.begin()).value().second));
    weigh(std::prev(next));
    weigh(next);
  }
  std::vector<size_t> kept;
  kept.reserve(gains.size());
  for (const auto& [bound, gain] : gains) kept.push_back(bound);
  return kept;
}

}  // namespace

std::vector<size_t> FindSteps(std::span<const double> values, double least_step) {
  if (values.size() < 2 * kShortestLevel) return {};
  const std::vector<double> calm = WithoutSpikes(values);
  const Moments moments(calm);
  std::vector<size_t> bounds = CandidateBounds(moments, values.size());
  bounds = WithoutWeakSplits(moments, bounds, least_step);
  std::vector<size_t> steps(bounds.begin() + 1, bounds.end() - 1);
  if (!steps.empty() && values.back() != calm.back()) {
    const size_t begin = bounds[bounds.size() - 3];
    const double before = calm[0] + moments.Mean(begin, steps.back());
    const bool reverted =
        kStepInDeviations * 2 * std::abs(values.back() - before) < std::abs(calm.back() - before);
    if (reverted) steps.push_back(values.size() - 1);
  }
  return steps;
}

std::vector<size_t> FindRelativeSteps(std::span<const double> values) {
  constexpr double kLeastRelativeStep = 0.01;
  if (values.empty()) return {};
  const auto [least, most] = std::ranges::minmax(values);
  std::vector<double> scaled;
  scaled.reserve(values.size());
  for (const double value : values)
    scaled.push_back(least > 0 ? std::log(value) : value / std::max({most, -least, 1e-300}));
  return FindSteps(scaled, kLeastRelativeStep);
}

}  // namespace noworse::stats
