// Google Benchmark, from version 1.7 on.

#include <re2/re2.h>
#include <algorithm>

#include "base/lazy.h"
#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"

namespace noworse {
namespace {

uint64_t FixedIterations(std::string_view name) {
  uint64_t iterations = 0;
  RE2::PartialMatch(name, R"(/iterations:(\d+))", &iterations);
  return iterations;
}

class GoogleBenchmark final : public Harness {
 public:
  using Harness::Harness;

  // The library writes a benchmark's settings into its name.
  Traits TraitsOf(std::string_view name) const override {
    return {.loop = Traits::Loop::kMarked,
            .clocks = Contains(name, "/manual_time") ? Traits::Clocks::kManual
                                                     : Traits::Clocks::kWallAndCpu,
            .loop_start = "benchmark::State::StartKeepRunning()",
            .loop_finish = "benchmark::State::FinishKeepRunning()",
            .sets_own_length = Contains(name, "/min_time:"),
            .fixed_iterations = FixedIterations(name),
            .why_uncountable = WhyUncountable(name),
            .is_behind_shell = program_.executable().empty()};
  }

  // The names come on standard output, and a program's log on standard error.
  std::optional<Job> List() const override {
    Job job = program_.With({"--benchmark_list_tests=true", "--benchmark_format=console"});
    job.merge_errors = false;
    return job;
  }

  std::vector<std::string> NamesIn(std::string_view listing) const override {
    std::vector<std::string> names;
    for (const std::string_view line : Split(listing, '\n')) {
      if (!Trim(line).empty()) names.emplace_back(line);
    }
    return names;
  }

  // Every version takes a bare number of seconds, and the later ones print a warning.
  Invocation Invoke(std::span<const std::string> names, Length length,
                    const std::string& scratch) const override {
    std::vector<std::string> patterns(names.size());
    std::ranges::transform(names, patterns.begin(), ExactPattern);
    const std::string results = JoinPath(scratch, "results.json");
    return {program_.With({Cat("--benchmark_filter=", Join(patterns, "|")),
                           absl::StrFormat("--benchmark_min_time=%g", length.seconds),
                           "--benchmark_min_warmup_time=0", "--benchmark_repetitions=1",
                           Cat("--benchmark_out=", results), "--benchmark_out_format=json"}),
            "gbench-json", results};
  }

 private:
  std::string WhyUncountable(std::string_view name) const {
    if (Contains(name, "/threads:") && !name.ends_with("/threads:1"))
      return "runs in several threads, whose counts do not repeat";
    const bool has_symbols = has_symbols_.Get(
        [&] { return program_.executable().empty() || program_.Holds("FinishKeepRunningEv"); });
    return has_symbols ? "" : "is in a stripped program, where its loop cannot be found";
  }

  Lazy<bool> has_symbols_;
};

// The name survives stripping. It is put together here, so that noworse itself does not hold it.
bool IsGoogleBenchmark(const Program& program) {
  return program.Holds(Cat("N9benchmark", "8internal"));
}

}  // namespace

constexpr HarnessType kGoogleBenchmark = {"gbench", "a Google Benchmark program", IsGoogleBenchmark,
                                          MakeHarness<GoogleBenchmark>};

}  // namespace noworse
