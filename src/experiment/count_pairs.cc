#include "experiment/count_pairs.h"

#include <algorithm>

#include "base/text.h"

namespace noworse {
namespace {

constexpr size_t kCountsOfADifference = 4;
constexpr size_t kMostCounts = 16;

absl::Status TakeCauses(PairedBenchmark& benchmark, const Pair& pair) {
  for (const size_t side : {kBaseline, kCurrent}) {
    if (pair[side].ok() && pair[side]->run)
      benchmark.side(side)->explanations.push_back(pair[side]->run);
  }
  return absl::OkStatus();
}

}  // namespace

// Peak memory always differs a little.
bool CountPairs::Differs(const PairedBenchmark& benchmark, bool only_more) const {
  if (!benchmark.is_whole() || !IsDue(benchmark)) return false;
  return std::ranges::any_of(instrument_.metrics(), [&](std::string_view metric) {
    const double gain = benchmark.side(kCurrent)->Typical(instrument_, metric) -
                        benchmark.side(kBaseline)->Typical(instrument_, metric);
    return metric != kPeakMemory && (gain > 0 || (!only_more && gain < 0));
  });
}

absl::Status CountPairs::Take(const Members& members, Deadline deadline, Seconds then) {
  const auto take = [&](PairedBenchmark& each, const Pair& pair) {
    ++taken_[&each];
    each.TakeCount(count_, pair);
    return absl::OkStatus();
  };
  return runner_.Sweep(Cat("counting ", instrument_.name(), " of"), members, instrument_,
                       {deadline}, take, then);
}

absl::Status CountPairs::Start(Deadline deadline, Seconds then) {
  RETURN_IF_ERROR(
      Take(Where(benchmarks_, std::bind_front(&CountPairs::IsDue, this)), deadline, then));
  if (instrument_.repeats_exactly()) return absl::OkStatus();
  const auto needs_more = [&](const PairedBenchmark& each) {
    return Differs(each, false) && !each.any().IsTimedWith(instrument_.metrics()[0]);
  };
  for (size_t round = 1; round < kCountsOfADifference; ++round)
    RETURN_IF_ERROR(Take(Where(benchmarks_, needs_more), deadline, then));
  return runner_.Sweep(
      "finding what allocates in",
      Where(benchmarks_, [&](const PairedBenchmark& each) { return Differs(each, true); }),
      instrument_, {deadline, Conditions::Purpose::kCauses}, TakeCauses, then);
}

absl::StatusOr<bool> CountPairs::CountMore(const Agenda& agenda, Deadline deadline) {
  if (instrument_.repeats_exactly()) return false;
  const Members open = Where(benchmarks_, [&](const PairedBenchmark& each) {
    const auto series = agenda.unsettled.find(each.any().name);
    const auto is_open = [&](std::string_view metric) {
      return series->second.metrics.contains(metric) && !each.any().IsTimedWith(metric);
    };
    return series != agenda.unsettled.end() &&
           std::ranges::any_of(instrument_.metrics(), is_open) && taken_[&each] < kMostCounts;
  });
  RETURN_IF_ERROR(Take(open, deadline));
  return !open.empty();
}

}  // namespace noworse
