// Counts the instructions of one iteration, with the functions and lines that execute them.

#include <algorithm>
#include <cmath>

#include "instrument/callgrind.h"
#include "instrument/instrument.h"
#include "instrument/observation_builder.h"
#include "instrument/same_work.h"

namespace noworse {
namespace {

class InstructionInstrument final : public Instrument {
 public:
  explicit InstructionInstrument(bool simulates) : simulates_(simulates) {}

  std::string_view name() const override { return kInstructions; }
  std::span<const std::string_view> metrics() const override { return {&kInstructions, 1}; }
  absl::Status CheckInstalled() const override { return CheckValgrind(); }
  bool TakesBatches(const Traits& traits) const override {
    return traits.loop == Traits::Loop::kBetweenReadings;
  }
  bool repeats_exactly() const override { return true; }

  absl::StatusOr<Observations> Observe(const Batch& batch,
                                       const Conditions& conditions) const override {
    return ObserveWork(batch, conditions, simulates_ ? Counting::kSimulation : Counting::kPlain,
                       std::bind_front(&InstructionInstrument::Of, this, batch.traits().tolerance));
  }

 private:
  absl::StatusOr<Observation> Of(double tolerance, const std::string& name, Work work) const {
    ObservationBuilder figures(name);
    Metric instructions = MeasureNamed(kInstructions).metric;
    instructions.tolerance = tolerance;
    figures.Add(instructions, std::max(0.0, std::round(100 * work.dump.events["Ir"]) / 100));
    if (simulates_) {
      for (const auto& [event, count] : work.dump.events) figures.Add(event, count);
      figures.Add(kIterations, work.iterations);
    }
    figures.Explain(simulates_ ? kTime : kInstructions,
                    {.functions = std::move(work.dump.functions),
                     .is_simulated = simulates_,
                     .executed = std::move(work.dump.executed)});
    return std::move(figures).Finish();
  }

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
