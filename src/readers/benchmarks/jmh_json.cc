// JMH's -rf json.

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace jmh {
namespace {

// [value, count]
absl::StatusOr<CountedSample> BinIn(Json bin) {
  constexpr double kLargestCount = 1e12;
  ASSIGN_OR_RETURN(const JsonRange pair, bin.Items());
  if (pair.size() != 2) return bin.Expected("a value and its count");
  ASSIGN_OR_RETURN(const double value, (*pair.begin()).Number());
  ASSIGN_OR_RETURN(const double count, (*++pair.begin()).Number());
  if (!(count >= 0 && count <= kLargestCount)) return bin.Expected("a value and its count");
  return CountedSample{value, static_cast<uint64_t>(count)};
}

// Both lists are by fork and then by iteration. In a histogram, each iteration is a list of bins.
absl::StatusOr<std::vector<CountedSample>> SamplesIn(Json metric) {
  std::vector<CountedSample> samples;
  const auto add_score = [&](Json score) -> absl::Status {
    ASSIGN_OR_RETURN(const double number, score.Number());
    samples.push_back({number});
    return absl::OkStatus();
  };
  const auto add_bin = [&](Json bin) -> absl::Status {
    ASSIGN_OR_RETURN(const CountedSample sample, BinIn(bin));
    if (sample.count > 0) samples.push_back(sample);
    return absl::OkStatus();
  };
  const auto add_bins = [&](Json iteration) { return ForEachItem(iteration, add_bin); };
  if (const Json forks = metric["rawDataHistogram"]; forks.present()) {
    RETURN_IF_ERROR(ForEachItem(forks, [&](Json fork) { return ForEachItem(fork, add_bins); }));
  } else if (const Json data = metric["rawData"]; data.present()) {
    RETURN_IF_ERROR(ForEachItem(data, [&](Json fork) { return ForEachItem(fork, add_score); }));
  }
  if (samples.empty()) RETURN_IF_ERROR(add_score(metric["score"]));
  return samples;
}

// Percentiles and profilers' figures. Many follow the speed of the run, so they have no direction.
Measure SecondaryMeasure(std::string_view key, std::string_view unit) {
  constexpr std::string_view kMiddleDot = "\u00B7";
  ConsumePrefix(key, kMiddleDot);
  if (key == "gc.alloc.rate.norm") return MeasureOf(kBytesPerOp, kBytes);
  const std::string name = ReplaceAll(key, kMiddleDot, ":");
  const std::optional<Unit> known = ParseUnit(unit);
  // JMH's "MB" is 1024 * 1024 bytes, so sizes keep their spelling.
  const bool converts = known && (known->scale == 1 || known->canonical == kNanoseconds ||
                                  known->canonical == kOpsPerSecond);
  const Unit chosen = converts ? *known : Unit{std::string(unit)};
  const bool is_taken = name == kTime || name == kThroughput || name == kBytesPerOp;
  return WithoutDirection(
      Noisy(MeasureOf(is_taken ? Cat("secondary_", name) : name, chosen.canonical, chosen.scale)));
}

absl::Status AddMetric(RowId row, const Measure& measure, Json metric, Results& results) {
  ASSIGN_OR_RETURN(std::vector<CountedSample> samples, SamplesIn(metric));
  results.AddAll(row, measure, std::move(samples), metric);
  return absl::OkStatus();
}

absl::Status ReadBenchmark(Json benchmark, Results& results) {
  ASSIGN_OR_RETURN(const std::string_view name, NameIn(benchmark["benchmark"]));
  ASSIGN_OR_RETURN(const std::string parameters, ParametersIn(benchmark["params"]));
  const std::string threads = FormatExact(benchmark["threads"].Number().value_or(1));
  const std::string variant = JmhVariant(benchmark["mode"].text(), parameters, threads);
  const RowId row = results.Row({.name = name, .variant = variant});
  const Json primary = benchmark["primaryMetric"];
  ASSIGN_OR_RETURN(const std::string_view unit, primary["scoreUnit"].String());
  ASSIGN_OR_RETURN(const Measure measure, JmhMeasure(unit, primary["scoreUnit"]));
  RETURN_IF_ERROR(AddMetric(row, measure, primary, results));
  if (!benchmark["secondaryMetrics"].present()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const JsonRange secondaries, benchmark["secondaryMetrics"].DistinctMembers());
  for (const Json metric : secondaries) {
    const std::string_view its_unit = metric["scoreUnit"].text();
    if (its_unit == "---") continue;  // A profiler's text, such as a stack dump.
    RETURN_IF_ERROR(AddMetric(row, SecondaryMeasure(metric.key(), its_unit), metric, results));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace jmh

std::string JmhVariant(std::string_view mode, std::string_view parameters,
                       std::string_view threads) {
  std::string variant = mode.empty() ? "" : Cat("mode=", mode);
  if (!parameters.empty()) variant += Cat(" ", parameters);
  if (AllDigits(threads) && threads != "1") variant += Cat(" threads=", threads);
  return std::string(TrimLeft(variant));
}

absl::StatusOr<Measure> JmhMeasure(std::string_view unit, Json at) {
  const std::optional<Unit> known = ParseUnit(unit);
  if (known && known->canonical == kNanoseconds)
    return MeasureOf(kTime, kNanoseconds, known->scale);
  if (known && known->canonical == kOpsPerSecond) {
    return MeasureOf(kThroughput, kOpsPerSecond, known->scale);
  }
  return at.Fail("unknown unit %s; expected one like us/op or ops/s", Quoted(unit));
}

bool IsJmhJson(std::string_view head) {
  head = SkipToJson(head);
  return HasJsonKey(head, "benchmark", "\"") &&
         (HasJsonKey(head, "jmhVersion") || HasJsonKey(head, "primaryMetric", "{"));
}

absl::StatusOr<Run> ReadJmhJson(Input& input, const ReadOptions& /*options*/) {
  return ReadJsonReports(input, "benchmark", [](Json root, Results& results) {
    return ForEachItem(root,
                       [&](Json benchmark) { return jmh::ReadBenchmark(benchmark, results); });
  });
}

}  // namespace noworse
