// Google Benchmark, from version 1.7 on.

#include <cmath>

#include "base/lazy.h"
#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"
#include "io/json.h"
#include "readers/benchmarks/measures.h"

namespace noworse {
namespace {

// A benchmark that fixes its own repetitions gives the mean of them.
absl::Status AddRepetition(Json entry, std::vector<Sample>& samples) {
  if (entry["error_occurred"].is_true()) return Error("failed: %s", entry["error_message"].text());
  if (entry["skipped"].is_true()) return Error("was skipped: %s", entry["skip_message"].text());
  if (entry["run_type"].text() == "aggregate" && entry["aggregate_name"].text() != "mean")
    return absl::OkStatus();
  const double unit = NanosecondsIn(entry["time_unit"].text()).value_or(1);
  ASSIGN_OR_RETURN(const double wall, entry["real_time"].Number());
  ASSIGN_OR_RETURN(const double cpu, entry["cpu_time"].Number());
  ASSIGN_OR_RETURN(const double iterations, entry["iterations"].Number());
  if (!(iterations >= 1 && iterations < 1e18)) return entry["iterations"].Expected("a count");
  samples.push_back(
      {.wall = unit * wall, .cpu = unit * cpu, .iterations = static_cast<uint64_t>(iterations)});
  return absl::OkStatus();
}

absl::StatusOr<Sample> ReadSample(const std::string& path) {
  std::string text = ReadFile(path).value_or("");
  std::vector<Sample> samples;
  if (!Trim(text).empty()) {
    RETURN_IF_ERROR(ParseJson("its output", std::move(text), [&](Json root) {
      return ForEachItem(root["benchmarks"],
                         [&](Json entry) { return AddRepetition(entry, samples); });
    }));
  }
  if (samples.empty()) return Error("gave no result");
  samples.back().iterations = samples[0].iterations;
  return samples.back();
}

class GoogleBenchmark final : public Harness {
 public:
  using Harness::Harness;

  absl::StatusOr<std::vector<std::string>> List(Deadline deadline) const override {
    // The names come on standard output, and a program's log on standard error.
    Job job =
        program_.With({"--benchmark_list_tests=true", "--benchmark_format=console"}, deadline);
    job.kept_bytes = kMostListedBytes;
    RETURN_IF_ERROR(RunToSuccess(job).status());
    job.arguments.insert(job.arguments.begin(), {"sh", "-c", R"(exec "$@" 2>/dev/null)", "sh"});
    ASSIGN_OR_RETURN(const Ended listed, RunToSuccess(job));
    std::vector<std::string> names;
    for (const std::string_view line : Split(listed.output, '\n')) {
      if (!Trim(line).empty()) names.emplace_back(line);
    }
    return names;
  }

  absl::StatusOr<Sample> Time(const std::string& name, const Sampling& sampling) const override {
    ASSIGN_OR_RETURN(const TempFolder folder, TempFolder::Create());
    const std::string results = JoinPath(folder.path(), "results.json");
    ASSIGN_OR_RETURN(
        const Ended ended,
        RunToSuccess(sampling.Applied(JobFor(name, kSampleSeconds, results, sampling.deadline))));
    ASSIGN_OR_RETURN(Sample sample, ReadSample(results));
    const Usage& usage = ended.usage;
    const double measured = sample.wall * static_cast<double>(sample.iterations);
    // The harness's CPU time is its own thread's, and a manual time may be anything.
    const bool waited = usage.voluntary_switches > 1;
    const double queued = std::min(1.0, usage.queued / usage.wall);
    sample.idle = Contains(name, "/manual_time") ? 1
                  : waited ? std::max(0.0, 1 - sample.cpu / sample.wall - queued)
                           : 0;
    sample.parallel = usage.main_cpu > 0 && !program_.executable().empty()
                          ? (usage.cpu - usage.main_cpu) / measured
                          : ParallelPart(usage, measured);
    sample.process_wall = usage.wall;
    sample.waits = usage.voluntary_switches;
    return sample;
  }

  // While a loop is far shorter than it was asked to be, the harness runs the next with ten times
  // the iterations. The first loop that is long enough is taken, so the count rests on no clock.
  absl::StatusOr<Count> CountWork(const std::string& name,
                                  const Counting& counting) const override {
    constexpr double kFarLongerSeconds = 30;
    constexpr double kEnoughInstructions = 3e6;
    RETURN_IF_ERROR(CheckCountable(name));
    ASSIGN_OR_RETURN(const TempFolder folder, TempFolder::Create());
    const std::string results = JoinPath(folder.path(), "results.json");
    RETURN_IF_ERROR(RunToSuccess(JobFor(name, 1e-9, results, counting.deadline)).status());
    ASSIGN_OR_RETURN(const Sample first, ReadSample(results));
    const bool sets_own_time = Contains(name, "/min_time:");
    const Loops loops = {"benchmark::State::StartKeepRunning()",
                         "benchmark::State::FinishKeepRunning()",
                         sets_own_time ? HUGE_VAL : kEnoughInstructions};
    ASSIGN_OR_RETURN(
        CountedLoop loop,
        CountLoop(JobFor(name, kFarLongerSeconds, results, counting.deadline), loops, counting));
    double iterations = static_cast<double>(first.iterations) * std::pow(10, loop.index);
    if (!loop.is_enough) {
      ASSIGN_OR_RETURN(const Sample last, ReadSample(results));
      iterations = static_cast<double>(last.iterations);
    }
    return PerIteration(std::move(loop.count), iterations);
  }

 private:
  static constexpr size_t kMostListedBytes = size_t{64} << 20;

  absl::Status CheckCountable(std::string_view name) const {
    if (Contains(name, "/threads:") && !name.ends_with("/threads:1"))
      return absl::UnimplementedError("runs in several threads, whose counts do not repeat");
    const bool has_symbols = has_symbols_.Get([&] {
      return program_.executable().empty() ||
             ExecutableHolds(program_.executable(), "FinishKeepRunningEv");
    });
    return has_symbols ? absl::OkStatus()
                       : absl::UnimplementedError(
                             "is in a stripped program, where its loop cannot be found");
  }

  // Every version takes a bare number of seconds, and the later ones print a warning.
  Job JobFor(const std::string& name, double seconds, const std::string& results,
             Deadline deadline) const {
    return program_.With({Cat("--benchmark_filter=", ExactPattern(name)),
                          absl::StrFormat("--benchmark_min_time=%g", seconds),
                          "--benchmark_min_warmup_time=0", "--benchmark_repetitions=1",
                          Cat("--benchmark_out=", results), "--benchmark_out_format=json"},
                         deadline);
  }

  Lazy<bool> has_symbols_;
};

}  // namespace

std::unique_ptr<const Harness> MakeGoogleBenchmark(Program program) {
  return std::make_unique<GoogleBenchmark>(std::move(program));
}

}  // namespace noworse
