#include "instrument/same_work.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "io/files.h"
#include "io/numbers.h"
#include "re2/re2.h"

namespace noworse {
namespace {

// About the most that one event can take, in nanoseconds.
constexpr double kInstructionCost = 10;
constexpr std::pair<std::string_view, double> kMissCosts[] = {
    {"D1mr", 5}, {"D1mw", 5}, {"DLmr", 80}, {"DLmw", 80}, {"Bcm", 6}, {"Bim", 6}};
// Simulated misses move by this part when only addresses do.
constexpr double kMissTolerance = 0.01;
constexpr double kMemoryTolerance = 0.02;
// A program reads its clocks around the loop.
constexpr double kSystemCallsForClocks = 8;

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

// The time that misses and the kernel could account for.
double CostBesideInstructions(const Run& baseline, const Run& current) {
  double cost = 0;
  for (const auto& [event, each] : kMissCosts)
    cost += each * std::max(0.0, Of(current, event) - Of(baseline, event) * (1 + kMissTolerance));
  // Valgrind does not see what the kernel does with a call.
  const bool calls_system =
      Of(current, "sysCount") * Of(current, kIterations) > kSystemCallsForClocks;
  return cost + (calls_system ? std::max(0.0, Of(current, "sysCpuTime")) : 0);
}

}  // namespace

absl::StatusOr<bool> IsSameWork(const Run& baseline, const Run& current, double nanoseconds,
                                Deadline deadline) {
  const double negligible = nanoseconds / 100;
  const double beside = CostBesideInstructions(baseline, current);
  // No simulation sees every level of memory, so a larger working set is other work.
  if (beside > negligible ||
      Of(current, kPeakMemory) > Of(baseline, kPeakMemory) * (1 + kMemoryTolerance))
    return false;
  if (FindProgram("objdump").empty())
    return Error(
        "comparing instructions needs objdump, which is not installed (apt-get install binutils)");
  ASSIGN_OR_RETURN(Mix before, MixOf(baseline.breakdowns[0], current.breakdowns[0], deadline));
  ASSIGN_OR_RETURN(const Mix after, MixOf(current.breakdowns[0], baseline.breakdowns[0], deadline));
  const Column& instructions = *current.FindColumn(kInstructions, 0);
  double added = -instructions.At(0) * instructions.metric.tolerance / 100;
  for (const auto& [text, count] : after) added += std::max(0.0, count - before[text]);
  return beside + kInstructionCost * std::max(0.0, added) <= negligible;
}

}  // namespace noworse
