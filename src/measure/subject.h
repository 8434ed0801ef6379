#pragma once

#include <array>
#include <future>
#include <map>
#include <string>
#include <vector>

#include "judge/compare/comparison.h"
#include "measure/options.h"

// One source's two sides, as the loop of pairs sees them.
namespace noworse {

// Indices of an array that has something for each side.
inline constexpr size_t kBaseline = 0;
inline constexpr size_t kCurrent = 1;

// No series gets more pairs, however quick they are.
inline constexpr size_t kMostPairs = 4000;

// What the verdict so far says of a source, by the names of its series.
struct Doubts {
  std::map<std::string, bool, std::less<>> unsettled;  // Whether it looks past its limit.
  Names slower;                                        // Those whose time fails or warns.
};

struct Remarks {
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::vector<std::string> checkouts;  // Folders that the reader of a report will not find.
};

// Time running out is an error only in Start().
class Subject {
 public:
  virtual ~Subject() = default;

  // Measures everything once.
  virtual absl::Status Start(Deadline deadline) = 0;
  // Both return whether there was anything to do.
  virtual absl::StatusOr<bool> MeasureMore(const Doubts& doubts, Deadline deadline) = 0;
  virtual absl::StatusOr<bool> CountSlower(const Doubts& /*doubts*/, Deadline /*deadline*/) {
    return false;
  }
  virtual bool may_count() const { return false; }

  // Each side's runs so far, in pairs. The baseline has none once it is lost.
  virtual absl::StatusOr<std::array<std::vector<RunPtr>, 2>> Runs() const = 0;
  virtual Names SameWork() const { return {}; }
  virtual size_t pair_count() const = 0;
  virtual void Remark(Remarks& remarks) const = 0;

  // Why the baseline could not be measured, if so. The current side then goes on alone.
  const absl::Status& baseline_status() const { return baseline_status_; }
  void LoseBaseline(absl::Status why) { baseline_status_ = std::move(why); }

 private:
  absl::Status baseline_status_;
};

// Calls `measure` for both sides at once, starting with `first`.
template <typename Measure>
auto BothAtOnce(size_t first, const Measure& measure) {
  std::array<decltype(measure(first)), 2> results;
  auto earlier = std::async(std::launch::async, measure, first);
  auto later = std::async(std::launch::async, measure, 1 - first);
  results[first] = earlier.get();
  results[1 - first] = later.get();
  return results;
}

// Whether an error is no fault of the program that was measured.
inline bool IsCutShort(const absl::Status& status) {
  return absl::IsCancelled(status) || absl::IsDeadlineExceeded(status);
}

}  // namespace noworse
