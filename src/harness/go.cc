// A Go test binary, as `go test -c` builds it. It tells no CPU time and marks no loop, so both are
// the difference between a long run and a short one.

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "harness/harness.h"
#include "io/numbers.h"

namespace noworse {
namespace {

constexpr std::string_view kGoPrefix = "Benchmark";
// With fewer, the harness would run the benchmark's set-up once and not twice.
constexpr uint64_t kShortRun = 2;
constexpr uint64_t kLeastLongRun = 6;

struct GoResult {
  uint64_t iterations = 0;
  double wall = 0;
};

// The figures in "BenchmarkX-2  100  12.5 ns/op". What the benchmark prints may push them to a line
// of their own.
std::optional<GoResult> ResultIn(std::string_view line) {
  const std::vector<std::string_view> words = Words(line);
  const auto unit = std::ranges::find(words, "ns/op");
  if (unit == words.end() || unit - words.begin() < 2) return std::nullopt;
  const std::optional<uint64_t> iterations = ParseUnsigned(unit[-2]);
  const std::optional<double> wall = ParseNumber(unit[-1]);
  if (!iterations || !wall || !(*wall > 0)) return std::nullopt;
  return GoResult{*iterations, *wall};
}

absl::StatusOr<GoResult> LastResult(std::string_view output) {
  std::optional<GoResult> last;
  for (const std::string_view line : Split(output, '\n')) {
    if (const std::optional<GoResult> result = ResultIn(line)) last = result;
  }
  if (!last) return Error("gave no result");
  return *last;
}

std::string Times(uint64_t iterations) { return absl::StrFormat("%dx", iterations); }

class GoTest final : public Harness {
 public:
  using Harness::Harness;

  // Sub-benchmarks exist only once their parent runs. With one CPU, names get no suffix.
  absl::StatusOr<std::vector<std::string>> List(Deadline deadline) const override {
    std::vector<std::string> flags = {"-test.run=^$", "-test.benchtime=1x", "-test.count=1",
                                      "-test.cpu=1", "-test.v=false"};
    if (!Contains(program_.line(), "-test.bench=") && !Contains(program_.line(), "-test.bench "))
      flags.emplace_back("-test.bench=.");
    Job job = program_.With(flags, deadline);
    job.kept_bytes = size_t{64} << 20;
    ASSIGN_OR_RETURN(const Ended listed, RunToSuccess(job));
    std::vector<std::string> names;
    for (std::string_view line : Split(listed.output, '\n')) {
      if (!Contains(line, "\t")) continue;
      std::string_view name = ConsumeWord(line);
      if (ConsumePrefix(name, kGoPrefix) && !name.empty()) names.emplace_back(name);
    }
    return names;
  }

  absl::StatusOr<Sample> Time(const std::string& name, const Sampling& sampling) const override {
    const auto run = [&](const std::string& length) {
      return RunToSuccess(sampling.Applied(JobFor(name, length, sampling.deadline)));
    };
    ASSIGN_OR_RETURN(const Ended brief, run(Times(kShortRun)));
    uint64_t iterations = sampling.iterations;
    if (iterations == 0) {
      const double seconds = std::max(kSampleSeconds, 2 * brief.usage.cpu / 1e9);
      ASSIGN_OR_RETURN(const Ended trial, run(absl::StrFormat("%.3fs", seconds)));
      ASSIGN_OR_RETURN(const GoResult result, LastResult(trial.output));
      iterations = std::max(result.iterations, kLeastLongRun);
    }
    ASSIGN_OR_RETURN(const Ended full, run(Times(iterations)));
    ASSIGN_OR_RETURN(const GoResult result, LastResult(full.output));
    const double cpu = std::max(full.usage.cpu - brief.usage.cpu, 0.1 * full.usage.cpu) /
                       static_cast<double>(iterations - kShortRun);
    const double measured = result.wall * static_cast<double>(iterations);
    // A benchmark that stops its timer uses CPU time that it does not mean to have measured.
    constexpr double kMostCpuPerWall = 1.5;
    return Sample{
        .wall = result.wall,
        .cpu = cpu,
        .iterations = iterations,
        .idle = IdlePart(full.usage, measured),
        .parallel = cpu > kMostCpuPerWall * result.wall ? 1 : ParallelPart(full.usage, measured),
        .process_wall = brief.usage.wall + full.usage.wall};
  }

  // The long run grows tenfold until it dwarfs the runtime's own work, which varies.
  absl::StatusOr<Count> CountWork(const std::string& name,
                                  const Counting& counting) const override {
    constexpr double kEnoughInstructions = 5e7;
    constexpr double kTolerancePercent = 0.5;
    constexpr uint64_t kMostIterations = 1'000'000'000;
    const auto count = [&](uint64_t iterations) {
      Job job = JobFor(name, Times(iterations), counting.deadline);
      job.environment.insert(job.environment.end(),
                             {"GODEBUG=asyncpreemptoff=1", "GOMAXPROCS=1", "GOGC=off"});
      return CountWhole(job, counting);
    };
    ASSIGN_OR_RETURN(const Count brief, count(kShortRun));
    for (uint64_t more = 1;;) {
      ASSIGN_OR_RETURN(Count full, count(kShortRun + more));
      const double gained = full.instructions - brief.instructions;
      if (gained > kEnoughInstructions || more >= kMostIterations) {
        Subtract(brief, full);
        full.tolerance = kTolerancePercent;
        return PerIteration(std::move(full), static_cast<double>(more));
      }
      more *= gained < kEnoughInstructions / 200 ? 100 : 10;
    }
  }

 private:
  Job JobFor(const std::string& name, const std::string& length, Deadline deadline) const {
    const std::string whole = Cat(kGoPrefix, name);
    std::vector<std::string> levels;
    for (const std::string_view level : Split(whole, '/')) levels.push_back(ExactPattern(level));
    return program_.With({"-test.run=^$", Cat("-test.bench=", Join(levels, "/")),
                          Cat("-test.benchtime=", length), "-test.count=1"},
                         deadline);
  }
};

}  // namespace

std::unique_ptr<const Harness> MakeGoTest(Program program) {
  return std::make_unique<GoTest>(std::move(program));
}

}  // namespace noworse
