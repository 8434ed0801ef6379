#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "instrument/instrument.h"
#include "model/run_builder.h"
#include "readers/benchmarks/measures.h"

// Collects the figures of one benchmark into an observation.
namespace noworse {

class ObservationBuilder {
 public:
  explicit ObservationBuilder(const std::string& name)
      : builder_(name), row_(builder_.Row({name})) {}

  void Add(const Metric& metric, double value) {
    builder_.Add(row_, builder_.AddColumn(metric), value);
  }
  void Add(std::string_view metric, double value) { Add(MeasureNamed(metric).metric, value); }
  void Explain(std::string_view metric, Breakdown breakdown) {
    breakdown.row = row_;
    breakdown.metric = metric;
    builder_.AddBreakdown(std::move(breakdown));
  }

  // `rest` has the observation's other fields.
  absl::StatusOr<Observation> Finish(Observation rest = {}) && {
    ASSIGN_OR_RETURN(Run run, std::move(builder_).Finish());
    rest.habits.mostly_waits = rest.conduct.idle > kSurelyIdle;
    rest.run = std::make_shared<const Run>(std::move(run));
    return rest;
  }

 private:
  static constexpr double kSurelyIdle = 0.5;  // No noise makes a benchmark look this idle.

  RunBuilder builder_;
  RowId row_;
};

}  // namespace noworse
