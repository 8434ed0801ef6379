#include "readers/timing_statistics.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "base/text.h"
#include "model/units.h"

namespace noworse {
namespace {

// Each says less about how long something takes than the one before it.
enum class Statistic : uint8_t { kTypical, kExtreme, kSpread };

// A column of times, as its name describes it.
struct Timing {
  Metric* metric = nullptr;
  Statistic statistic = Statistic::kTypical;
  std::set<std::string> subject;  // The words that say what was timed.
};

Timing DescribeTiming(Metric& metric) {
  constexpr std::string_view kExtremes =
      " min max minimum maximum fastest slowest best worst lower upper low high lb ub ";
  constexpr std::string_view kSpreads =
      " stddev stdev std sd dev deviation stderr se sem err error variance var mad iqr range spread"
      " ci confidence margin moe ";
  constexpr std::string_view kFillers = " latency duration standard bound interval of per op iter ";
  std::string name = ReplaceAll(Lower(metric.name), "time", " ");
  for (const std::string_view sign : {"\u00B1", "+/-"}) name = ReplaceAll(name, sign, " error ");
  std::ranges::replace_if(name, [](char c) { return !IsLetter(c); }, ' ');
  Timing timing = {.metric = &metric};
  for (const std::string_view word : Words(name)) {
    const std::string listed = Cat(" ", word, " ");
    if (Contains(kSpreads, listed)) {
      timing.statistic = Statistic::kSpread;
    } else if (Contains(kExtremes, listed)) {
      timing.statistic = std::max(timing.statistic, Statistic::kExtreme);
    } else if (!Contains(kFillers, listed) && !ParseUnit(word)) {
      timing.subject.emplace(word);
    }
  }
  return timing;
}

}  // namespace

void MarkTimingStatistics(Run& run) {
  std::vector<Timing> timings;
  for (Column& column : run.columns) {
    if (column.metric.unit == kNanoseconds && column.metric.better != Better::kNone)
      timings.push_back(DescribeTiming(column.metric));
  }
  for (const Timing& timing : timings) {
    const auto says_more = [&](const Timing& other) {
      return other.statistic < timing.statistic &&
             std::ranges::includes(other.subject, timing.subject);
    };
    if (timing.statistic != Statistic::kTypical && std::ranges::any_of(timings, says_more))
      timing.metric->better = Better::kNone;
  }
}

}  // namespace noworse
