#include "experiment/count_pairs.h"

#include <algorithm>

#include "base/text.h"

namespace noworse {
namespace {

constexpr size_t kCountsOfADifference = 4;
constexpr size_t kMostCounts = 16;
constexpr size_t kMostFailuresChecked = 8;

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

std::vector<Trial> CountPairs::Plan(const Members& members, const Conditions& conditions) {
  std::vector<Trial> trials;
  for (const bool is_rare : {false, true}) {
    Members alike = members;
    std::erase_if(alike,
                  [&](const PairedBenchmark* each) { return HasRareCost(*each) != is_rare; });
    Conditions own = conditions;
    own.at_own_length |= is_rare;
    runner_.Plan(alike, instrument_, own, trials);
  }
  return trials;
}

absl::Status CountPairs::Take(const Members& members, Deadline deadline, Seconds then) {
  const auto take = [&](PairedBenchmark& each, const Pair& pair) {
    ++taken_[&each];
    each.TakeCount(count_, pair);
    return absl::OkStatus();
  };
  return runner_.Sweep(Cat("counting ", instrument_.name(), " of"),
                       Plan(members, {.deadline = deadline, .stretch = StretchOf(rounds_++)}), take,
                       then);
}

absl::Status CountPairs::CountAndExplain(const Members& members, Deadline deadline, Seconds then) {
  RETURN_IF_ERROR(Take(members, deadline, then));
  if (instrument_.repeats_exactly()) return absl::OkStatus();
  Members differing = members;
  for (size_t round = 1; round < kCountsOfADifference; ++round) {
    std::erase_if(differing, [&](const PairedBenchmark* each) {
      return !Differs(*each, false) || each->any().IsTimedWith(instrument_.metrics()[0]);
    });
    RETURN_IF_ERROR(Take(differing, deadline, then));
  }
  Members grown = members;
  std::erase_if(grown, [&](const PairedBenchmark* each) { return !Differs(*each, true); });
  return runner_.Sweep("finding what allocates in",
                       Plan(grown, {deadline, Conditions::Purpose::kCauses}), TakeCauses, then);
}

absl::Status CountPairs::Start(Deadline deadline, Seconds then) {
  return CountAndExplain(Where(benchmarks_, std::bind_front(&CountPairs::IsDue, this)), deadline,
                         then);
}

bool CountPairs::NeedsCheck(const PairedBenchmark& benchmark) const {
  return (!only_checked_ || std::ranges::count(*only_checked_, &benchmark) > 0) &&
         benchmark.Has(kCurrent) && IsDue(benchmark) && !checked_.contains(&benchmark) &&
         instrument_.CanCountLonger(benchmark.any().traits, benchmark.habits());
}

void CountPairs::SkipNeedlessChecks(const Agenda& agenda) {
  const auto is_gated = [&](std::string_view metric) { return agenda.gated.contains(metric); };
  only_checked_.reset();
  if (std::ranges::none_of(instrument_.metrics(), is_gated)) {
    only_checked_.emplace();
  } else if (agenda.has_verdict) {
    Members grown =
        Where(benchmarks_, [&](const PairedBenchmark& each) { return Differs(each, true); });
    grown.resize(std::min(grown.size(), kMostFailuresChecked));
    only_checked_ = std::move(grown);
  }
}

absl::StatusOr<bool> CountPairs::Check(Deadline deadline) {
  std::vector<Trial> trials =
      Plan(Where(benchmarks_, std::bind_front(&CountPairs::NeedsCheck, this)),
           {.deadline = deadline, .at_own_length = true});
  if (trials.empty()) return false;
  for (Trial& trial : trials) trial.skips_baseline = true;
  Members rare;
  rounds_ = 0;
  const auto take = [&](PairedBenchmark& each, const Pair& pair) {
    checked_[&each] = each.any().ShowsRareCost(instrument_, pair[kCurrent]);
    if (!HasRareCost(each)) return absl::OkStatus();
    for (const size_t side : {kBaseline, kCurrent}) {
      if (each.Has(side)) each.side(side)->Forget(instrument_);
    }
    taken_.erase(&each);
    rare.push_back(&each);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(
      runner_.Sweep(Cat("checking ", instrument_.name(), " of"), std::move(trials), take));
  RETURN_IF_ERROR(CountAndExplain(rare, deadline, {}));
  return true;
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
