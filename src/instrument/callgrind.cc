#include "instrument/callgrind.h"

#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "instrument/dumps.h"
#include "instrument/ledger.h"
#include "instrument/machine_code.h"
#include "instrument/preload.h"
#include "io/files.h"

namespace noworse {
namespace {

using callgrind::Dump;

// Beside the events of a dump: the cost of the function that pauses the timer.
constexpr const char* kPausing = "pausing";

// A loop is long enough to stand for all once it reaches either of these.
struct Enough {
  double instructions;
  Seconds time;
};
// Every iteration runs instructions, but only a few may make a system call.
constexpr Enough kForSystemCalls = {1e8, std::chrono::seconds(3)};

// One of the files that Callgrind writes: "out.PID.N" before a marked function, and "out.PID" at
// the end. Each has what was counted since the one before.
struct DumpFile {
  // Unset while it is still being written.
  static std::optional<DumpFile> Read(const std::string& path) {
    static const RE2 kFacts(R"(\ndesc: Trigger: ([^\n]*)(?s:.*)\ntotals: *(\d*)[^\n]*\n+$)",
                            RE2::Latin1);
    constexpr size_t kEdge = 2000;
    std::string text = ReadFile(path).value_or("");
    const size_t trigger = text.find("\ndesc: Trigger:");
    if (trigger == std::string::npos) return std::nullopt;
    if (text.size() > trigger + 2 * kEdge)
      text.erase(trigger + kEdge, text.size() - trigger - 2 * kEdge);
    DumpFile file = {path};
    std::string total;
    if (!RE2::PartialMatch(std::string_view(text).substr(trigger), kFacts, &file.trigger, &total))
      return std::nullopt;
    file.instructions = std::strtod(total.c_str(), nullptr);
    return file;
  }
  bool IsBefore(const std::string& function) const {
    return !function.empty() && trigger.ends_with(function);
  }

  std::string path;
  std::string trigger;
  double instructions = 0;
};

// The dumps of one timed loop. Each pause ends one.
struct Loop {
  std::vector<std::string> paths;
  double instructions = 0;
};

// Follows the dumps of a job that runs loops of growing length.
class LoopWatcher {
 public:
  LoopWatcher(std::string folder, const Traits& traits, Enough enough)
      : folder_(std::move(folder)), traits_(traits), enough_(enough) {}

  // Whether a loop has ended that is long enough to stand for all.
  bool HasEnough() {
    std::vector<std::string> paths = ListFiles(folder_).value_or(std::vector<std::string>());
    std::erase_if(paths, [](const std::string& path) {
      return std::ranges::count(FileNameOf(path), '.') != 2;
    });
    for (; !has_enough_ && taken_ < paths.size(); ++taken_) {
      const std::optional<DumpFile> file = DumpFile::Read(paths[taken_]);
      if (!file) break;
      Take(*file);
    }
    return has_enough_;
  }
  // Without those of the warm-up.
  const std::vector<Loop>& loops() const { return loops_; }

 private:
  // Instructions alone would let a loop that pauses or waits grow for minutes.
  void Take(const DumpFile& file) {
    constexpr size_t kEnoughPauses = 100;
    const int64_t time = StampOf(file.path).value_or(Stamp()).modified;
    if (file.IsBefore(traits_.marks.start)) {
      open_ = {};
      started_ = time;
      return;
    }
    open_.paths.push_back(file.path);
    open_.instructions += file.instructions;
    if (!file.IsBefore(traits_.marks.finish) || finished_++ < traits_.warm_up_loops) return;
    loops_.push_back(open_);
    has_enough_ =
        !traits_.sets_own_length &&
        (open_.instructions >= enough_.instructions || open_.paths.size() > kEnoughPauses ||
         std::chrono::nanoseconds(time - started_) > enough_.time);
  }

  std::string folder_;
  const Traits& traits_;
  Enough enough_;
  size_t taken_ = 0;
  size_t finished_ = 0;
  int64_t started_ = 0;
  Loop open_;
  std::vector<Loop> loops_;
  bool has_enough_ = false;
};

// Callgrind never sees these functions of Go's return, so it charges their callers with all that
// runs afterwards.
void DropStackSwitches(Dump& dump) {
  static const RE2 kSwitch(R"(^(runtime\.(morestack|mcall|newstack|gogo)|gogo\b))", RE2::Latin1);
  for (FunctionCost& function : dump.functions) {
    std::erase_if(function.calls,
                  [](const CallCost& call) { return RE2::PartialMatch(call.callee, kSwitch); });
  }
}

absl::StatusOr<Dump> SumOfDumps(const std::vector<std::string>& paths,
                                const callgrind::EventWeights& weights,
                                const callgrind::Corrections& corrections) {
  Dump sum;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(Input input, Input::Open(path));
    ASSIGN_OR_RETURN(const Dump part, callgrind::ReadDump(input, weights, corrections));
    AddDump(part, 1, sum);
  }
  if (sum.events["Ir"] == 0) return Error("ran under Valgrind, which counted nothing");
  DropStackSwitches(sum);
  return sum;
}

// Go's scheduler makes some system calls through the function that all of Go shares, which has its
// caller's name after an apostrophe. `code` must outlive the result.
callgrind::Corrections CorrectionsBy(MachineCode& code) {
  static const RE2 kCalledByRuntime(R"('(internal/)?runtime[./])", RE2::Latin1);
  return {.is_system_call =
              [&code](std::string_view function, std::string_view object, uint64_t address) {
                return code.IsSystemCall(object, address) &&
                       !RE2::PartialMatch(function, kCalledByRuntime);
              },
          .is_return = std::bind_front(&MachineCode::IsReturn, &code)};
}

// Of an event of system calls, without those that are not the benchmark's. Reading a clock enters
// the kernel only under Valgrind, and Go's scheduler makes calls of its own.
absl::StatusOr<Dump> SumOfCalls(const std::vector<std::string>& paths, const std::string& event,
                                const callgrind::Corrections& corrections) {
  static const RE2 kOfOthers(
      R"(^_*(clock_gettime|gettimeofday|time|time\.now\S*|runtime\.\S*)(@.*)?$)", RE2::Latin1);
  ASSIGN_OR_RETURN(Dump sum, SumOfDumps(paths, {{event, 1}}, corrections));
  std::erase_if(sum.functions,
                [](const FunctionCost& each) { return RE2::PartialMatch(each.name, kOfOthers); });
  CapCalls(sum);
  sum.events[event] = 0;
  for (const FunctionCost& function : sum.functions) sum.events[event] += function.self;
  return sum;
}

class Counter {
 public:
  Counter(const Batch& batch, Counting counting, Deadline deadline)
      : batch_(batch), traits_(batch.traits()), counting_(counting), deadline_(deadline) {}

  absl::StatusOr<Work> OfProcess() const {
    ASSIGN_OR_RETURN(Dump dump, CountAll({}));
    return PerIteration(std::move(dump), 1);
  }

  // The long run grows until it dwarfs the program's other work, which varies.
  absl::StatusOr<Work> ByDifference() const {
    constexpr uint64_t kMostIterations = 1'000'000'000;
    constexpr double kLongStart = 1e8;  // Instructions.
    const Enough enough = EnoughOr({1e7, std::chrono::seconds(4)});
    ASSIGN_OR_RETURN(const Dump brief, CountAll({.iterations = kShortRun}));
    for (uint64_t more = brief.events.at("Ir") > kLongStart ? 1 : 10;;) {
      const Deadline late = After(enough.time);
      ASSIGN_OR_RETURN(Dump full, CountAll({.iterations = kShortRun + more}));
      AddDump(brief, -1, full);
      const double gained = full.events["Ir"];
      // Callgrind loses track of marks in a program that moves its stacks.
      if (full.events[kPausing] > static_cast<double>(10 * more))
        return Work{.why_none = "stops its timer, and Valgrind cannot leave that work out"};
      if (gained > enough.instructions || more >= kMostIterations ||
          (more > 10 && Clock::now() > late))
        return PerIteration(std::move(full), static_cast<double>(more));
      more *= gained < enough.instructions / 200 ? 100 : 10;
    }
  }

  // Takes the first loop that is long enough, and then stops the job, so that the count rests on no
  // clock. If the job ends before that, its longest loop is the one that it reports.
  absl::StatusOr<Work> OfMarkedLoop() const {
    constexpr Request kFarLonger = {.seconds = 1e9};
    ASSIGN_OR_RETURN(const TempFolder dumps, TempFolder::Create());
    LoopWatcher watcher(dumps.path(), traits_, EnoughOr({3e6, std::chrono::milliseconds(700)}));
    ASSIGN_OR_RETURN(const Finished finished, batch_.Start(kFarLonger, [&](Job& job) {
      Wrap(job, dumps.path());
      job.has_done_enough = [&] { return watcher.HasEnough(); };
    }));
    const bool has_enough = watcher.HasEnough();
    const std::vector<Loop>& loops = watcher.loops();
    if (loops.empty()) return Work{.why_none = "has no loop that Valgrind could find"};
    const Loop* loop = &loops.back();
    double iterations = 0;
    if (has_enough) {
      ASSIGN_OR_RETURN(const Finished first, batch_.Start(kFirstLoop));
      iterations = std::fmax(IterationsIn(first), 1) * std::pow(10, loops.size() - 1);
    } else {
      // A memory manager has a short loop of its own at the end.
      if (loops.size() > 1 && loop[-1].instructions > 1.2 * loop->instructions) --loop;
      iterations = traits_.fixed_iterations > 0 ? static_cast<double>(traits_.fixed_iterations)
                                                : IterationsIn(finished);
    }
    if (!(iterations >= 1)) return Work{.why_none = "does not report its iterations"};
    ASSIGN_OR_RETURN(Dump dump, Sum(loop->paths));
    return PerIteration(std::move(dump), iterations);
  }

  // There is a dump for each reading of the clock, and the ledger tells which lie in the loop.
  absl::StatusOr<Observations> BetweenReadings(const Habits& habits,
                                               const WorkObserver& observe) const {
    ASSIGN_OR_RETURN(const TempFolder dumps, TempFolder::Create());
    ASSIGN_OR_RETURN(const Preloads preloads, Preloads::Create());
    ASSIGN_OR_RETURN(const Finished finished, batch_.Start(kFirstLoop, [&](Job& job) {
      preloads.WatchReadings(traits_, {.habits = habits}, "-", job);
      Wrap(job, dumps.path());
    }));
    ASSIGN_OR_RETURN(const std::vector<std::string> ledgers, preloads.LedgerPaths());
    ASSIGN_OR_RETURN(const ledger::Ledger ledger, ledger::Ledger::OfHarness(ledgers));
    return ForEachReport(
        batch_, finished,
        [&](const std::string& name, const Run& report) -> absl::StatusOr<Observation> {
          std::vector<std::string> paths;
          for (const auto& [from, to] : ledger.FindLoop(report, traits_)) {
            for (uint64_t at = from + 1; at <= to; ++at)
              paths.push_back(
                  Cat(dumps.path(), "/out.", ledger.process, ".", std::to_string(at + 1)));
          }
          if (paths.empty()) return Observation{.why_none = "has no loop that Valgrind could find"};
          ASSIGN_OR_RETURN(Dump dump, Sum(paths));
          // Each run has its own copies of these, whose instructions would look like other work.
          std::erase_if(dump.executed,
                        [&](const auto& each) { return preloads.Holds(each.first); });
          return observe(name, PerIteration(std::move(dump), ValueOf(report, kLoopIterations)));
        });
  }

 private:
  Enough EnoughOr(Enough usual) const {
    return counting_ == Counting::kSystemCalls ? kForSystemCalls : usual;
  }

  static double IterationsIn(const Finished& finished) {
    return finished.reports[0].ok() ? ValueOf(*finished.reports[0], kIterations) : kAbsent;
  }

  Work PerIteration(Dump dump, double iterations) const {
    ChargeInlinedCode(dump, deadline_);
    if (counting_ != Counting::kSimulation) dump.executed.clear();
    DivideDump(dump, iterations);
    return {std::move(dump), iterations};
  }

  // A runtime's own threads wake at times that nothing fixes, which is why its counts vary.
  bool has_runtime() const { return traits_.tolerance > 0; }

  void Wrap(Job& job, const std::string& folder) const {
    std::vector<std::string> flags = {
        AbsolutePath(FindProgram("valgrind")),
        "--command-line-only=yes",
        "--tool=callgrind",
        "--quiet",
        "--vgdb=no",
        "--trace-children=yes",
        "--dump-instr=yes",
        Cat("--callgrind-out-file=", ReplaceAll(folder, "%", "%%"), "/out.%p")};
    if (counting_ == Counting::kSystemCalls) flags.emplace_back("--collect-systime=yes");
    // Its threads take fair turns, so that they behave on every machine as on one with many cores.
    if (has_runtime() && counting_ == Counting::kSystemCalls)
      flags.insert(flags.end(), {"--separate-callers=1", "--fair-sched=yes"});
    // The caches are given, since Valgrind would otherwise copy the host's.
    if (counting_ == Counting::kSimulation) {
      flags.insert(flags.end(), {"--collect-systime=nsec", "--branch-sim=yes", "--cache-sim=yes",
                                 "--I1=32768,8,64", "--D1=32768,8,64", "--LL=1048576,16,64"});
    }
    const Traits::Marks& marks = traits_.marks;
    for (const std::string& function : {marks.start, marks.finish, marks.pause}) {
      if (!function.empty() && !marks.start.empty())
        flags.push_back(Cat("--dump-before=", function));
    }
    if (!marks.resume.empty()) flags.push_back(Cat("--zero-before=", marks.resume));
    if (traits_.loop == Traits::Loop::kBetweenReadings) {
      flags.insert(flags.end(),
                   {Cat("--dump-before=", ledger::kMarkOfReading),
                    Cat("--toggle-collect=", ledger::kBookkeeping), "--collect-atstart=yes"});
    }
    // A child would inherit all that its parent has counted since the last dump.
    if (traits_.loop == Traits::Loop::kProcess)
      flags.insert(flags.end(),
                   {"--dump-before=fork*", "--dump-before=vfork*", "--dump-before=_Fork*"});
    job.arguments.insert(job.arguments.begin(), flags.begin(), flags.end());
    // Callgrind's own memory can grow without end, as when a goroutine spins.
    job.most_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    AddEnvironment(traits_.quiet_environment, job);
    AddEnvironment(traits_.steady_environment, job);
    // Symbols are bound at the start, and not inside the first loop that needs them.
    AddEnvironment({"LD_BIND_NOW=1", "DEBUGINFOD_URLS"}, job);
  }

  // The weights are KCachegrind's estimate of cycles, without the misses of instructions, which
  // follow the placement of code.
  absl::StatusOr<Dump> Sum(const std::vector<std::string>& paths) const {
    static const callgrind::EventWeights kCycles = {{"Ir", 1},     {"D1mr", 10},  {"D1mw", 10},
                                                    {"DLmr", 100}, {"DLmw", 100}, {"Bcm", 10},
                                                    {"Bim", 10}};
    MachineCode code;
    callgrind::Corrections corrections =
        has_runtime() ? CorrectionsBy(code) : callgrind::Corrections();
    if (counting_ != Counting::kSystemCalls) corrections.is_system_call = nullptr;
    ASSIGN_OR_RETURN(Dump sum, SumOfDumps(paths, kCycles, corrections));
    // Callgrind charges a call that waits with whatever the thread runs meanwhile.
    if (has_runtime()) CapCalls(sum);
    const auto pause = std::ranges::find(sum.functions, traits_.marks.pause, &FunctionCost::name);
    sum.events[kPausing] = pause != sum.functions.end() ? pause->self : 0;
    for (const char* event : {"sysCount", "sysCpuTime"}) {
      if (sum.events[event] == 0) continue;
      ASSIGN_OR_RETURN(Dump calls, SumOfCalls(paths, event, corrections));
      sum.events[event] = calls.events[event];
      if (counting_ != Counting::kSystemCalls) continue;
      sum.functions = std::move(calls.functions);
      sum.of_libraries = std::move(calls.of_libraries);
    }
    return sum;
  }

  // The job and all its children, from start to end.
  absl::StatusOr<Dump> CountAll(const Request& request) const {
    ASSIGN_OR_RETURN(const TempFolder dumps, TempFolder::Create());
    RETURN_IF_ERROR(batch_.Start(request, [&](Job& job) { Wrap(job, dumps.path()); }).status());
    ASSIGN_OR_RETURN(const std::vector<std::string> paths, ListFiles(dumps.path()));
    return Sum(paths);
  }

  const Batch& batch_;
  const Traits& traits_;
  Counting counting_;
  Deadline deadline_;
};

}  // namespace

absl::Status CheckValgrind() {
  if (!FindProgram("valgrind").empty()) return absl::OkStatus();
  return Error("counting needs Valgrind, which is not installed (apt-get install valgrind)");
}

absl::StatusOr<Observations> ObserveWork(const Batch& batch, const Conditions& conditions,
                                         Counting counting, const WorkObserver& observe) {
  const Traits& traits = batch.traits();
  if (!traits.why_uncountable.empty())
    return Observations(batch.names().size(), Observation{.why_none = traits.why_uncountable});
  const Counter counter(batch, counting, conditions.deadline);
  if (traits.loop == Traits::Loop::kBetweenReadings)
    return counter.BetweenReadings(conditions.habits, observe);
  ASSIGN_OR_RETURN(Work work, traits.loop == Traits::Loop::kMarked  ? counter.OfMarkedLoop()
                              : traits.loop == Traits::Loop::kFixed ? counter.ByDifference()
                                                                    : counter.OfProcess());
  return Observations{work.why_none.empty() ? observe(batch.names()[0], std::move(work))
                                            : Observation{.why_none = work.why_none}};
}

}  // namespace noworse
