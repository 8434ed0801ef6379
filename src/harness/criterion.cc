// Criterion.rs, from version 0.3 on, behind `cargo bench`.

#include <absl/strings/str_format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"
#include "io/numbers.h"
#include "io/shell.h"

namespace noworse {
namespace {

std::vector<double> NumbersUnder(std::string_view key, std::string_view json) {
  std::string list;
  RE2::PartialMatch(json, Cat("\"", key, R"(":\[([^\]]*))"), &list);
  std::vector<double> numbers;
  for (const std::string_view each : Split(list, ','))
    numbers.push_back(ParseNumber(each).value_or(NAN));
  return numbers;
}

// The words of `cargo bench`: those for Cargo, and those that it would pass on to the programs.
struct CargoLine {
  explicit CargoLine(const std::vector<std::string>& words) {
    static const RE2 kTakesValue(
        "-[pFjZ]|--(package|exclude|bench|bin|example|test|features|jobs|profile|target|target-dir|"
        "manifest-path|config|color)");
    const auto end = std::ranges::find(words, "--");
    for (auto word = words.begin(); word != end; ++word) {
      const bool is_filter = word - words.begin() > 1 && *word != "bench" &&
                             !word->starts_with('-') && !RE2::FullMatch(word[-1], kTakesValue);
      (is_filter ? passed_on : own).push_back(*word);
    }
    if (end != words.end()) passed_on.insert(passed_on.end(), end + 1, words.end());
  }

  std::vector<std::string> own;
  std::vector<std::string> passed_on;
};

class Criterion final : public Harness {
 public:
  using Harness::Harness;

  Traits TraitsOf(std::string_view name) const override {
    return {.loop = Traits::Loop::kBetweenReadings,
            .clocks = Traits::Clocks::kMonotonic,
            .heap = Traits::Heap::kMalloc,
            .own_seconds = own_seconds_,
            .own_samples = own_samples_,
            .clock_speed = benchmarks_.find(name)->second.takes_whole_seconds ? 23.0 : 20.0};
  }

  // Cargo names each program that it builds. Debug information gives the causes their lines.
  absl::StatusOr<std::vector<std::string>> List(const Runner& run,
                                                const std::string& home) override {
    static const LazyRE2 kArtifact = {
        R"re("manifest_path":"([^"]*)"[^\n]*"executable":"([^"]*)")re", RE2::Latin1};
    ASSIGN_OR_RETURN(const std::vector<std::string> words, program_.ExpandWords(run.output_of));
    CargoLine line(words);
    is_length_given_ = RE2::PartialMatch(Join(line.passed_on, " "),
                                         R"(--measurement-time[ =](\S+))", &own_seconds_);
    RE2::PartialMatch(Join(line.passed_on, " "), R"(--sample-size[ =](\d+))", &own_samples_);
    line.own.insert(line.own.end(), {"--no-run", "--message-format=json-render-diagnostics"});
    Job build = program_.Instead(line.own);
    if (VariableOf(build, "CARGO_PROFILE_BENCH_DEBUG").empty())
      AddEnvironment({"CARGO_PROFILE_BENCH_DEBUG=1", "CARGO_PROFILE_BENCH_STRIP=false"}, build);
    ASSIGN_OR_RETURN(const std::string messages, run.output_of(build));
    std::map<std::string, Benchmark> programs;
    re2::StringPiece rest = messages;
    // Cargo also builds the package's own programs, for benchmarks to start.
    for (std::string manifest, path; RE2::FindAndConsume(&rest, *kArtifact, &manifest, &path);) {
      if (FileNameOf(FolderOf(path)) == "deps") programs[path] = {path, FolderOf(manifest)};
    }
    std::vector<std::string> names;
    for (const auto& [path, program] : programs)
      RETURN_IF_ERROR(ListProgram(program, line.passed_on, run, home, names));
    return names.empty() ? absl::UnimplementedError("")
                         : absl::StatusOr<std::vector<std::string>>(names);
  }

  // The program may set a length in its code, which a flag would override.
  Invocation Invoke(std::span<const std::string> names, const Request& request,
                    const std::string& scratch) const override {
    const Benchmark& benchmark = benchmarks_.find(names[0])->second;
    const double seconds = request.is_own_length() ? own_seconds_ : std::max(request.seconds, 1e-8);
    const uint64_t samples = request.is_own_length() ? own_samples_ : 10;
    const auto text = [&](double length) {
      return absl::StrFormat("%.9g", benchmark.takes_whole_seconds ? std::ceil(length) : length);
    };
    std::vector<std::string> flags = {
        ExactPattern(benchmark.id), "--noplot", absl::StrFormat("--sample-size=%d", samples),
        "--nresamples=2", Cat("--warm-up-time=", text(std::min(seconds, 1.0) / 4))};
    if (!request.is_own_length() || is_length_given_)
      flags.push_back(Cat("--measurement-time=", text(seconds)));
    return {JobOf(benchmark, scratch, flags), "noworse-json", "**/new/sample.json"};
  }

  std::string ReportIn(std::string_view samples) const override {
    const std::vector<double> iterations = NumbersUnder("iters", samples);
    const std::vector<double> times = NumbersUnder("times", samples);
    const double all = std::reduce(iterations.begin(), iterations.end());
    std::vector<std::string> running;
    running.reserve(times.size());
    double total = 0;
    for (const double each : times) running.push_back(absl::StrFormat("%.17g", total += each));
    return absl::StrFormat(
        R"({"noworse_measured":1,"benchmarks":[{"name":"-","%s":[%.17g],"%s":[%.17g],"%s":[%.17g],"%s":[%.17g],"%s":[%s]}]})",
        kTime, total / all, kIterations, all, kLoopTime, times.back(), kLoopIterations,
        iterations.back(), kRunningTimes, Join(running, ","));
  }
  RowId RowOf(const Run& /*results*/, std::string_view /*name*/) const override { return 0; }

 private:
  struct Benchmark {
    std::string program;
    std::string package;  // The folder in which Cargo would run it.
    std::string id;
    bool takes_whole_seconds = false;
  };

  Job JobOf(const Benchmark& benchmark, const std::string& scratch,
            const std::vector<std::string>& flags) const {
    std::vector<std::string> words = {"env", "-C", benchmark.package, benchmark.program, "--bench"};
    words.insert(words.end(), flags.begin(), flags.end());
    Job job = program_.Instead(words);
    AddEnvironment({Cat("CRITERION_HOME=", scratch), Cat("CARGO_TARGET_DIR=", scratch),
                    Cat("CARGO_MANIFEST_DIR=", benchmark.package)},
                   job);
    return job;
  }

  // If another harness has benchmarks too, the whole command must be run and read.
  absl::Status ListProgram(Benchmark benchmark, const std::vector<std::string>& passed_on,
                           const Runner& run, const std::string& home,
                           std::vector<std::string>& names) {
    static const LazyRE2 kListed = {R"((?m)^(.*): bench(mark)?$)", RE2::Latin1};
    const Program program(ShellQuoted(benchmark.program), "");
    const bool is_criterion = program.Holds(Cat("CARGO_CRITERION", "_PORT"));
    if (!is_criterion && !program.Holds(Cat("RUST_TEST", "_THREADS")))
      return absl::UnimplementedError("");
    std::vector<std::string> flags = is_criterion ? passed_on : std::vector<std::string>();
    flags.emplace_back("--list");
    ASSIGN_OR_RETURN(const std::string listing, run.output_of(JobOf(benchmark, home, flags)));
    re2::StringPiece rest = listing;
    for (std::string ending; RE2::FindAndConsume(&rest, *kListed, &benchmark.id, &ending);) {
      if (!is_criterion) return absl::UnimplementedError("");
      benchmark.takes_whole_seconds = ending.empty();
      const std::string file = FileNameOf(benchmark.program);
      names.push_back(benchmarks_.contains(benchmark.id)
                          ? Cat(benchmark.id, " (", file.substr(0, file.rfind('-')), ")")
                          : benchmark.id);
      benchmarks_[names.back()] = benchmark;
    }
    return absl::OkStatus();
  }

  std::map<std::string, Benchmark, std::less<>> benchmarks_;
  double own_seconds_ = 5;
  uint64_t own_samples_ = 100;
  bool is_length_given_ = false;
};

bool IsCargoBench(const Program& program) {
  return RE2::PartialMatch(Join(program.words(), " "), R"(^(\S*/)?cargo( [+-]\S+)* bench( |$))");
}

}  // namespace

constexpr HarnessType kCriterion = {"criterion", "a run of `cargo bench`", IsCargoBench,
                                    MakeHarness<Criterion>, true};

}  // namespace noworse
