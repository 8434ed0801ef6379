// Counts the allocations and bytes of one iteration, and the peak memory of the benchmark's
// process. The harness's own figures come first. Otherwise a preloaded library counts the calls of
// malloc().

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "instrument/allocation_sites.h"
#include "instrument/ledger.h"
#include "instrument/marked_loop.h"
#include "instrument/observation_builder.h"
#include "instrument/preload.h"
#include "instrument/timed_work.h"
#include "io/files.h"

namespace noworse {
namespace {

constexpr std::string_view kOwnAllocator =
    "is in a program that is static, or has an allocator of its own";
constexpr std::string_view kLoopNotFound = "has a loop that could not be told from its set-up";

// A runtime allocates a few kilobytes of its own, which only so many iterations drown.
constexpr uint64_t kManyIterations = 20'000;

// For a harness that reports its allocations. 0 leaves the length to the harness.
uint64_t BriefIterations(const Habits& habits) {
  return std::min(std::max(habits.iterations, kManyIterations), habits.own_iterations);
}

// Of one loop.
struct Allocated {
  double count = kAbsent;
  double bytes = kAbsent;
  double iterations = 1;
  double peak_bytes = 0;
  std::vector<AllocationSite> sites;
  std::string why_none;
  double seconds = kAbsent;
  ledger::Readers readers;
};

absl::StatusOr<Observation> ObservationOf(const std::string& name, const Traits& traits,
                                          const Allocated& loop) {
  ObservationBuilder figures(name);
  const auto add = [&](std::string_view metric, double AllocationSite::* amount, double total) {
    if (IsAbsent(total)) return;
    // Rounded figures repeat, whatever the length of the loop. Allocations keep two decimals,
    // because a limit may be a fraction of one.
    const double steps = metric == kAllocsPerOp ? 100 : 1;
    const double each = loop.iterations == 1
                            ? total
                            : std::max(0.0, std::round(steps * total / loop.iterations) / steps);
    figures.Add(metric, each);
    if (!loop.sites.empty())
      figures.Explain(metric, {.functions = CostsOf(loop.sites, amount, each)});
  };
  add(kAllocsPerOp, &AllocationSite::count, loop.count);
  add(kBytesPerOp, &AllocationSite::bytes, loop.bytes);
  // Most of a small benchmark's process is its harness, so only a rule that names this gates it.
  const Measure peak = MeasureNamed(kPeakMemory);
  figures.Add((traits.loop == Traits::Loop::kProcess ? peak : WithoutDirection(peak)).metric,
              loop.peak_bytes);
  return std::move(figures).Finish({.why_none = loop.why_none});
}

class HeapWatch {
 public:
  HeapWatch(const Batch& batch, const Conditions& conditions)
      : batch_(batch), traits_(batch.traits()), conditions_(conditions) {}

  absl::StatusOr<Allocated> AsReported() const {
    constexpr double kFewWithSites = 300;
    constexpr double kLeastTraced = 0.8;
    const Habits& habits = conditions_.habits;
    const uint64_t length =
        conditions_.at_own_length
            ? std::llround(conditions_.Stretch() * static_cast<double>(habits.own_iterations))
            : BriefIterations(habits);
    ASSIGN_OR_RETURN(const Finished finished,
                     batch_.Start({.iterations = length, .with_allocations = true}));
    RETURN_IF_ERROR(finished.reports[0].status());
    const Run& report = *finished.reports[0];
    Allocated allocated = {ValueOf(report, kAllocsPerOp), ValueOf(report, kBytesPerOp), 1,
                           finished.ended.usage.peak_bytes};
    if (IsAbsent(allocated.count)) allocated.why_none = "does not report its allocations";
    if (!wants_sites() || !(allocated.bytes > 0)) return allocated;
    // A few iterations may miss a rare allocation, and the other sites would be blamed for it.
    const double all = ValueOf(report, kIterations);
    for (const double traced : {std::fmin(all, kFewWithSites), all}) {
      ASSIGN_OR_RETURN(std::vector<AllocationSite> sites, SitesOf(static_cast<uint64_t>(traced)));
      if (BytesAt(sites) >= kLeastTraced * allocated.bytes * traced)
        allocated.sites = std::move(sites);
      if (!allocated.sites.empty() || !(traced < all)) break;
    }
    return allocated;
  }

  // What a loop allocates only once would make the figures depend on its length. So where the count
  // is no multiple of the iterations, the first loop's is taken off.
  absl::StatusOr<Allocated> ByLedger() {
    const double brief =
        kSeconds * (1 + static_cast<double>(conditions_.jitter) / Conditions::kMostJitter);
    const double seconds = conditions_.at_own_length
                               ? conditions_.own_seconds
                               : std::max(brief, conditions_.habits.least_seconds);
    ASSIGN_OR_RETURN(Allocated loop, Watch({.seconds = seconds}));
    // Only a run shows the harness's own length. It aims at 1.4 times the length that it is given.
    if (conditions_.Stretch() > 1 && loop.seconds > 0) {
      ASSIGN_OR_RETURN(loop, Watch({.seconds = conditions_.Stretch() * loop.seconds / 1.4}));
    }
    const bool is_even =
        std::fmod(loop.count, loop.iterations) == 0 && std::fmod(loop.bytes, loop.iterations) == 0;
    if ((is_even && !traits_.may_report_mean) || traits_.sets_own_length || !loop.why_none.empty())
      return loop;
    ASSIGN_OR_RETURN(Allocated first, Watch(kFirstLoop));
    // The iterations that follow from a mean time are too many. That shows in the first loop, which
    // each thread runs once.
    if (traits_.may_report_mean && first.iterations == static_cast<double>(traits_.repetitions) *
                                                           traits_.threads * traits_.threads) {
      loop.iterations /= traits_.threads;
      first.iterations /= traits_.threads;
    }
    if (first.why_none.empty() && first.iterations < loop.iterations) {
      loop.count -= first.count;
      loop.bytes -= first.bytes;
      loop.iterations -= first.iterations;
    }
    return loop;
  }

  absl::StatusOr<Observations> ByHarnessAndLedger() const {
    ASSIGN_OR_RETURN(const Preloads preloads, Preloads::Create());
    Request request = ShortestOrOwn();
    if (wants_sites()) request.extra = Request::Extra::kAllocationSites;
    ASSIGN_OR_RETURN(const Finished finished, batch_.Start(request, [&](Job& job) {
      AddEnvironment(traits_.steady_environment, job);
      preloads.KeepLedger("-", job);
    }));
    return ForEachReport(batch_, finished, FromReport);
  }

  absl::StatusOr<Observations> BetweenReadings() const {
    ASSIGN_OR_RETURN(const Preloads preloads, Preloads::Create());
    ASSIGN_OR_RETURN(const Finished finished, batch_.Start(ShortestOrOwn(), [&](Job& job) {
      preloads.WatchReadings(traits_, conditions_, Options(), job);
    }));
    ASSIGN_OR_RETURN(const std::vector<std::string> paths, preloads.LedgerPaths());
    ASSIGN_OR_RETURN(const ledger::Ledger own, ledger::Ledger::OfHarness(paths));
    return ForEachReport(batch_, finished, [&](const std::string& name, const Run& report) {
      Allocated loop = OfLoop(own, report);
      loop.peak_bytes = PeakWithout(own, finished);
      return ObservationOf(name, traits_, loop);
    });
  }

 private:
  static absl::StatusOr<Observation> FromReport(const std::string& name, const Run& report) {
    if (IsAbsent(ValueOf(report, kAllocsPerOp)))
      return Observation{.why_none = std::string(kOwnAllocator)};
    ObservationBuilder figures(name);
    for (const std::string_view metric : {kAllocsPerOp, kBytesPerOp}) {
      figures.Add(metric, ValueOf(report, metric));
      const Breakdown* sites = report.FindBreakdown(0, metric);
      if (sites != nullptr && !sites->functions.empty()) figures.Explain(metric, *sites);
    }
    figures.Add(WithoutDirection(MeasureNamed(kPeakMemory)).metric, ValueOf(report, kPeakMemory));
    return std::move(figures).Finish();
  }

  static constexpr double kSeconds = 0.003;

  Request ShortestOrOwn() const {
    if (!conditions_.at_own_length) return kFirstLoop;
    return {.seconds = conditions_.own_seconds, .with_allocations = true};
  }
  bool wants_sites() const { return conditions_.purpose == Conditions::Purpose::kCauses; }

  // A shorter run is taken off the sites, since they are of the whole process.
  absl::StatusOr<std::vector<AllocationSite>> SitesOf(uint64_t iterations) const {
    std::vector<AllocationSite> sites;
    for (const uint64_t length : {kShortRun, kShortRun + iterations}) {
      for (AllocationSite& site : sites) site = {std::move(site.frames), -site.count, -site.bytes};
      ASSIGN_OR_RETURN(
          const Finished traced,
          batch_.Start({.iterations = length, .extra = Request::Extra::kAllocationSites}));
      std::ranges::copy(traced.allocations, std::back_inserter(sites));
    }
    return sites;
  }

  std::string Options() const {
    std::string options;
    if (traits_.threads > 1) options += ledger::kWorkers;
    if (wants_sites()) options += ledger::kStacks;
    if (traits_.burst > 0 || traits_.loop == Traits::Loop::kProcess) return options;
    if (traits_.loop == Traits::Loop::kMarked || conditions_.at_own_length)
      options += ledger::kCallers;
    return options;
  }

  static double PeakWithout(const ledger::Ledger& ledger, const Finished& finished) {
    return finished.ended.usage.peak_bytes -
           static_cast<double>(ledger.readings.size() * sizeof(ledger::Reading));
  }

  // If the loop is not found, the benchmark may read a CPU clock itself. The harness's readers are
  // then those that, by themselves, give the time that it reports.
  absl::StatusOr<Allocated> Watch(const Request& request) {
    ASSIGN_OR_RETURN(Allocated first, WatchReaders(request, readers_));
    if (first.why_none != kLoopNotFound) return first;
    for (const ledger::Readers& readers : ledger::ChoicesOf(first.readers)) {
      ASSIGN_OR_RETURN(Allocated loop, WatchReaders(request, readers));
      if (loop.why_none == kLoopNotFound) continue;
      readers_ = readers;
      return loop;
    }
    return first;
  }

  absl::StatusOr<Allocated> WatchReaders(const Request& request,
                                         const ledger::Readers& readers) const {
    ASSIGN_OR_RETURN(const Preloads preloads, Preloads::Create());
    ASSIGN_OR_RETURN(const Finished finished, batch_.Start(request, [&](Job& job) {
      preloads.KeepLedger(Options(), job);
      if (traits_.loop == Traits::Loop::kMarked) ledger::WatchTimer(traits_, readers, job);
    }));
    ASSIGN_OR_RETURN(const std::vector<std::string> paths, preloads.LedgerPaths());
    if (traits_.loop == Traits::Loop::kProcess)
      return OfProcesses(paths, finished.ended.usage.peak_bytes);
    RETURN_IF_ERROR(finished.reports[0].status());
    ASSIGN_OR_RETURN(const ledger::Ledger own, ledger::Ledger::OfHarness(paths));
    const Run& report = *finished.reports[0];
    Allocated loop = OfLoop(own, report);
    loop.readers = ledger::ReadersIn(own);
    // A report of aggregates has no iterations, and its loop is then all the repetitions.
    double iterations = ValueOf(report, kIterations);
    if (IsAbsent(iterations) && loop.why_none.empty())
      iterations = loop.iterations / static_cast<double>(traits_.repetitions);
    loop.seconds = std::fmax(ValueOf(report, kTime), ValueOf(report, kCpuTime)) * iterations / 1e9;
    loop.peak_bytes = PeakWithout(own, finished);
    return loop;
  }

  absl::StatusOr<Allocated> OfProcesses(const std::vector<std::string>& paths, double peak) const {
    Allocated all = {0, 0, 1, peak};
    for (const std::string& path : paths) {
      ASSIGN_OR_RETURN(const ledger::Ledger each, ledger::Ledger::Read(path));
      all.count += static_cast<double>(each.header.allocated.count);
      all.bytes += static_cast<double>(each.header.allocated.bytes);
      std::ranges::move(SitesIn(each, nullptr, conditions_.deadline),
                        std::back_inserter(all.sites));
    }
    return all.count > 0 ? all
                         : Allocated{.peak_bytes = peak, .why_none = "was not seen to call malloc"};
  }

  // A long count is of all the harness's samples, if it tells of each. In a full ring, some row of
  // stretches has any given length by chance.
  std::optional<ledger::CountedLoop> FindLoop(const ledger::Ledger& ledger,
                                              const Run& report) const {
    if (traits_.loop == Traits::Loop::kMarked) return FindMarkedLoop(ledger, report, traits_);
    double iterations = ValueOf(report, kIterations);
    std::optional<ledger::TimedWork> work;
    if (const Column* column = report.FindColumn(kRunningTimes, 0);
        column != nullptr && conditions_.at_own_length) {
      const std::span<const double> times = column->SamplesAt(0);
      work = ledger.first_reading > 0 ? WorkOfAllLoops(ledger, times.back())
                                      : WorkIn(ledger, ledger.FindLoops(times));
    } else {
      iterations = ValueOf(report, kLoopIterations);
      work = WorkIn(ledger, ledger.FindLoop(report, traits_));
    }
    if (!work) return std::nullopt;
    return ledger::CountedLoop{*std::move(work), iterations};
  }

  Allocated OfLoop(const ledger::Ledger& ledger, const Run& report) const {
    // A harness allocates far more than this before its first loop.
    constexpr uint64_t kLeastOfHarness = 100;
    const bool is_seen =
        ledger.header.has_own_allocator == 0 && ledger.header.allocated.count >= kLeastOfHarness;
    Allocated allocated = {.why_none = std::string(is_seen ? kLoopNotFound : kOwnAllocator)};
    if (const auto loop = is_seen ? FindLoop(ledger, report) : std::nullopt) {
      allocated = {static_cast<double>(loop->work.allocated.count),
                   static_cast<double>(loop->work.allocated.bytes), loop->iterations, 0,
                   SitesIn(ledger, loop->work.has, conditions_.deadline)};
    }
    if (const double own = ValueOf(report, kAllocsPerOp); !IsAbsent(own)) {
      allocated.count = own;
      if (!IsAbsent(allocated.bytes))
        allocated.bytes = std::round(allocated.bytes / allocated.iterations);
      allocated.iterations = 1;
    }
    return allocated;
  }

  const Batch& batch_;
  const Traits& traits_;
  const Conditions& conditions_;
  ledger::Readers readers_;  // The harness's, once they had to be told from others.
};

class MemoryInstrument final : public Instrument {
 public:
  std::string_view name() const override { return "memory"; }
  std::span<const std::string_view> metrics() const override {
    static constexpr std::string_view kMetrics[] = {kAllocsPerOp, kBytesPerOp, kPeakMemory};
    return kMetrics;
  }
  bool TakesBatches(const Traits& traits) const override {
    return traits.heap == Traits::Heap::kReportedFromLedger ||
           traits.loop == Traits::Loop::kBetweenReadings;
  }
  bool CanCountLonger(const Traits& traits, const Habits& habits) const override {
    if (traits.heap == Traits::Heap::kReported)
      return habits.own_iterations > BriefIterations(habits);
    return traits.heap != Traits::Heap::kUnknown && traits.loop != Traits::Loop::kProcess &&
           !traits.sets_own_length && !habits.is_always_long;
  }

  absl::StatusOr<Observations> Observe(const Batch& batch,
                                       const Conditions& conditions) const override {
    const Traits& traits = batch.traits();
    if (traits.heap == Traits::Heap::kUnknown)
      return Observations{
          Observation{.why_none = "is run by a harness whose allocations are not seen"}};
    HeapWatch watch(batch, conditions);
    if (traits.heap == Traits::Heap::kReportedFromLedger) return watch.ByHarnessAndLedger();
    if (traits.loop == Traits::Loop::kBetweenReadings) return watch.BetweenReadings();
    ASSIGN_OR_RETURN(const Allocated loop, traits.heap == Traits::Heap::kReported
                                               ? watch.AsReported()
                                               : watch.ByLedger());
    return Observations{ObservationOf(batch.names()[0], traits, loop)};
  }
};

}  // namespace

const Instrument& MemoryCounter() {
  static const MemoryInstrument kInstrument;
  return kInstrument;
}

}  // namespace noworse
