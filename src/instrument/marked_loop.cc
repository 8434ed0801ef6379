#include "instrument/marked_loop.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "instrument/instrument.h"

namespace noworse::ledger {
namespace {

// What the other threads did in one loop, counted from the last.
Meters WorkersOf(const Ledger& ledger, const Traits& traits, size_t loop) {
  const size_t each = traits.threads - 1;
  if (ledger.workers.size() < each * (loop + 1)) return {};
  const auto end = ledger.workers.end() - static_cast<ptrdiff_t>(each * loop);
  return std::reduce(end - static_cast<ptrdiff_t>(each), end, Meters());
}

TimedWork WithWorkers(TimedWork work, const Meters& workers) {
  return {{work.allocated.count + workers.count, work.allocated.bytes + workers.bytes},
          [has = std::move(work.has)](const Sample& sample) {
            return sample.caller == kOfWorker || has(sample);
          }};
}

// Any of the repetitions may be the last. Threads that read the process's clock report their mean
// time, and others their sum.
std::optional<CountedLoop> ByTime(const Ledger& ledger, std::span<const double> times,
                                  const Traits& traits, double iterations) {
  const Meters workers = WorkersOf(ledger, traits, 0);
  std::optional<CountedLoop> found;
  uint64_t latest = 0;
  for (const double time : times) {
    for (const int shares : {1, traits.threads}) {
      const double own = time * iterations * shares - static_cast<double>(workers.nanoseconds);
      if (ledger.first_reading > 0) {
        if (std::optional<TimedWork> work = WorkOfLastLoop(ledger, own))
          return CountedLoop{WithWorkers(*std::move(work), workers), iterations};
      } else if (const std::vector<Stretch> loop = ledger.FindLoop(own, LeewayOf(own));
                 !loop.empty() && loop.back().to > latest) {
        latest = loop.back().to;
        found = {WithWorkers(WorkIn(ledger, loop).value_or(TimedWork()), workers), iterations};
      }
    }
  }
  return found;
}

// Each repetition ends with a reading by one caller. Their median length then tells the iterations,
// and shows that they were found if it is a whole number of them.
std::optional<CountedLoop> ByMedian(const Ledger& ledger, double median, const Traits& traits) {
  if (ledger.readings.empty()) return std::nullopt;
  std::vector<Stretch> stretches;
  std::vector<double> lengths;
  Meters workers{};
  for (uint64_t end = ledger.header.readings; end >= ledger.first_reading + 2; end -= 2) {
    const Reading& stop = ledger.At(end - 1);
    if (stop.caller == ledger.readings.back().caller) {
      if (lengths.size() == traits.repetitions) break;
      const Meters others = WorkersOf(ledger, traits, lengths.size());
      workers = workers + others;
      lengths.push_back(static_cast<double>(others.nanoseconds));
    }
    stretches.push_back({end - 2, end - 1});
    lengths.back() += static_cast<double>(stop.nanoseconds - ledger.At(end - 2).nanoseconds);
  }
  if (lengths.size() != traits.repetitions) return std::nullopt;
  std::ranges::sort(lengths);
  const double length = (lengths[(lengths.size() - 1) / 2] + lengths[lengths.size() / 2]) / 2;
  const double iterations = std::round(length / median);
  if (!(std::abs(iterations * median - length) <= LeewayOf(length))) return std::nullopt;
  std::ranges::reverse(stretches);
  return CountedLoop{WithWorkers(WorkIn(ledger, stretches).value_or(TimedWork()), workers),
                     iterations * static_cast<double>(lengths.size())};
}

}  // namespace

std::optional<CountedLoop> FindMarkedLoop(const Ledger& ledger, const Run& report,
                                          const Traits& traits, double iterations) {
  const Column* times = report.FindColumn(kCpuTime, 0);
  if (times == nullptr) return std::nullopt;
  std::optional<CountedLoop> loop =
      iterations > 0 ? ByTime(ledger, times->SamplesAt(0), traits, iterations) : std::nullopt;
  return loop || traits.repetitions < 2 ? loop : ByMedian(ledger, times->At(0), traits);
}

}  // namespace noworse::ledger
