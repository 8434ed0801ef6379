// Counts the system calls of one iteration, with the functions and lines that make them.

#include <algorithm>
#include <cmath>

#include "instrument/callgrind.h"
#include "instrument/observation_builder.h"

namespace noworse {
namespace {

class SystemCallInstrument final : public Instrument {
 public:
  std::string_view name() const override { return "syscalls"; }
  std::span<const std::string_view> metrics() const override { return {&kSyscallsPerOp, 1}; }
  absl::Status CheckInstalled() const override { return CheckValgrind(); }
  bool TakesBatches(const Traits& traits) const override {
    return traits.loop == Traits::Loop::kBetweenReadings;
  }
  bool repeats_exactly() const override { return true; }

  absl::StatusOr<Observations> Observe(const Batch& batch,
                                       const Conditions& conditions) const override {
    return ObserveWork(
        batch, conditions, Counting::kSystemCalls, [&](const std::string& name, Work work) {
          ObservationBuilder figures(name);
          figures.Add(kSyscallsPerOp,
                      std::max(0.0, std::round(100 * work.dump.events["sysCount"]) / 100));
          figures.Explain(kSyscallsPerOp, {.functions = std::move(work.dump.functions)});
          return std::move(figures).Finish();
        });
  }
};

}  // namespace

const Instrument& SystemCallCounter() {
  static const SystemCallInstrument kInstrument;
  return kInstrument;
}

}  // namespace noworse
