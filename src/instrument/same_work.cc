#include "instrument/same_work.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.h"
#include "io/files.h"
#include "io/numbers.h"
#include "model/units.h"
#include "re2/re2.h"
#include "readers/profiles/callgrind/parser.h"

namespace noworse {
namespace {

// About the most that one event can take, in nanoseconds.
constexpr double kInstructionCost = 10;
struct Miss {
  std::string_view what;
  std::array<std::string_view, 2> events;
  double cost;
};
constexpr Miss kMisses[] = {{"misses of the first cache", {"D1mr", "D1mw"}, 5},
                            {"misses of the last cache", {"DLmr", "DLmw"}, 80},
                            {"mispredictions", {"Bcm", "Bim"}, 6}};
// Simulated misses move by this part when only addresses do.
constexpr double kMissTolerance = 0.01;
// A string routine needs up to this many more instructions if its argument ends a page.
constexpr double kInstructionsByAlignment = 16;
// A process's peak memory varies by this much from one start to the next.
constexpr double kMemoryTolerance = 0.05;
constexpr double kSteadyBytes = 1 << 20;
// A harness may make a few system calls around its loop.
constexpr double kSystemCallsOfHarness = 8;

// How often each instruction ran, by its text.
using Mix = std::map<std::string, double>;

// An instruction without its addresses, or nothing for padding.
std::string WithoutAddresses(std::string_view instruction) {
  static const RE2 padding(R"(\bnop|^xchg +%ax,%ax)");
  static const RE2 address(
      R"( *[#<].*|-?0x[0-9a-f]+\(%rip\)|\b(0x)?[0-9a-f]{6,7}\b| [0-9a-f]+ <.*)");
  std::string text(instruction);
  if (RE2::PartialMatch(text, padding)) return "";
  RE2::GlobalReplace(&text, address, "");
  return std::string(Trim(text));
}

// Adds the instructions at these addresses. One that objdump does not show is like no other.
absl::Status Disassemble(const std::string& object, std::map<uint64_t, double> counts,
                         Deadline deadline, Mix& mix) {
  constexpr uint64_t kLongestInstruction = 16;
  Job job =
      UsersJob({"objdump", "--disassemble", "--no-show-raw-insn",
                absl::StrFormat("--start-address=%d", counts.begin()->first),
                absl::StrFormat("--stop-address=%d", counts.rbegin()->first + kLongestInstruction),
                "--", object});
  job.environment.emplace_back("LC_ALL=C");
  job.deadline = deadline;
  job.kept_bytes = size_t{256} << 20;
  ASSIGN_OR_RETURN(const Ended ended, RunToSuccess(job));
  for (std::string_view line : Split(ended.out, '\n')) {
    const std::optional<uint64_t> address = ParseUnsigned(Trim(ConsumeUntil(line, ':')), 16);
    if (const auto found = address ? counts.extract(*address) : decltype(counts)::node_type())
      mix[WithoutAddresses(Trim(line))] += found.mapped();
  }
  for (const auto& [address, count] : counts)
    mix[absl::StrFormat("%s %d", object, address)] += count;
  return absl::OkStatus();
}

// An object that both sides ran from one file needs no reading: its addresses name its
// instructions.
absl::StatusOr<Mix> MixOf(const Breakdown& own, const Breakdown& other, Deadline deadline) {
  constexpr uint64_t kWidestGap = 1 << 16;
  Mix mix;
  for (const auto& [object, counts] : own.executed) {
    const bool is_named = other.executed.contains(object) || !PathExists(object);
    std::map<uint64_t, double> stretch;
    for (auto each = counts.begin(); each != counts.end();) {
      if (is_named) mix[absl::StrFormat("%s %d", object, each->first)] += each->second;
      if (!is_named && each->second != 0) stretch.insert(*each);
      ++each;
      const bool ends = each == counts.end() ||
                        (!stretch.empty() && each->first - stretch.rbegin()->first > kWidestGap);
      if (ends && !stretch.empty())
        RETURN_IF_ERROR(Disassemble(object, std::exchange(stretch, {}), deadline, mix));
    }
  }
  mix.erase("");
  return mix;
}

double Of(const Run& simulation, std::string_view event) {
  const double value = ValueOf(simulation, event);
  return IsAbsent(value) ? 0 : value;
}

double Gain(const Run& baseline, const Run& current, std::string_view event) {
  return std::max(0.0, Of(current, event) - Of(baseline, event) * (1 + kMissTolerance));
}

// Something that the current side does more of.
struct Surplus {
  std::string_view what;
  double count = 0;
  double cost = 0;  // The most nanoseconds that it could account for.
};

std::vector<Surplus> SurplusesOf(const Run& baseline, const Run& current) {
  std::vector<Surplus> all;
  for (const Miss& miss : kMisses) {
    const double more =
        Gain(baseline, current, miss.events[0]) + Gain(baseline, current, miss.events[1]);
    all.push_back({miss.what, more, more * miss.cost});
  }
  // Valgrind does not see what the kernel does with a call, so any call may have become dearer.
  if (Of(current, "sysCount") * Of(current, kIterations) > kSystemCallsOfHarness)
    all.push_back({"system calls", Gain(baseline, current, "sysCount"), Of(current, "sysCpuTime")});
  return all;
}

// Those that the addresses of the strings do not explain.
double AddedStringInstructions(const Run& baseline, const Run& current) {
  return std::max(0.0, Of(current, callgrind::kStringInstructions) -
                           Of(baseline, callgrind::kStringInstructions) -
                           kInstructionsByAlignment * Of(baseline, callgrind::kStringCalls));
}

// How many of the current side's instructions the baseline did not run.
absl::StatusOr<double> CountOtherInstructions(const Run& baseline, const Run& current,
                                              Deadline deadline) {
  if (FindProgram("objdump").empty())
    return Error(
        "comparing instructions needs objdump, which is not installed (apt-get install binutils)");
  ASSIGN_OR_RETURN(Mix before, MixOf(baseline.breakdowns[0], current.breakdowns[0], deadline));
  ASSIGN_OR_RETURN(const Mix after, MixOf(current.breakdowns[0], baseline.breakdowns[0], deadline));
  const Column& instructions = *current.FindColumn(kInstructions, 0);
  double added = AddedStringInstructions(baseline, current) -
                 instructions.At(0) * instructions.metric.tolerance / 100;
  for (const auto& [text, count] : after) added += std::max(0.0, count - before[text]);
  return std::max(0.0, added);
}

std::string InstructionsInWords(const Run& baseline, const Run& current, bool are_other) {
  const double percent = 100 * (Of(current, kInstructions) / Of(baseline, kInstructions) - 1);
  if (std::abs(percent) < 0.05)
    return are_other ? "as many but different instructions" : "the same instructions";
  if (percent > 0) return absl::StrFormat("%.1f%% more instructions", percent);
  return absl::StrFormat("%.1f%% fewer %sinstructions", -percent,
                         are_other ? "but different " : "");
}

}  // namespace

absl::StatusOr<WorkDifference> CompareWork(const Simulated& before, const Simulated& after,
                                           Deadline deadline) {
  const Run& baseline = before.simulation;
  const Run& current = after.simulation;
  const double negligible =
      std::max(before.nanoseconds / 100, (after.nanoseconds - before.nanoseconds) / 5);
  ASSIGN_OR_RETURN(const double others, CountOtherInstructions(baseline, current, deadline));
  double cost = kInstructionCost * others;
  std::vector<std::string> parts = {InstructionsInWords(baseline, current, cost > negligible / 2)};
  for (const Surplus& surplus : SurplusesOf(baseline, current)) {
    cost += surplus.cost;
    if (surplus.cost <= negligible / 10) continue;
    parts.push_back(surplus.count >= 0.005
                        ? Cat(FormatValue(surplus.count < 10 ? std::round(100 * surplus.count) / 100
                                                             : std::round(surplus.count),
                                          ""),
                              " more ", surplus.what)
                        : Cat("as many ", surplus.what, ", whose cost is not simulated"));
  }
  if (parts.size() == 1) parts.emplace_back("no more cache misses or mispredictions");
  // No simulation sees every level of memory, so a larger working set is other work.
  const double grown = after.peak_bytes - before.peak_bytes;
  const bool is_larger = grown > std::max(kSteadyBytes, kMemoryTolerance * before.peak_bytes);
  if (is_larger) parts.push_back(Cat(FormatValue(grown, kBytes), " more memory"));
  parts.back().insert(0, "and ");
  return WorkDifference{cost <= negligible && !is_larger, Join(parts, ", ")};
}

}  // namespace noworse
