// Takes one sample of each benchmark's wall time and CPU time, with the harness's own counters.
// What the program does not report by itself comes from what its process used.

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "instrument/conduct.h"
#include "instrument/observation_builder.h"
#include "instrument/preload.h"
#include "model/units.h"

namespace noworse {
namespace {

constexpr double kSampleSeconds = 0.03;
constexpr double kMinTimeSeconds = 0.5;  // Google Benchmark's default.

// In nanoseconds an iteration.
struct Times {
  double wall = 0;
  double cpu = 0;
};

class Stopwatch {
 public:
  Stopwatch(const Batch& batch, const Conditions& conditions)
      : batch_(batch),
        traits_(batch.traits()),
        conditions_(conditions),
        iterations_(conditions.at_own_length ? conditions.habits.own_iterations
                                             : conditions.habits.iterations) {}

  absl::StatusOr<Observation> OfProcess() const {
    ASSIGN_OR_RETURN(const Finished finished, Start({}));
    const Usage& usage = finished.ended.usage;
    ObservationBuilder figures(batch_.names()[0]);
    figures.Add(kTime, conditions_.core != kAnyCore ? usage.cpu : usage.wall);
    figures.Add(kCpuTime, usage.cpu);
    figures.Add(kPeakMemory, usage.peak_bytes);
    return std::move(figures).Finish({.conduct = {.idle = IdlePart(usage, usage.wall),
                                                  .parallel = ParallelPart(usage, usage.wall),
                                                  .peak_bytes = usage.peak_bytes}});
  }

  absl::StatusOr<Observations> AsReported() const {
    ASSIGN_OR_RETURN(Observations first, ReportedAfter(conditions_.habits.least_seconds));
    const double least = first[0].ok() ? first[0]->habits.least_seconds : 0;
    if (conditions_.at_own_length || conditions_.habits.least_seconds > 0 ||
        least <= BriefSeconds())
      return first;
    return ReportedAfter(least);
  }

  // On a shared core the harness reads its CPU time in place of the wall time. That clock can also
  // be sped up, for a harness that cannot be told to be brief. A benchmark that sets deadlines by
  // it then does other work, which a run of the harness's own length shows.
  absl::StatusOr<Observations> ByReplacedClock() const {
    const bool shares_core = conditions_.core != kAnyCore;
    const double speed = shares_core && !conditions_.at_own_length ? traits_.clock_speed : 1;
    ASSIGN_OR_RETURN(const Preloads preloads, Preloads::Create());
    const double seconds =
        conditions_.at_own_length
            ? conditions_.own_seconds
            : speed * std::max((shares_core ? 1.3 : 3) * kSampleSeconds, BriefSeconds());
    ASSIGN_OR_RETURN(const Finished finished,
                     Start({.seconds = seconds, .clock_speed = speed}, [&](Job& job) {
                       preloads.ReplaceClock(TimeToShow(), static_cast<int64_t>(speed), job);
                       preloads.WatchThreads(job);
                     }));
    // A harness may hand its statistics to other threads. On a busy machine it then waits for them
    // to get a core, which is no wait of the benchmark's.
    Usage usage = finished.ended.usage;
    usage.queued = std::min(usage.queued + preloads.QueuedTimeOfThreads(),
                            std::max(usage.queued, usage.wall - usage.cpu));
    const Conduct conduct = {.idle = IdlePart(usage, usage.wall - usage.queued),
                             .parallel = (usage.cpu - usage.main_cpu) / usage.cpu,
                             .waits = usage.voluntary_switches,
                             .peak_bytes = usage.peak_bytes};
    return ForEachReport(
        batch_, finished,
        [&](const std::string& name, const Run& report) -> absl::StatusOr<Observation> {
          const double time = ValueOf(report, kTime) / speed;
          if (!std::isfinite(time)) return Error("gave no time");
          ObservationBuilder figures(name);
          figures.Add(kTime, time);
          figures.Add(kCpuTime, shares_core ? time : time * usage.cpu / usage.wall);
          return std::move(figures).Finish({.conduct = conduct});
        });
  }

  // The CPU time is the difference between a long run and a short one, which both pay for the
  // set-up and for the first call.
  absl::StatusOr<Observation> ByDifference() const {
    ASSIGN_OR_RETURN(const Loop brief, Repeat(kShortRun));
    ASSIGN_OR_RETURN(const Loop full, iterations_ > 0 ? Repeat(iterations_) : GrowFrom(brief));
    // The user may ask for a loop so short that the process's CPU time cannot show it. Nothing is
    // likely to interrupt such a loop.
    if (const double wall = ValueOf(full.report, kTime);
        conditions_.at_own_length && full.timed < kShortestByDifference)
      return WithCounters(batch_.names()[0], full.report, {wall, wall}, {});
    const auto more = static_cast<double>(full.iterations - kShortRun);
    const double cpu = std::max(full.usage.cpu - brief.usage.cpu, 0.1 * full.usage.cpu) / more;
    Conduct conduct = ConductOfThreads(full.usage, traits_.is_behind_shell);
    if (full.is_parallel) conduct.parallel = 1;
    conduct.peak_bytes = brief.usage.peak_bytes;
    const double untimed =
        std::max(0.0, full.usage.wall - full.timed - (brief.usage.wall - brief.timed));
    if (conditions_.at_own_length) conduct.untimed = untimed / full.timed;
    // The CPU time leaves out the part of the run in which the timer was stopped, unless an uneven
    // start explains that part.
    const bool pauses = conditions_.core == kAnyCore && untimed > brief.usage.wall / 2;
    const double timed_cpu = pauses ? cpu * full.timed / (full.timed + untimed) : cpu;
    const double waited = conduct.idle > kClearlyIdle ? (full.timed - brief.timed) / more : 0;
    const double own = traits_.fixed_iterations > 0
                           ? static_cast<double>(traits_.fixed_iterations)
                           : 1e9 * traits_.own_seconds *
                                 std::max(1.0, full.usage.cpu / full.usage.wall) /
                                 std::max(cpu, waited);
    // A brief run is too uneven to show a small wait. One of the harness's own length does.
    if (!conditions_.at_own_length && conduct.idle < kClearlyIdle) conduct.idle = 0;
    const double cores = timed_cpu / ValueOf(full.report, kTime);
    ASSIGN_OR_RETURN(const Run report, ReportFor(full, cores));
    const double wall = ValueOf(report, kTime);
    return WithCounters(batch_.names()[0], report, {wall, wall * cores},
                        {.habits = {full.iterations, Bounded(own)}, .conduct = conduct});
  }

 private:
  static constexpr double kClearlyIdle = 0.4;
  static constexpr double kShortestByDifference = 20e6;  // Nanoseconds.

  struct Loop {
    uint64_t iterations;
    double timed;  // All iterations together.
    Run report;
    Usage usage;
    bool is_parallel;
  };

  // A run of the harness's own length shows a benchmark that the slow readings distort.
  Preloads::Time TimeToShow() const {
    if (conditions_.core == kAnyCore) return Preloads::Time::kWall;
    return traits_.burst > 0 && !conditions_.at_own_length ? Preloads::Time::kCpuAtEachReading
                                                           : Preloads::Time::kCpu;
  }

  double BriefSeconds() const { return traits_.brief_length * kSampleSeconds; }

  static uint64_t Bounded(double iterations) {
    return static_cast<uint64_t>(std::clamp<double>(iterations, kShortRun + 1, 1e9));
  }

  absl::StatusOr<Finished> Start(const Request& request,
                                 const std::function<void(Job&)>& wrap = nullptr) const {
    return batch_.Start(request, [&](Job& job) {
      if (wrap) wrap(job);
      if (!conditions_.meeting.empty())
        job.environment.push_back(Cat("NOWORSE_MEETING=", conditions_.meeting));
      job.core = conditions_.core;
      job.watches_threads = traits_.clocks == Traits::Clocks::kWall &&
                            (conditions_.at_own_length || iterations_ == 0);
      job.environment.push_back(Cat("NOWORSE_PADDING=", std::string(conditions_.jitter, 'x')));
      if (conditions_.purpose == Conditions::Purpose::kConduct)
        AddEnvironment(traits_.quiet_environment, job);
    });
  }

  absl::StatusOr<Observations> ReportedAfter(double least_seconds) const {
    const double seconds = conditions_.at_own_length ? conditions_.own_seconds
                                                     : std::max(least_seconds, BriefSeconds());
    ASSIGN_OR_RETURN(const Finished finished,
                     Start({.seconds = seconds, .warms_up = conditions_.habits.needs_warm_up}));
    return ForEachReport(batch_, finished, [&](const std::string& name, const Run& report) {
      return FromReport(name, report, finished.ended.usage);
    });
  }

  // A harness that counts allocations by itself does so over 16 iterations, if its loop has so
  // many.
  static double LeastSecondsOf(const Run& report) {
    constexpr double kSafelyOver16 = 24;
    if (IsAbsent(ValueOf(report, kAllocsPerOp))) return 0;
    return std::min(kSafelyOver16 * ValueOf(report, kCpuTime) / 1e9, kMinTimeSeconds);
  }

  absl::StatusOr<Loop> Repeat(uint64_t iterations) const {
    const bool is_probe = conditions_.purpose == Conditions::Purpose::kConduct;
    ASSIGN_OR_RETURN(Finished finished, Start({.iterations = iterations,
                                               .extra = is_probe ? Request::Extra::kParallelism
                                                                 : Request::Extra::kNothing}));
    ASSIGN_OR_RETURN(Run report, std::move(finished.reports[0]));
    const double timed = ValueOf(report, kTime) * static_cast<double>(iterations);
    if (!std::isfinite(timed)) return Error("gave no time");
    return Loop{iterations, std::max(timed, 1.0), std::move(report), finished.ended.usage,
                finished.is_parallel};
  }

  // Go's RunParallel hands out iterations in batches, whose size follows from the loop before. If
  // the iterations are fixed, that loop had only one, and the threads contend for each. So a loop
  // that kept several cores busy is timed again, with the harness choosing the iterations.
  absl::StatusOr<Run> ReportFor(const Loop& loop, double cores) const {
    constexpr double kSeveral = 1.25;
    if (cores < kSeveral || conditions_.core != kAnyCore || traits_.fixed_iterations > 0)
      return loop.report;
    ASSIGN_OR_RETURN(Finished finished,
                     Start({.seconds = std::max(loop.timed / 1e9, kSampleSeconds)}));
    return std::move(finished.reports[0]);
  }

  // The loop grows until it dwarfs the rest of the process. That is judged by the CPU time, since a
  // busy machine stretches the wall time.
  absl::StatusOr<Loop> GrowFrom(const Loop& brief) const {
    constexpr double kMostStretch = 8;
    const double wanted = std::max(1.5e9 * kSampleSeconds, 2 * brief.usage.cpu);
    for (double iterations = kShortRun, done = brief.timed / wanted, timed = brief.timed;;) {
      // A difference that noise has swallowed must not send the loop far past what it needs.
      const double most = std::clamp(kMostStretch * wanted / timed, 2.0, 1000.0);
      iterations *= std::clamp(1.2 / done, 1.5, most);
      ASSIGN_OR_RETURN(Loop loop, Repeat(Bounded(iterations)));
      timed = loop.timed;
      done =
          std::max({loop.usage.cpu - brief.usage.cpu, (timed - brief.timed) / kMostStretch, 1.0}) /
          wanted;
      if (done >= 1 || iterations >= 1e9) return loop;
    }
  }

  absl::StatusOr<Observation> FromReport(const std::string& name, const Run& report,
                                         const Usage& usage) const {
    if (traits_.clocks == Traits::Clocks::kUnknown)
      return Observation{std::make_shared<const Run>(report)};
    const Times times = {ValueOf(report, kTime), ValueOf(report, kCpuTime)};
    if (!std::isfinite(times.wall + times.cpu)) return Error("gave no time");
    if (traits_.clocks == Traits::Clocks::kWithConduct) {
      return WithCounters(name, {}, times,
                          {.conduct = {.idle = ValueOf(report, kIdlePart),
                                       .parallel = ValueOf(report, kParallelPart),
                                       .waits = ValueOf(report, kWaitCount)}});
    }
    const double iterations = ValueOf(report, kIterations);
    const double measured = iterations >= 1 ? times.cpu * iterations : 1e9 * kSampleSeconds;
    const double queued = std::min(1.0, usage.queued / usage.wall);
    const double idle = std::min(std::max(0.0, 1 - times.cpu / times.wall - queued),
                                 IdlePart(usage, std::min(usage.cpu, measured)));
    // A process that ran one iteration to warm up and one to measure shows what the first one cost.
    const bool is_long =
        iterations == 1 && times.cpu > 1e9 * kSampleSeconds && usage.cpu < 2.4 * times.cpu;
    return WithCounters(
        name, report, times,
        {.habits = {.least_seconds = LeastSecondsOf(report),
                    .needs_warm_up = !is_long,
                    .is_always_long = is_long && times.cpu > 1e9 * kMinTimeSeconds},
         .conduct = {.idle = traits_.clocks == Traits::Clocks::kManual ? 1 : idle,
                     .parallel = usage.main_cpu > 0 && !traits_.is_behind_shell
                                     ? (usage.cpu - usage.main_cpu) / measured
                                     : ParallelPart(usage, measured),
                     .waits = usage.voluntary_switches,
                     .peak_bytes = usage.peak_bytes,
                     .asleep = conditions_.at_own_length ? IdlePart(usage, usage.cpu) : 0}});
  }

  // A counter may grow with the iterations, which noworse chooses. So one whose name does not tell
  // its direction is gated only by a rule that names it.
  absl::StatusOr<Observation> WithCounters(const std::string& name, const Run& report, Times times,
                                           Observation rest) const {
    const bool shares_core = conditions_.core != kAnyCore;
    ObservationBuilder figures(name);
    figures.Add(kTime, shares_core ? times.cpu : times.wall);
    figures.Add(kCpuTime, times.cpu);
    for (const Column& column : report.columns) {
      Metric metric = column.metric;
      if (metric.name == kTime || metric.name == kCpuTime || metric.name == kIterations) continue;
      // The instrument `memory` takes these from a loop that is long enough for them.
      if (traits_.heap == Traits::Heap::kReported &&
          (metric.name == kAllocsPerOp || metric.name == kBytesPerOp))
        continue;
      if (metric.direction_assumed) metric = WithoutDirection({metric}).metric;
      const bool is_stretched = shares_core && traits_.rates_use_wall && IsRate(metric.unit);
      figures.Add(metric, column.At(0) * (is_stretched ? times.wall / times.cpu : 1));
    }
    return std::move(figures).Finish(std::move(rest));
  }

  const Batch& batch_;
  const Traits& traits_;
  const Conditions& conditions_;
  uint64_t iterations_;
};

class ClockInstrument final : public Instrument {
 public:
  std::string_view name() const override { return "time"; }
  std::span<const std::string_view> metrics() const override {
    static constexpr std::string_view kMetrics[] = {kTime, kCpuTime};
    return kMetrics;
  }
  bool TakesBatches(const Traits& /*traits*/) const override { return true; }

  absl::StatusOr<Observations> Observe(const Batch& batch,
                                       const Conditions& conditions) const override {
    const Stopwatch stopwatch(batch, conditions);
    const Traits::Clocks clocks = batch.traits().clocks;
    if (clocks == Traits::Clocks::kNone) return Observations{stopwatch.OfProcess()};
    if (clocks == Traits::Clocks::kWall) return Observations{stopwatch.ByDifference()};
    if (clocks == Traits::Clocks::kMonotonic) return stopwatch.ByReplacedClock();
    return stopwatch.AsReported();
  }
};

}  // namespace

const Instrument& TheClock() {
  static const ClockInstrument kInstrument;
  return kInstrument;
}

}  // namespace noworse
