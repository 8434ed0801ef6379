#include "harness/harness.h"

#include <algorithm>

#include "base/text.h"

namespace noworse {
namespace {

// Any other program, timed whole.
class PlainCommand final : public Harness {
 public:
  PlainCommand(Program program, std::string name)
      : Harness(std::move(program)), name_(std::move(name)) {}

  absl::StatusOr<std::vector<std::string>> List(Deadline /*deadline*/) const override {
    return std::vector{name_};
  }

  absl::StatusOr<Sample> Time(const std::string& /*name*/,
                              const Sampling& sampling) const override {
    ASSIGN_OR_RETURN(const Ended ended,
                     RunToSuccess(sampling.Applied(program_.With({}, sampling.deadline))));
    const Usage& usage = ended.usage;
    return Sample{.wall = usage.wall,
                  .cpu = usage.cpu,
                  .peak_bytes = usage.peak_bytes,
                  .iterations = 1,
                  .idle = IdlePart(usage, usage.wall),
                  .parallel = ParallelPart(usage, usage.wall),
                  .process_wall = usage.wall};
  }

  absl::StatusOr<Count> CountWork(const std::string& /*name*/,
                                  const Counting& counting) const override {
    ASSIGN_OR_RETURN(Count count, CountWhole(program_.With({}, counting.deadline), counting));
    return PerIteration(std::move(count), 1);
  }

 private:
  std::string name_;
};

}  // namespace

Job Sampling::Applied(Job job) const {
  job.core = core;
  job.environment.push_back(Cat("NOWORSE_PADDING=", std::string(padding, 'x')));
  return job;
}

std::unique_ptr<const Harness> MakeHarness(HarnessKind kind, Program program, std::string name) {
  switch (kind) {
    case HarnessKind::kGoogleBenchmark:
      return MakeGoogleBenchmark(std::move(program));
    case HarnessKind::kGo:
      return MakeGoTest(std::move(program));
    case HarnessKind::kCommand:
      break;
  }
  return std::make_unique<PlainCommand>(std::move(program), std::move(name));
}

absl::StatusOr<Ended> RunToSuccess(const Job& job) {
  ASSIGN_OR_RETURN(Ended ended, RunJob(job));
  if (ended.status != 0) return Error("%s", ended.Complaint());
  return ended;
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

std::string ExactPattern(std::string_view text) {
  std::string pattern = "^";
  for (const char c : text) {
    if (Contains(R"(\.[()*+?{|^$)", {&c, 1})) pattern += '\\';
    pattern += c;
  }
  return pattern + "$";
}

}  // namespace noworse
