// Counts the instructions of one iteration, with the functions and lines that execute them.

#include <algorithm>
#include <cmath>

#include "instrument/callgrind.h"
#include "instrument/instrument.h"
#include "instrument/same_work.h"
#include "model/run_builder.h"
#include "readers/benchmarks/measures.h"

namespace noworse {
namespace {

class InstructionInstrument final : public Instrument {
 public:
  explicit InstructionInstrument(bool simulates) : simulates_(simulates) {}

  std::string_view name() const override { return kInstructions; }
  std::span<const std::string_view> metrics() const override { return {&kInstructions, 1}; }
  absl::Status CheckInstalled() const override { return CheckValgrind(); }

  absl::StatusOr<Observation> Observe(const Benchmark& benchmark,
                                      const Conditions& conditions) const override {
    ASSIGN_OR_RETURN(Work work, CountIteration(benchmark, {conditions.deadline, simulates_}));
    if (!work.why_none.empty()) return Observation{.why_none = work.why_none};

    RunBuilder builder(benchmark.name());
    const RowId row = builder.Row({benchmark.name()});
    const auto add = [&](const Metric& metric, double value) {
      builder.Add(row, builder.AddColumn(metric), value);
    };
    Metric instructions = MeasureNamed(kInstructions).metric;
    instructions.tolerance = benchmark.traits().tolerance;
    add(instructions, std::max(0.0, std::round(100 * work.dump.events["Ir"]) / 100));
    if (simulates_) {
      for (const auto& [event, count] : work.dump.events) add(MeasureNamed(event).metric, count);
      add(MeasureNamed(kPeakMemory).metric, work.peak_bytes);
      add(MeasureNamed(kIterations).metric, work.iterations);
    }
    builder.AddBreakdown({row, std::string(simulates_ ? kTime : kInstructions),
                          std::move(work.dump.functions), std::move(work.dump.executed)});
    ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
    return Observation{std::make_shared<const Run>(std::move(run))};
  }

 private:
  bool simulates_;
};

}  // namespace

const Instrument& InstructionCounter() {
  static const InstructionInstrument kInstrument(false);
  return kInstrument;
}

const Instrument& Simulator() {
  static const InstructionInstrument kInstrument(true);
  return kInstrument;
}

}  // namespace noworse
