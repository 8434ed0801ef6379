// Takes one short sample of a benchmark's wall time and CPU time. What the program does not report
// by itself comes from what its process used.

#include "instrument/clock.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "base/text.h"
#include "instrument/instrument.h"
#include "io/files.h"
#include "model/run_builder.h"
#include "readers/benchmarks/measures.h"

namespace noworse {
namespace {

constexpr double kSampleSeconds = 0.03;

struct Timed {
  Usage usage;
  // The program's own figures, in nanoseconds an iteration.
  double wall = 0;
  double cpu = 0;
  uint64_t iterations = 0;  // 0 if it does not tell.
};

class Stopwatch {
 public:
  Stopwatch(const Benchmark& benchmark, const Conditions& conditions)
      : benchmark_(benchmark), conditions_(conditions) {}

  absl::StatusOr<Observation> OfProcess() const {
    ASSIGN_OR_RETURN(const Timed timed, Time({}));
    const Usage& usage = timed.usage;
    return Observed({{kTime, usage.wall}, {kCpuTime, usage.cpu}, {kPeakMemory, usage.peak_bytes}},
                    1,
                    {.idle = IdlePart(usage, usage.wall),
                     .parallel = ParallelPart(usage, usage.wall),
                     .process_wall = usage.wall});
  }

  absl::StatusOr<Observation> AsReported() const {
    ASSIGN_OR_RETURN(const Timed timed, Time({.seconds = kSampleSeconds}));
    const Traits& traits = benchmark_.traits();
    const Usage& usage = timed.usage;
    const double measured = timed.iterations > 0
                                ? timed.wall * static_cast<double>(timed.iterations)
                                : 1e9 * kSampleSeconds;
    const double queued = std::min(1.0, usage.queued / usage.wall);
    const bool waited = usage.voluntary_switches > 1;
    return Observed({{kTime, timed.wall}, {kCpuTime, timed.cpu}}, timed.iterations,
                    {.idle = traits.clocks == Traits::Clocks::kManual ? 1
                             : waited ? std::max(0.0, 1 - timed.cpu / timed.wall - queued)
                                      : 0,
                     .parallel = usage.main_cpu > 0 && !traits.is_behind_shell
                                     ? (usage.cpu - usage.main_cpu) / measured
                                     : ParallelPart(usage, measured),
                     .waits = usage.voluntary_switches,
                     .process_wall = usage.wall});
  }

  // The CPU time is the difference between a long run and a short one.
  absl::StatusOr<Observation> ByDifference() const {
    constexpr uint64_t kLeastLongRun = 6;
    ASSIGN_OR_RETURN(const Timed brief, Time({.iterations = kShortRun}));
    uint64_t iterations = conditions_.iterations;
    if (iterations == 0) {
      ASSIGN_OR_RETURN(const Timed trial,
                       Time({.seconds = std::max(kSampleSeconds, 2 * brief.usage.cpu / 1e9)}));
      iterations = std::max(trial.iterations, kLeastLongRun);
    }
    ASSIGN_OR_RETURN(const Timed full, Time({.iterations = iterations}));

    const double cpu = std::max(full.usage.cpu - brief.usage.cpu, 0.1 * full.usage.cpu) /
                       static_cast<double>(iterations - kShortRun);
    const double measured = full.wall * static_cast<double>(iterations);
    // A benchmark that stops its timer uses CPU time that it does not mean to have measured.
    constexpr double kMostCpuPerWall = 1.5;
    return Observed(
        {{kTime, full.wall}, {kCpuTime, cpu}}, iterations,
        {.idle = IdlePart(full.usage, measured),
         .parallel = cpu > kMostCpuPerWall * full.wall ? 1 : ParallelPart(full.usage, measured),
         .process_wall = brief.usage.wall + full.usage.wall});
  }

 private:
  absl::StatusOr<Timed> Time(Length length) const {
    ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create());
    Job job = benchmark_.JobFor(length, scratch.path());
    job.deadline = conditions_.deadline;
    job.core = conditions_.core;
    job.environment.push_back(Cat("NOWORSE_PADDING=", std::string(conditions_.padding, 'x')));
    ASSIGN_OR_RETURN(const Ended ended, RunToSuccess(job));
    const Traits::Clocks clocks = benchmark_.traits().clocks;
    if (clocks == Traits::Clocks::kNone) return Timed{ended.usage};

    ASSIGN_OR_RETURN(const Run report, benchmark_.ReportOf(ended, scratch.path()));
    const double wall = ValueOf(report, kTime);
    const double cpu = clocks == Traits::Clocks::kWall ? wall : ValueOf(report, kCpuTime);
    if (!std::isfinite(wall) || !std::isfinite(cpu)) return Error("gave no time");
    const double iterations = ValueOf(report, kIterations);
    return Timed{ended.usage, wall, cpu,
                 iterations >= 1 && iterations < 1e18 ? static_cast<uint64_t>(iterations) : 0};
  }

  absl::StatusOr<Observation> Observed(
      std::initializer_list<std::pair<std::string_view, double>> values, uint64_t iterations,
      Conduct conduct) const {
    RunBuilder builder(benchmark_.name());
    const RowId row = builder.Row({benchmark_.name()});
    for (const auto& [metric, value] : values)
      builder.Add(row, builder.AddColumn(MeasureNamed(metric).metric), value);
    ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
    return Observation{.run = std::make_shared<const Run>(std::move(run)),
                       .iterations = iterations,
                       .conduct = conduct};
  }

  const Benchmark& benchmark_;
  const Conditions& conditions_;
};

class ClockInstrument final : public Instrument {
 public:
  std::string_view name() const override { return "time"; }

  std::span<const std::string_view> metrics() const override {
    static constexpr std::string_view kMetrics[] = {kTime, kCpuTime};
    return kMetrics;
  }

  absl::StatusOr<Observation> Observe(const Benchmark& benchmark,
                                      const Conditions& conditions) const override {
    const Stopwatch stopwatch(benchmark, conditions);
    const Traits::Clocks clocks = benchmark.traits().clocks;
    if (clocks == Traits::Clocks::kNone) return stopwatch.OfProcess();
    return clocks == Traits::Clocks::kWall ? stopwatch.ByDifference() : stopwatch.AsReported();
  }
};

}  // namespace

const Instrument& TheClock() {
  static const ClockInstrument kInstrument;
  return kInstrument;
}

// A process that never gave its core up, but to exit, did not wait.
double IdlePart(const Usage& usage, double measured) {
  constexpr double kStartingNanoseconds = 5e5;
  if (usage.voluntary_switches <= 1) return 0;
  return std::max(0.0, usage.wall - usage.cpu - usage.queued - kStartingNanoseconds) / measured;
}

// On a busy machine, threads that could run side by side do not, so all their work counts.
double ParallelPart(const Usage& usage, double measured) {
  constexpr double kQuietSwitchesPerNanosecond = 100 / 1e9;
  constexpr double kStartingSwitches = 10;
  const bool is_busy =
      usage.involuntary_switches > kStartingSwitches + kQuietSwitchesPerNanosecond * usage.cpu;
  return std::max(0.0, usage.cpu - (is_busy ? usage.main_cpu : usage.wall)) / measured;
}

}  // namespace noworse
