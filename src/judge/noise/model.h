#pragma once

#include <memory>
#include <optional>

#include "judge/noise/evidence.h"
#include "judge/profile/call_paths.h"

// The interface of the noise models. There are three: history, shares and pairs.
namespace noworse {

// Weighs the series of one metric against their noise. The table must outlive it.
class NoiseModel {
 public:
  explicit NoiseModel(const MetricTable& table) : table_(table), comparison_(table.comparison()) {}
  virtual ~NoiseModel() = default;

  // False for a series that is judged by its bare values. The functions below take only a series
  // that is covered.
  virtual bool Covers(Item item) const { return table_.IsNoisy(item); }
  // The values that stand for each side.
  virtual Values Estimate(Item item) const = 0;
  // Unset when the series is within the limit. `paths` is null, or has those that end in the item.
  virtual std::optional<Evidence> Test(Item item, const Limit& limit,
                                       const CallPaths* paths) const = 0;
  // The 95% interval of the change, in percent, where the model has one.
  virtual std::optional<Interval> IntervalOf(Item /*item*/) const { return std::nullopt; }
  // The end of the baseline's runs that the estimate rests on.
  virtual Runs Window(Item /*item*/) const { return comparison_.baseline_runs(); }
  // Whether the series could raise a false alarm, and so counts as a test. It depends on the
  // baseline alone, so that no regression can raise the bar for another.
  virtual bool CountsAsTest(Item item) const {
    return table_.IsNoisyInBaseline(item) && table_.InBaseline(item);
  }
  // More tests than this do not make a false alarm any likelier.
  virtual size_t most_tests() const { return SIZE_MAX; }

 protected:
  const MetricTable& table_;
  const Comparison& comparison_;
};

// The model that suits the metric and how it was measured. If `pairs` is set, it has the series
// that were measured again in pairs, and must outlive the model.
std::unique_ptr<const NoiseModel> MakeNoiseModel(const MetricTable& table,
                                                 const Comparison* pairs = nullptr);

}  // namespace noworse
