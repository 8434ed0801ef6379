// A Go test binary, as `go test -c` builds it.

#include <absl/time/time.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"

namespace noworse {
namespace {

constexpr std::string_view kGoPrefix = "Benchmark";
constexpr uint64_t kMostTracedWhole = 1000;  // Iterations.
// The program's own output may stand before it on the line.
const LazyRE2 kPrintedName = {R"((Benchmark\S*) *\t)", RE2::Latin1};

// "a/b-8" without its "-8".
std::string_view WithoutNumber(std::string_view name) {
  const size_t hyphen = name.rfind('-');
  return hyphen != std::string_view::npos && AllDigits(name.substr(hyphen + 1))
             ? name.substr(0, hyphen)
             : name;
}

class GoTest final : public Harness {
 public:
  using Harness::Harness;

  // The runtime does some work of its own at times that no setting fixes. The collector still runs
  // near the limit, so that a benchmark that allocates much cannot exhaust the memory.
  Traits TraitsOf(std::string_view /*name*/) const override {
    const std::string length = program_.ValueOf("-test.benchtime");
    uint64_t fixed = 0;
    RE2::FullMatch(length, R"((\d+)x)", &fixed);
    absl::Duration own = absl::Seconds(1);
    absl::ParseDuration(length, &own);
    return {.loop = Traits::Loop::kFixed,
            .clocks = Traits::Clocks::kWall,
            .heap = Traits::Heap::kReported,
            .marks = {.pause = "testing.(*B).StopTimer"},
            .own_seconds = absl::ToDoubleSeconds(own),
            .fixed_iterations = fixed,
            .rates_use_wall = true,
            .quiet_environment = {"GOGC=off", "GOMEMLIMIT=512MiB"},
            .steady_environment = {"GODEBUG=asyncpreemptoff=1", "GOMAXPROCS=1"},
            .tolerance = 0.5,
            .is_behind_shell = program_.is_behind_shell()};
  }

  // Each of several values of the user's -test.cpu gives benchmarks of its own, named as Go does.
  // Without that flag the listing does not use 1, since some benchmarks would then skip.
  absl::StatusOr<std::vector<std::string>> List(const Runner& run,
                                                const std::string& /*home*/) override {
    const std::string given = program_.ValueOf("-test.cpu");
    const std::string usual = std::to_string(std::max<size_t>(2, UsableCores().size()));
    const std::vector<std::string_view> all_cpus = Split(given.empty() ? usual : given, ',');
    std::vector<std::string> names;
    for (const std::string_view cpus : all_cpus) {
      ASSIGN_OR_RETURN(const std::vector<std::string> listed, ListOn(Trim(cpus), run));
      const bool is_told = all_cpus.size() > 1;
      for (const std::string& own : listed) {
        const std::string name = is_told && Trim(cpus) != "1" ? Cat(own, "-", Trim(cpus)) : own;
        if (benchmarks_.try_emplace(name, own, is_told ? Trim(cpus) : "").second)
          names.push_back(name);
      }
    }
    return names;
  }

  Invocation Invoke(std::span<const std::string> names, const Request& request,
                    const std::string& scratch) const override {
    const auto& [name, cpus] = benchmarks_.find(names[0])->second;
    const std::string whole = name == kGoPrefix ? name : Cat(kGoPrefix, name);
    std::vector<std::string> levels;
    for (const std::string_view level : Split(whole, '/')) levels.push_back(ExactPattern(level));
    std::vector<std::string> flags = {"-test.run=^$", Cat("-test.bench=", Join(levels, "/")),
                                      "-test.count=1"};
    if (!cpus.empty()) flags.push_back(Cat("-test.cpu=", cpus));
    if (request.iterations > 0)
      flags.push_back(absl::StrFormat("-test.benchtime=%dx", request.iterations));
    if (request.seconds > 0)
      flags.push_back(absl::StrFormat("-test.benchtime=%.3fs", request.seconds));
    if (request.with_allocations) flags.emplace_back("-test.benchmem");
    const std::string profile =
        request.extra == Request::Extra::kAllocationSites ? JoinPath(scratch, "heap.pprof") : "";
    // To note every allocation of a long run would take minutes, so that one is sampled.
    const char* bytes_per_sample = request.iterations > kMostTracedWhole ? "4096" : "1";
    if (!profile.empty()) {
      flags.insert(flags.end(), {Cat("-test.memprofile=", profile),
                                 Cat("-test.memprofilerate=", bytes_per_sample)});
    }
    Job job = program_.With(flags);
    if (request.extra == Request::Extra::kParallelism) {
      job.environment.push_back(Cat("GODEBUG=", VariableOf(job, "GODEBUG"), ",schedtrace=2"));
      job.merge_errors = false;
    }
    return {std::move(job), "go-bench", "", profile};
  }

  // The scheduler's trace tells how many goroutines it runs, however busy the machine is. The first
  // half of it has the start of the program.
  bool IsParallel(const Ended& ended) const override {
    static const LazyRE2 kState = {
        R"(SCHED (\d+)ms: gomaxprocs=(\d+) idleprocs=(\d+) threads=\d+ spinningthreads=(\d+))",
        RE2::Latin1};
    std::vector<std::pair<int, int>> running;  // By millisecond.
    re2::StringPiece rest = ended.err;
    for (int time = 0, all = 0, idle = 0, searching = 0;
         RE2::FindAndConsume(&rest, *kState, &time, &all, &idle, &searching);)
      running.emplace_back(time, all - idle - searching);
    int votes = 0;
    for (const auto& [time, count] : running) {
      if (2 * time >= running.back().first) votes += count > 1 ? 1 : -1;
    }
    return votes > 1;
  }

  // Go prints the name, runs the benchmark, which may print anything, and then prints the figures.
  std::string ReportIn(std::string_view output) const override {
    static const LazyRE2 kNameOrFigures = {R"((Benchmark\S*) *\t|(\d+\t *\S+ ns/op.*\n))",
                                           RE2::Latin1};
    std::string report;
    std::string last_name;
    re2::StringPiece rest = output;
    for (std::string name, figures; RE2::FindAndConsume(&rest, *kNameOrFigures, &name, &figures);) {
      if (!name.empty()) last_name = name;
      if (!figures.empty()) report += Cat(last_name, "\t", figures);
    }
    return report;
  }

  // On one CPU there is no suffix, so the reader may take the end of "Put/keys-100" for one.
  RowId RowOf(const Run& results, std::string_view listed) const override {
    const std::string& own = benchmarks_.find(listed)->second.first;
    // The reader leaves the prefix on a function that is called just "Benchmark".
    const std::string name = Cat(own.starts_with('/') ? kGoPrefix : "", own);
    const RowId row = Harness::RowOf(results, name);
    return row != kNoRow ? row : Harness::RowOf(results, WithoutNumber(name));
  }

 private:
  // Sub-benchmarks exist only once their parent runs. The number of CPUs is given, so that the end
  // of each name is known.
  absl::StatusOr<std::vector<std::string>> ListOn(std::string_view cpus, const Runner& run) const {
    std::vector<std::string> flags = {"-test.run=^$", "-test.benchtime=1x", "-test.count=1",
                                      Cat("-test.cpu=", cpus), "-test.v=false"};
    if (!program_.HasFlag("-test.bench")) flags.emplace_back("-test.bench=.");
    ASSIGN_OR_RETURN(const std::string listing, run.output_of(program_.With(flags)));
    std::vector<std::string> names;
    re2::StringPiece rest = listing;
    for (std::string printed; RE2::FindAndConsume(&rest, *kPrintedName, &printed);) {
      std::string_view name = printed;
      if (cpus != "1") ConsumeSuffix(name, Cat("-", cpus));
      if (name != kGoPrefix) name.remove_prefix(kGoPrefix.size());
      names.emplace_back(name);
    }
    return names;
  }

  // Each has its name without a suffix, and the number of CPUs if that must be given.
  std::map<std::string, std::pair<std::string, std::string>, std::less<>> benchmarks_;
};

// The name survives stripping. It is put together here, so that noworse itself does not hold it.
bool IsGoTest(const Program& program) { return program.Holds(Cat("testing.", "(*M).Run")); }

}  // namespace

constexpr HarnessType kGoTest = {"go", "a Go test binary", IsGoTest, MakeHarness<GoTest>};

}  // namespace noworse
