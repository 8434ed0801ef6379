#include "harness/counting.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "harness/harness.h"
#include "io/files.h"
#include "io/numbers.h"
#include "readers/profiles/callgrind/parser.h"

namespace noworse {
namespace {

Job UnderCallgrind(Job job, const Counting& counting, const std::string& folder,
                   std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {"valgrind", "--tool=callgrind", "--quiet", "--vgdb=no", "--trace-children=yes",
                Cat("--callgrind-out-file=", ReplaceAll(folder, "%", "%%"), "/out.%p")});
  // The caches are given, since Valgrind would otherwise copy the host's.
  if (counting.simulate) {
    flags.insert(flags.end(),
                 {"--dump-instr=yes", "--collect-systime=nsec", "--branch-sim=yes",
                  "--cache-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=1048576,16,64"});
  }
  job.arguments.insert(job.arguments.begin(), flags.begin(), flags.end());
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

void Add(const Count& part, double sign, Count& to) {
  to.instructions += sign * part.instructions;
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
absl::StatusOr<Count> ReadCount(const std::string& path) {
  static const callgrind::EventWeights weights = {{"Ir", 1},     {"D1mr", 10},  {"D1mw", 10},
                                                  {"DLmr", 100}, {"DLmw", 100}, {"Bcm", 10},
                                                  {"Bim", 10}};
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  ASSIGN_OR_RETURN(callgrind::Dump dump, callgrind::ReadDump(input, weights));
  const double instructions = dump.events["Ir"];
  return Count{instructions, 0, std::move(dump.functions), std::move(dump.events),
               std::move(dump.executed)};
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

}  // namespace

absl::Status CheckValgrind() {
  if (!FindProgram("valgrind").empty()) return absl::OkStatus();
  return Error(
      "counting instructions needs Valgrind, which is not installed (apt-get install valgrind)");
}

absl::StatusOr<Count> CountWhole(Job job, const Counting& counting) {
  ASSIGN_OR_RETURN(const TempFolder folder, TempFolder::Create());
  ASSIGN_OR_RETURN(const Ended ended,
                   RunToSuccess(UnderCallgrind(std::move(job), counting, folder.path(), {})));
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ListFiles(folder.path()));
  Count sum = {.peak_bytes = ended.usage.peak_bytes};
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(const Count process, ReadCount(path));
    Add(process, 1, sum);
  }
  if (sum.instructions == 0) return Error("ran under Valgrind, which counted nothing");
  return sum;
}

absl::StatusOr<CountedLoop> CountLoop(Job job, const Loops& loops, const Counting& counting) {
  ASSIGN_OR_RETURN(const TempFolder folder, TempFolder::Create());
  LoopWatcher watcher(folder.path(), loops.enough_instructions);
  job.has_done_enough = [&] { return watcher.HasEnough(); };
  ASSIGN_OR_RETURN(const Ended ended,
                   RunToSuccess(UnderCallgrind(
                       std::move(job), counting, folder.path(),
                       {Cat("--zero-before=", loops.start), Cat("--dump-before=", loops.finish)})));
  const bool is_enough = watcher.HasEnough();
  if (watcher.loops().empty())
    return absl::UnimplementedError("has no loop that Valgrind could find");
  ASSIGN_OR_RETURN(Count count, ReadCount(watcher.loops().back()));
  count.peak_bytes = ended.usage.peak_bytes;
  return CountedLoop{std::move(count), static_cast<int>(watcher.loops().size()) - 1, is_enough};
}

void Subtract(const Count& part, Count& from) { Add(part, -1, from); }

Count PerIteration(Count count, double iterations) {
  constexpr double kLeastPartOfWhole = 2e-4;
  const auto each = [&](double& cost) {
    cost = std::max(0.0, std::round(100 * cost / iterations) / 100);
  };
  double whole = 0;
  for (const FunctionCost& function : count.functions) whole += function.self;
  const double least = kLeastPartOfWhole * whole;
  for (FunctionCost& function : count.functions)
    std::erase_if(function.lines, [&](const LineCost& line) { return line.cost < least; });
  std::erase_if(count.functions, [&](const FunctionCost& function) {
    return function.self < least && function.lines.empty();
  });
  each(count.instructions);
  for (FunctionCost& function : count.functions) {
    each(function.self);
    each(function.total);
    for (LineCost& line : function.lines) each(line.cost);
  }
  for (auto& [event, total] : count.events) total /= iterations;
  for (auto& [object, counts] : count.executed) {
    for (auto& [address, total] : counts) total /= iterations;
  }
  count.iterations = iterations;
  return count;
}

}  // namespace noworse
