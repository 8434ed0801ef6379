// What `noworse measure` writes. docs/measuring.md describes it.

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace measured {
namespace {

absl::StatusOr<double> CostIn(Json number) {
  ASSIGN_OR_RETURN(const double cost, number.Number());
  if (!(cost >= 0 && cost < 1e19)) return number.Expected("a cost");
  return cost;
}

absl::Status ReadFunctionCost(Json json, FunctionCost& function) {
  ASSIGN_OR_RETURN(function.name, NameIn(json["name"]));
  ASSIGN_OR_RETURN(function.self, CostIn(json["self"]));
  ASSIGN_OR_RETURN(function.total, CostIn(json["total"]));
  return ForEachItem(json["lines"], [&](Json item) {
    LineCost& line = function.lines.emplace_back();
    ASSIGN_OR_RETURN(line.file, item["file"].String());
    ASSIGN_OR_RETURN(const double number, CostIn(item["line"]));
    line.line = static_cast<uint32_t>(std::min<double>(number, UINT32_MAX));
    ASSIGN_OR_RETURN(line.cost, CostIn(item["cost"]));
    return absl::OkStatus();
  });
}

absl::Status ReadCount(Json count, RowId row, Results& results) {
  Measure measure = MeasureOf(kInstructions, "");
  ASSIGN_OR_RETURN(measure.metric.tolerance, CostIn(count["tolerance"]));
  RETURN_IF_ERROR(results.AddJson(row, measure, count["value"]));
  Breakdown breakdown = {row, std::string(kInstructions)};
  RETURN_IF_ERROR(ForEachItem(count["functions"], [&](Json function) {
    return ReadFunctionCost(function, breakdown.functions.emplace_back());
  }));
  results.builder().AddBreakdown(std::move(breakdown));
  return absl::OkStatus();
}

absl::Status ReadBenchmark(Json benchmark, Results& results) {
  ASSIGN_OR_RETURN(const std::string_view name, NameIn(benchmark["name"]));
  const RowId row = results.Row({name});
  if (const Json failure = benchmark["failure"]; failure.present())
    results.Fail(row, failure.place(), std::string(failure.text()));
  for (const Measure& measure : {MeasureOf(kTime, kNanoseconds), MeasureOf(kCpuTime, kNanoseconds),
                                 Noisy(MeasureOf(kPeakMemory, kBytes))}) {
    if (const Json samples = benchmark[measure.metric.name]; samples.present())
      RETURN_IF_ERROR(results.AddJsonArray(row, measure, samples));
  }
  const Json count = benchmark[kInstructions];
  return count.present() ? ReadCount(count, row, results) : absl::OkStatus();
}

absl::Status ReadReport(Json root, Results& results) {
  if (root[kMeasuredKey].Number().value_or(0) != 1)
    return root.Fail("a later release of noworse wrote this; run `noworse measure` again");
  results.builder().SetCpuModel(root["cpu"].text());
  return ForEachItem(root["benchmarks"], [&](Json each) { return ReadBenchmark(each, results); });
}

}  // namespace
}  // namespace measured

bool IsMeasuredJson(std::string_view head) {
  constexpr size_t kBytesOfFirstKey = 64;
  return HasJsonKey(head.substr(0, kBytesOfFirstKey), kMeasuredKey);
}

absl::StatusOr<Run> ReadMeasuredJson(Input& input, const ReadOptions& /*options*/) {
  return ReadJsonReports(input, kMeasuredKey, measured::ReadReport);
}

}  // namespace noworse
