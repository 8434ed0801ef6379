// Counts the system calls of one iteration, with the functions and lines that make them.

#include <algorithm>
#include <cmath>

#include "instrument/callgrind.h"
#include "instrument/observation_builder.h"

namespace noworse {
namespace {

constexpr std::string_view kSyscallsPerOp = "syscalls_per_op";

class SystemCallInstrument final : public Instrument {
 public:
  std::string_view name() const override { return "syscalls"; }
  std::span<const std::string_view> metrics() const override { return {&kSyscallsPerOp, 1}; }
  absl::Status CheckInstalled() const override { return CheckValgrind(); }
  bool repeats_exactly() const override { return true; }

  absl::StatusOr<Observations> Observe(const Batch& batch,
                                       const Conditions& conditions) const override {
    ASSIGN_OR_RETURN(Work work, CountIteration(batch, conditions, Counting::kSystemCalls));
    if (!work.why_none.empty()) return Observations{Observation{.why_none = work.why_none}};
    // Where a runtime's own threads blur the counts, only whole calls are sure.
    const double steps = batch.traits().tolerance > 0 ? 1 : 100;
    ObservationBuilder figures(batch.names()[0]);
    figures.Add(kSyscallsPerOp,
                std::max(0.0, std::round(steps * work.dump.events["sysCount"]) / steps));
    figures.Explain(kSyscallsPerOp, {.functions = std::move(work.dump.functions)});
    return Observations{std::move(figures).Finish()};
  }
};

}  // namespace

const Instrument& SystemCallCounter() {
  static const SystemCallInstrument kInstrument;
  return kInstrument;
}

}  // namespace noworse
