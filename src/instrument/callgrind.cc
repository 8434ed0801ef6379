#include "instrument/callgrind.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "base/text.h"
#include "io/files.h"
#include "io/numbers.h"

namespace noworse {
namespace {

using callgrind::Dump;

Job UnderCallgrind(Job job, const Counting& counting, const std::string& folder,
                   std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {AbsolutePath(FindProgram("valgrind")), "--tool=callgrind", "--quiet", "--vgdb=no",
                "--trace-children=yes",
                Cat("--callgrind-out-file=", ReplaceAll(folder, "%", "%%"), "/out.%p")});
  // The caches are given, since Valgrind would otherwise copy the host's.
  if (counting.simulate) {
    flags.insert(flags.end(),
                 {"--dump-instr=yes", "--collect-systime=nsec", "--branch-sim=yes",
                  "--cache-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=1048576,16,64"});
  }
  job.arguments.insert(job.arguments.begin(), flags.begin(), flags.end());
  job.deadline = counting.deadline;
  // Symbols are bound at the start, and not inside the first loop that needs them.
  job.environment.insert(job.environment.end(),
                         {"LD_BIND_NOW=1", "VALGRIND_OPTS", "DEBUGINFOD_URLS"});
  return job;
}

void AddLines(const std::vector<LineCost>& lines, double sign, std::vector<LineCost>& to) {
  const auto place = [](const LineCost& line) { return std::tie(line.file, line.line); };
  for (const LineCost& line : lines) {
    auto found = std::ranges::lower_bound(to, place(line), {}, place);
    if (found == to.end() || place(*found) != place(line))
      found = to.insert(found, {line.file, line.line});
    found->cost += sign * line.cost;
  }
}

void Add(const Dump& part, double sign, Dump& to) {
  for (const auto& [event, count] : part.events) to.events[event] += sign * count;
  for (const auto& [object, counts] : part.executed) {
    std::map<uint64_t, double>& sums = to.executed[object];
    for (const auto& [address, count] : counts) sums[address] += sign * count;
  }
  for (const FunctionCost& function : part.functions) {
    auto found = std::ranges::lower_bound(to.functions, function.name, {}, &FunctionCost::name);
    if (found == to.functions.end() || found->name != function.name)
      found = to.functions.insert(found, {function.name});
    found->self += sign * function.self;
    found->total += sign * function.total;
    AddLines(function.lines, sign, found->lines);
  }
}

// The weights are KCachegrind's estimate of cycles, without the misses of instructions, which
// follow the placement of code.
absl::StatusOr<Dump> ReadDump(const std::string& path) {
  static const callgrind::EventWeights weights = {{"Ir", 1},     {"D1mr", 10},  {"D1mw", 10},
                                                  {"DLmr", 100}, {"DLmw", 100}, {"Bcm", 10},
                                                  {"Bim", 10}};
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  return callgrind::ReadDump(input, weights);
}

// Follows the dumps that a job writes at the end of each loop, as "out.PID.N".
class LoopWatcher {
 public:
  LoopWatcher(std::string folder, double enough) : folder_(std::move(folder)), enough_(enough) {}

  bool HasEnough() {
    std::vector<std::string> paths = ListFiles(folder_).value_or(std::vector<std::string>());
    std::erase_if(paths, [](const std::string& path) {
      return std::ranges::count(FileNameOf(path), '.') != 2;
    });
    while (!has_enough_ && loops_.size() < paths.size()) {
      const std::string text = ReadFile(paths[loops_.size()]).value_or("");
      const size_t totals = text.rfind("\ntotals:");
      if (totals == std::string::npos || !text.ends_with('\n')) break;
      std::string_view rest = std::string_view(text).substr(totals);
      ConsumeWord(rest);
      has_enough_ = ParseNumber(ConsumeWord(rest)).value_or(0) >= enough_;
      loops_.push_back(paths[loops_.size()]);
    }
    return has_enough_;
  }

  const std::vector<std::string>& loops() const { return loops_; }

 private:
  std::string folder_;
  double enough_;
  std::vector<std::string> loops_;
  bool has_enough_ = false;
};

Work PerIteration(Work work, double iterations) {
  Dump& dump = work.dump;
  constexpr double kLeastPartOfWhole = 2e-4;
  const auto each = [&](double& cost) {
    cost = std::max(0.0, std::round(100 * cost / iterations) / 100);
  };
  double whole = 0;
  for (const FunctionCost& function : dump.functions) whole += function.self;
  const double least = kLeastPartOfWhole * whole;
  for (FunctionCost& function : dump.functions)
    std::erase_if(function.lines, [&](const LineCost& line) { return line.cost < least; });
  std::erase_if(dump.functions, [&](const FunctionCost& function) {
    return function.self < least && function.lines.empty();
  });
  for (FunctionCost& function : dump.functions) {
    each(function.self);
    each(function.total);
    for (LineCost& line : function.lines) each(line.cost);
  }
  for (auto& [event, total] : dump.events) total /= iterations;
  for (auto& [object, counts] : dump.executed) {
    for (auto& [address, total] : counts) total /= iterations;
  }
  work.iterations = iterations;
  return work;
}

// The job and all its children, from start to end.
absl::StatusOr<Work> CountProcess(const Benchmark& benchmark, Length length,
                                  const Counting& counting) {
  ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create());
  ASSIGN_OR_RETURN(const TempFolder dumps, TempFolder::Create());
  Job job = benchmark.JobFor(length, scratch.path());
  std::ranges::copy(benchmark.traits().steady_environment, std::back_inserter(job.environment));
  ASSIGN_OR_RETURN(const Ended ended,
                   RunToSuccess(UnderCallgrind(std::move(job), counting, dumps.path(), {})));
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ListFiles(dumps.path()));
  Work sum = {.peak_bytes = ended.usage.peak_bytes};
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(const Dump process, ReadDump(path));
    Add(process, 1, sum.dump);
  }
  if (sum.dump.events["Ir"] == 0) return Error("ran under Valgrind, which counted nothing");
  return sum;
}

// The long run grows until it dwarfs the program's other work, which varies.
absl::StatusOr<Work> CountByDifference(const Benchmark& benchmark, const Counting& counting) {
  constexpr double kEnoughInstructions = 5e7;
  constexpr uint64_t kMostIterations = 1'000'000'000;
  ASSIGN_OR_RETURN(const Work brief, CountProcess(benchmark, {.iterations = kShortRun}, counting));
  for (uint64_t more = 1;;) {
    ASSIGN_OR_RETURN(Work full,
                     CountProcess(benchmark, {.iterations = kShortRun + more}, counting));
    Add(brief.dump, -1, full.dump);
    const double gained = full.dump.events["Ir"];
    if (gained > kEnoughInstructions || more >= kMostIterations)
      return PerIteration(std::move(full), static_cast<double>(more));
    more *= gained < kEnoughInstructions / 200 ? 100 : 10;
  }
}

// The iterations of the program's first loop, which is all that it runs when given no time.
absl::StatusOr<double> FirstIterations(const Benchmark& benchmark, Deadline deadline) {
  ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create());
  Job job = benchmark.JobFor({.seconds = 1e-9}, scratch.path());
  job.deadline = deadline;
  ASSIGN_OR_RETURN(const Ended ended, RunToSuccess(job));
  ASSIGN_OR_RETURN(const Run report, benchmark.ReportOf(ended, scratch.path()));
  // A report of aggregates alone does not tell.
  const double reported = ValueOf(report, kIterations);
  return reported >= 1 ? reported
                       : std::max(1.0, static_cast<double>(benchmark.traits().fixed_iterations));
}

// Takes the first loop that has enough instructions, and then stops the job, so that the count
// rests on no clock. If the job ends before that, its last loop is taken.
absl::StatusOr<Work> CountMarkedLoop(const Benchmark& benchmark, const Counting& counting) {
  constexpr double kFarLongerSeconds = 30;
  constexpr double kEnoughInstructions = 3e6;
  const Traits& traits = benchmark.traits();
  ASSIGN_OR_RETURN(double iterations, FirstIterations(benchmark, counting.deadline));

  ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create());
  ASSIGN_OR_RETURN(const TempFolder dumps, TempFolder::Create());
  LoopWatcher watcher(dumps.path(), traits.sets_own_length ? HUGE_VAL : kEnoughInstructions);
  Job job = benchmark.JobFor({.seconds = kFarLongerSeconds}, scratch.path());
  job.has_done_enough = [&] { return watcher.HasEnough(); };
  ASSIGN_OR_RETURN(const Ended ended,
                   RunToSuccess(UnderCallgrind(std::move(job), counting, dumps.path(),
                                               {Cat("--zero-before=", traits.loop_start),
                                                Cat("--dump-before=", traits.loop_finish)})));
  const bool has_enough = watcher.HasEnough();
  if (watcher.loops().empty()) return Work{.why_none = "has no loop that Valgrind could find"};
  if (traits.fixed_iterations == 0 && has_enough) {
    iterations *= std::pow(10, watcher.loops().size() - 1);
  } else if (traits.fixed_iterations == 0) {
    ASSIGN_OR_RETURN(const Run report, benchmark.ReportOf(ended, scratch.path()));
    iterations = ValueOf(report, kIterations);
    if (!(iterations >= 1)) return Work{.why_none = "does not report its iterations"};
  }
  ASSIGN_OR_RETURN(Dump dump, ReadDump(watcher.loops().back()));
  return PerIteration({.dump = std::move(dump), .peak_bytes = ended.usage.peak_bytes}, iterations);
}

}  // namespace

absl::Status CheckValgrind() {
  if (!FindProgram("valgrind").empty()) return absl::OkStatus();
  return Error(
      "counting instructions needs Valgrind, which is not installed (apt-get install valgrind)");
}

absl::StatusOr<Work> CountIteration(const Benchmark& benchmark, const Counting& counting) {
  const Traits& traits = benchmark.traits();
  if (!traits.why_uncountable.empty()) return Work{.why_none = traits.why_uncountable};
  if (traits.loop == Traits::Loop::kMarked) return CountMarkedLoop(benchmark, counting);
  if (traits.loop == Traits::Loop::kFixed) return CountByDifference(benchmark, counting);
  ASSIGN_OR_RETURN(Work whole, CountProcess(benchmark, {}, counting));
  return PerIteration(std::move(whole), 1);
}

}  // namespace noworse
