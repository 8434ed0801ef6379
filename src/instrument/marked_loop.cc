#include "instrument/marked_loop.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <ranges>

#include "instrument/instrument.h"
#include "stats/quantile.h"

namespace noworse::ledger {
namespace {

// A harness has fewer loops than this, so a caller that reads so often lies within one.
size_t MostOfCaller(const Traits& traits) {
  constexpr size_t kMostGrowingLoops = 256;
  return traits.repetitions + kMostGrowingLoops;
}

// What the other threads did in one loop, counted from the last.
Meters WorkersOf(const Ledger& ledger, const Traits& traits, size_t loop) {
  const size_t each = traits.threads - 1;
  if (ledger.workers.size() < each * (loop + 1)) return {};
  const auto end = ledger.workers.end() - static_cast<ptrdiff_t>(each * loop);
  return std::reduce(end - static_cast<ptrdiff_t>(each), end, Meters());
}

// A compiler may give a loop several exits. The meters stand still after each, so a loop is taken
// to last until the next start. If the harness runs something else in between, each loop ends at
// the next reading of some other caller. The likeliest way comes first.
std::vector<std::vector<Stretch>> WaysToEnd(std::span<const uint64_t> starts, uint64_t last,
                                            const std::map<uint64_t, Readings>& by_caller) {
  std::vector<Stretch> whole;
  whole.reserve(starts.size());
  for (size_t i = 0; i < starts.size(); ++i)
    whole.push_back({starts[i], i + 1 < starts.size() ? starts[i + 1] : last});
  std::vector<std::vector<Stretch>> ways = {whole};
  for (const auto& [caller, ends] : by_caller) {
    std::vector<Stretch> way;
    for (const auto& [from, to] : whole) {
      const auto end = std::ranges::upper_bound(ends, from);
      if (end != ends.end() && *end <= to) way.push_back({from, *end});
    }
    if (way.size() == whole.size()) ways.push_back(std::move(way));
  }
  return ways;
}

// The median of the loops' lengths, of all threads together.
double MedianOf(const Ledger& ledger, const Traits& traits, std::span<const Stretch> loops) {
  std::vector<double> lengths;
  for (const Stretch& loop : loops | std::views::reverse) {
    const Meters workers = WorkersOf(ledger, traits, lengths.size());
    // If the benchmark switched their timers too, this may be negative.
    const auto of_workers = static_cast<int64_t>(workers.nanoseconds);
    lengths.push_back(ledger.LengthOf(loop) + static_cast<double>(of_workers));
  }
  return stats::Median(lengths);
}

// The harness rounds each reading to a double, and those errors add up at random. A wider leeway
// would let any length pass for a whole number of quick iterations.
double RoundingIn(const Ledger& ledger, const Traits& traits) {
  return 8 * DBL_EPSILON * traits.threads * static_cast<double>(ledger.header.clock) *
         std::sqrt(static_cast<double>(ledger.header.switches));
}

// The iterations of a loop that has this length, or 0 if the report tells of no such loop. Where
// only aggregates are reported, the iterations follow from the length.
double IterationsOf(double length, double leeway, const Run& report, const Traits& traits) {
  const double known = std::fmax(ValueOf(report, kIterations),
                                 static_cast<double>(traits.fixed_iterations * traits.threads));
  // Where no shorter run can show which time is reported, too few iterations hide no allocation.
  const int guess = traits.may_report_mean && traits.sets_own_length ? traits.threads : 1;
  for (const double time : report.FindColumn(kCpuTime, 0)->SamplesAt(0)) {
    const double iterations = known > 0 ? known : std::round(length / time / guess);
    const auto fits = [&](int shares) {
      return std::abs(iterations * time * shares - length) <= leeway;
    };
    if (fits(1) || (traits.may_report_mean && fits(traits.threads))) return iterations;
  }
  return 0;
}

TimedWork WorkOf(const Ledger& ledger, const Traits& traits, const std::vector<Stretch>& loops) {
  Meters workers{};
  for (size_t loop = 0; loop < loops.size(); ++loop)
    workers = workers + WorkersOf(ledger, traits, loop);
  TimedWork own = WorkIn(ledger, loops).value_or(TimedWork());
  return {{own.allocated.count + workers.count, own.allocated.bytes + workers.bytes},
          [has = std::move(own.has)](const Sample& sample) {
            return sample.caller == kOfWorker || has(sample);
          }};
}

}  // namespace

void WatchTimer(const Traits& traits, const Readers& readers, Job& job) {
  job.environment.push_back(absl::StrCat(kTimerVariable, "=", MostOfCaller(traits)));
  job.environment.push_back(absl::StrCat(kReadersVariable, "=", absl::StrJoin(readers, " ")));
}

// The report has the time of each repetition, and the last loop is one of them. Or else it has only
// their median.
std::optional<CountedLoop> FindMarkedLoop(const Ledger& ledger, const Run& report,
                                          const Traits& traits) {
  const Column* column = report.FindColumn(kCpuTime, 0);
  if (column == nullptr) return std::nullopt;
  const size_t count = column->SamplesAt(0).size() == traits.repetitions ? 1 : traits.repetitions;
  const uint64_t end = ledger.header.readings;
  const std::map<uint64_t, Readings> by_caller = ledger.ByCaller({ledger.first_reading, end});
  for (uint64_t at = end; at-- > ledger.first_reading;) {
    const Readings& starts = by_caller.at(ledger.At(at).caller);
    if (at != starts.back() || ledger.At(at).stops_timer || starts.size() < count ||
        starts.size() >= MostOfCaller(traits))
      continue;
    for (const std::vector<Stretch>& loops :
         WaysToEnd(std::span(starts).last(count), end - 1, by_caller)) {
      const double iterations =
          IterationsOf(MedianOf(ledger, traits, loops), RoundingIn(ledger, traits), report, traits);
      if (iterations > 0)
        return CountedLoop{WorkOf(ledger, traits, loops), iterations * static_cast<double>(count)};
    }
  }
  return std::nullopt;
}

Readers ReadersIn(const Ledger& ledger) {
  Readers readers;
  for (const Reading& reading : ledger.readings | std::views::reverse) {
    if (readers.size() < kMostReaders && std::ranges::count(readers, reading.reader) == 0)
      readers.push_back(reading.reader);
  }
  return readers;
}

std::vector<Readers> ChoicesOf(const Readers& readers) {
  constexpr size_t kMostChoices = 64;
  std::vector<Readers> choices = {{}};
  for (const uint32_t reader : readers) {
    for (size_t i = 0, known = choices.size(); i < known; ++i) {
      choices.push_back(choices[i]);
      choices.back().push_back(reader);
    }
  }
  choices.erase(choices.begin());
  std::ranges::stable_sort(choices, {}, &Readers::size);
  choices.resize(std::min(choices.size(), kMostChoices));
  return choices;
}

}  // namespace noworse::ledger
