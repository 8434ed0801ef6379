#include "sources/observed.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "instrument/allocation_sites.h"
#include "model/report.h"
#include "model/run_builder.h"
#include "readers/benchmarks/measures.h"

namespace noworse {
namespace {

void CopyColumn(const Column& column, RowId row, RunBuilder& to) {
  to.Add(row, to.AddColumn(column.metric), column.At(0));
}

void CopyBreakdowns(const Run& from, RowId row, RunBuilder& to) {
  for (const Breakdown& each : from.breakdowns)
    to.AddBreakdown({row, each.metric, each.functions, each.is_simulated});
}

// Tracing the sites of allocations may make allocations of its own, so they tell only the
// proportions.
void CopyExplanation(const Run& from, const Observed& benchmark, RunBuilder& to) {
  for (const Breakdown& each : from.breakdowns) {
    Breakdown copy = {to.Row({benchmark.name}), each.metric, each.functions, each.is_simulated};
    const double traced = ValueOf(from, each.metric);
    const double typical = benchmark.Typical(MemoryCounter(), each.metric);
    const double scale = each.metric == kTime ? 1 : typical / traced;
    for (FunctionCost& function :
         scale < 1 ? std::span(copy.functions) : std::span<FunctionCost>()) {
      function.total = function.self = PartOf(typical, function.self / traced);
      for (LineCost& line : function.lines) line.cost *= scale;
    }
    to.AddBreakdown(std::move(copy));
  }
}

void AddValues(const Observed& benchmark, size_t nth, RunBuilder& builder) {
  if (nth < benchmark.samples.size()) {
    for (const Column& column : benchmark.samples[nth]->columns)
      CopyColumn(column, builder.Row({benchmark.name}), builder);
  }
  for (const auto& [instrument, counts] : benchmark.counts) {
    if (nth >= counts.size()) continue;
    const RowId row = builder.Row({benchmark.name});
    if (nth == 0) CopyBreakdowns(*counts[0], row, builder);
    for (const Column& column : counts[nth]->columns) {
      if (!benchmark.IsTimedWith(column.metric.name)) CopyColumn(column, row, builder);
    }
  }
}

void AddFlaws(const Observed& benchmark, const std::string& place, RunBuilder& builder) {
  const RowId row = builder.Row({benchmark.name});
  if (!benchmark.failure.empty())
    return builder.AddFlaw(row, Flaw::kWholeRow, place, benchmark.failure);
  for (const auto& [metric, gap] : benchmark.gaps) {
    if (!gap.is_required) continue;
    const ColumnId column = builder.AddColumn(MeasureNamed(metric).metric);
    builder.Add(row, column, std::numeric_limits<double>::quiet_NaN());
    builder.AddFlaw(row, column, place, Cat("it ", gap.why));
  }
}

}  // namespace

void Observed::Take(const Count& count, const absl::StatusOr<Observation>& observation) {
  const RunPtr run = observation.ok() ? observation->run : nullptr;
  const std::string why = observation.ok() ? observation->why_none : Message(observation.status());
  if (run) counts[count.instrument->name()].push_back(run);
  if (!observation.ok() && samples.empty()) failure = why;
  if (why.empty()) return;
  const std::vector<RunPtr>& all = counts[count.instrument->name()];
  for (const std::string_view metric : count.instrument->metrics()) {
    if (IsTimedWith(metric) || (!all.empty() && all[0]->FindColumn(metric, 0) != nullptr)) continue;
    gaps[metric] = {observation.ok() ? why : Cat("could not be counted: it ", why),
                    count.required.contains(metric) || owed.contains(metric)};
  }
}

bool Observed::IsTimedWith(std::string_view metric) const {
  return !samples.empty() && samples[0]->FindColumn(metric, 0) != nullptr;
}

double Observed::Typical(const Instrument& instrument, std::string_view metric) const {
  const auto counted = counts.find(instrument.name());
  std::vector<double> values;
  for (const RunPtr& run :
       IsTimedWith(metric) || counted == counts.end() ? samples : counted->second) {
    if (const double value = ValueOf(*run, metric); std::isfinite(value)) values.push_back(value);
  }
  std::ranges::sort(values);
  return values.empty() ? kAbsent : values[values.size() / 2];
}

// A longer run may always need more memory at its peak.
bool Observed::ShowsRareCost(const Instrument& instrument,
                             const absl::StatusOr<Observation>& longer) const {
  constexpr double kLeeway = 1.01;
  return std::ranges::any_of(instrument.metrics(), [&](std::string_view metric) {
    const double whole = longer.ok() && longer->run ? ValueOf(*longer->run, metric) : kAbsent;
    const double brief = Typical(instrument, metric);
    return metric != kPeakMemory && !IsTimedWith(metric) && !IsAbsent(brief) &&
           !(whole <= kLeeway * brief && brief <= kLeeway * whole);
  });
}

void Observed::Forget(const Instrument& instrument) {
  for (const std::string_view metric : instrument.metrics()) {
    if (!IsAbsent(Typical(instrument, metric))) owed.emplace(metric);
  }
  counts.erase(instrument.name());
  std::erase_if(explanations, [&](const RunPtr& run) {
    return run->FindColumn(instrument.metrics()[0], 0) != nullptr;
  });
}

absl::StatusOr<std::vector<RunPtr>> AsRuns(std::span<const Observed> benchmarks, size_t count,
                                           Failures failures, const std::string& place) {
  std::vector<RunPtr> runs;
  for (size_t nth = 0; nth < count; ++nth) {
    RunBuilder builder(place);
    for (const Observed& benchmark : benchmarks) {
      if (!benchmark.is_reached() || (failures == Failures::kLeftOut && !benchmark.failure.empty()))
        continue;
      AddValues(benchmark, nth, builder);
      if (nth > 0) continue;
      if (failures == Failures::kAsFlaws) AddFlaws(benchmark, place, builder);
      for (const RunPtr& each : benchmark.explanations) CopyExplanation(*each, benchmark, builder);
    }
    ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
    run.format = "noworse-json";
    runs.push_back(std::make_shared<const Run>(std::move(run)));
  }
  return runs;
}

std::vector<std::string> WarningsOnGaps(std::span<const Observed> benchmarks,
                                        const std::string& source) {
  struct Lacking {
    std::vector<std::string> names;
    std::vector<std::string> metrics;
  };
  std::map<std::string_view, Lacking> by_reason;
  for (const Observed& benchmark : benchmarks) {
    for (const auto& [metric, gap] : benchmark.gaps) {
      if (gap.is_required) continue;
      AddOnce(by_reason[gap.why].names, benchmark.name);
      AddOnce(by_reason[gap.why].metrics, Cat("`", metric, "`"));
    }
  }
  std::vector<std::string> warnings;
  warnings.reserve(by_reason.size());
  for (const auto& [why, lacking] : by_reason)
    warnings.push_back(Cat(Naming(lacking.names, source), ": no ", Join(lacking.metrics, " or "),
                           ", since it ", why));
  return warnings;
}

std::string Naming(const std::vector<std::string>& names, const std::string& source) {
  constexpr size_t kMostNamed = 4;
  return names.size() > kMostNamed
             ? Cat(Counted(names.size(), "benchmark"), " of ", source, ", such as ", names[0])
             : Join(names, ", ");
}

}  // namespace noworse
