#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "judge/noise/shares.h"
#include "model/pattern.h"

// Some series of one metric with the model of their noise, and the changes in them. A Check adds a
// rule's limits to this; a verb that gates nothing uses it bare.
namespace noworse {

struct SeriesChange {
  Item item = 0;
  // Added, removed, renamed or unchanged; changed, for any other move of the value.
  Change change = Change::kChanged;
  Values values;
};

// It shares the ownership of all that it refers to, and is cheap to copy.
struct Selection {
  // Every item of one of the comparison's tables, narrowed to the callers if those are set.
  static Selection Of(const ComparisonPtr& comparison, const MetricTable& table,
                      const Callers& under = nullptr, const ComparisonPtr& pairs = nullptr);

  ComparisonPtr comparison;
  ComparisonPtr pairs;  // The series that were measured again in pairs. May be null.
  std::shared_ptr<const MetricTable> table;
  std::shared_ptr<const NoiseModel> noise;
  std::shared_ptr<const ShareModel> shares;  // Null for all but a profile.
  Callers under;
  std::shared_ptr<const Selection> parts;  // Of an aggregate.
  // The limits that it is for. An aggregate may have other parts for each kind.
  enum class Scope : uint8_t { kAll, kRegression, kBounds } scope = Scope::kAll;
  ItemSet items;
  Better better = Better::kLower;
  bool direction_assumed = false;
  bool weigh_noise = true;  // Else the bare values meet the bare limit.
  // The same metric in `pairs`. It stands in for a series that is newer than the stored baseline.
  std::shared_ptr<const Selection> in_pairs;

  Values Estimate(Item item) const;
  // Unset when the series is within the limit.
  std::optional<Evidence> Test(Item item, const Limit& limit,
                               const CallPaths* paths = nullptr) const;
  // The test of whether a series moved at all, in the direction that it did.
  std::optional<Evidence> TestChange(Item item, const Values& values) const {
    return Test(item, Limit::AnyChange(values.gain() > 0));
  }
  // Passes over what has a fault. A symbol that enters or leaves a profile only changes its share.
  void ForEachChange(bool unchanged_too,
                     const std::function<void(const SeriesChange&)>& visit) const;
};

// What was looked for. If there is none of it, `why_none` says so; whether that is an error is for
// the caller to say.
template <typename T>
struct Found {
  T value;
  std::string why_none;

  bool is_none() const { return !why_none.empty(); }
};

// The series whose metric and name match. An empty list takes the default.
Found<std::vector<Selection>> SelectSeries(const ComparisonPtr& comparison, const Patterns& metrics,
                                           const Patterns& names);

// Says that neither side has a value of any of the selections. Empty if one has.
std::string WhyNoValue(std::span<const Selection> selections);

// Counts the tests among which each source's false alarms are shared. A benchmark's metrics move
// together, so an item counts once, however many of its series are tested.
class TestCount {
 public:
  void Add(const Selection& selection, const ItemSet& items);
  // The p-value at or below which a change in the selection is significant.
  double AlphaFor(const Selection& selection) const;

 private:
  std::map<const Comparison*, std::vector<bool>> tested_;
  std::map<std::string, size_t> by_source_;
};

TestCount CountTests(std::span<const Selection> selections);

}  // namespace noworse
