// Google Benchmark, from version 1.7 on.

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/lazy.h"
#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"

namespace noworse {
namespace {

// The library writes a benchmark's settings into its name. 0 if it has no such setting.
uint64_t SettingIn(std::string_view name, std::string_view key) {
  uint64_t value = 0;
  RE2::PartialMatch(name, Cat("/", key, R"(:(\d+))"), &value);
  return value;
}

std::string WithoutDigits(std::string_view line) {
  std::string text(line);
  std::erase_if(text, IsDigit);
  return text;
}

class GoogleBenchmark final : public Harness {
 public:
  using Harness::Harness;

  Traits TraitsOf(std::string_view name) const override {
    const uint64_t fixed = SettingIn(name, "iterations");
    const bool is_manual = Contains(name, "/manual_time");
    return {
        .loop = Traits::Loop::kMarked,
        .clocks = is_manual ? Traits::Clocks::kManual : Traits::Clocks::kWallAndCpu,
        .heap = Traits::Heap::kMalloc,
        .marks = {"benchmark::State::StartKeepRunning()", "benchmark::State::FinishKeepRunning()",
                  "benchmark::State::PauseTiming()", "benchmark::State::ResumeTiming()"},
        .sets_own_length = fixed > 0 || Contains(name, "/min_time:"),
        .fixed_iterations = fixed,
        .warm_up_loops = fixed > 0 ? 0U : 1U,
        .repetitions = std::max<size_t>(1, SettingIn(name, "repeats")),
        .threads = static_cast<int>(std::max<uint64_t>(1, SettingIn(name, "threads"))),
        // Versions before 1.9 do.
        .may_report_mean = Contains(name, "/process_time/") && SettingIn(name, "threads") > 1,
        .rates_use_wall = Contains(name, "/real_time"),
        .why_uncountable = WhyUncountable(name),
        .is_behind_shell = program_.is_behind_shell()};
  }

  // What the program prints when no benchmark matches is its own talk, which may hold a date or a
  // seed. A program with a filter of its own prints the same both times.
  absl::StatusOr<std::vector<std::string>> List(const Runner& run,
                                                const std::string& /*home*/) override {
    std::vector<std::string> flags = {"--benchmark_list_tests=true", "--benchmark_format=console"};
    ASSIGN_OR_RETURN(const std::string listing, run.output_of(program_.With(flags)));
    flags.emplace_back("--benchmark_filter=^$");
    const std::string talk = run.output_of(program_.With(flags)).value_or("");
    std::multiset<std::string> said;
    for (const std::string_view line : Split(talk, '\n')) said.insert(WithoutDigits(line));
    const std::vector<std::string_view> lines = Split(listing, '\n');
    if (said.size() == lines.size()) said.clear();
    std::vector<std::string> names;
    for (const std::string_view line : lines) {
      if (!said.extract(WithoutDigits(line)) && !Trim(line).empty()) names.emplace_back(line);
    }
    return names;
  }

  // Every version takes a bare number of seconds, and the later ones print a warning. The shortest
  // warm-up is one iteration, which pays for whatever is built at the first call.
  Invocation Invoke(std::span<const std::string> names, const Request& request,
                    const std::string& scratch) const override {
    const std::string results = JoinPath(scratch, "results.json");
    std::vector<std::string> flags = {Cat("--benchmark_filter=", ExactPattern(names[0])),
                                      "--benchmark_repetitions=1", Cat("--benchmark_out=", results),
                                      "--benchmark_out_format=json"};
    if (!request.is_own_length())
      flags.push_back(absl::StrFormat("--benchmark_min_time=%g", request.seconds));
    if (!request.is_own_length() || !program_.HasFlag("--benchmark_min_warmup_time"))
      flags.push_back(
          Cat("--benchmark_min_warmup_time=",
              !request.warms_up || SettingIn(names[0], "iterations") > 0 ? "0" : "1e-12"));
    return {program_.With(flags), "gbench-json", FileNameOf(results)};
  }

 private:
  std::string WhyUncountable(std::string_view name) const {
    if (SettingIn(name, "threads") > 1)
      return "runs in several threads, whose counts do not repeat";
    const bool is_stripped = is_stripped_.Get(
        [&] { return program_.Holds("N9benchmark") && !program_.Holds("FinishKeepRunningEv"); });
    return is_stripped ? "is in a stripped program, where its loop cannot be found" : "";
  }

  Lazy<bool> is_stripped_;
};

// The name survives stripping. It is put together here, so that noworse itself does not hold it.
bool IsGoogleBenchmark(const Program& program) {
  return program.Holds(Cat("N9benchmark", "8internal"));
}

}  // namespace

constexpr HarnessType kGoogleBenchmark = {"gbench", "a Google Benchmark program", IsGoogleBenchmark,
                                          MakeHarness<GoogleBenchmark>};

}  // namespace noworse
