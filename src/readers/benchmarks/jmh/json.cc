// JMH's -rf json.

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/jmh/scores.h"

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

absl::Status AddMetric(RowId row, const Measure& measure, Json metric, Results& results) {
  ASSIGN_OR_RETURN(std::vector<CountedSample> samples, SamplesIn(metric));
  results.AddAll(row, measure, std::move(samples), metric);
  return absl::OkStatus();
}

absl::Status ReadBenchmark(Json benchmark, Results& results) {
  ASSIGN_OR_RETURN(const std::string_view name, NameIn(benchmark["benchmark"]));
  ASSIGN_OR_RETURN(const std::string parameters, ParametersIn(benchmark["params"]));
  const std::string threads = FormatExact(benchmark["threads"].Number().value_or(1));
  const std::string variant = Variant(benchmark["mode"].text(), parameters, threads);
  const RowId row = results.Row({.name = name, .variant = variant});
  const Json primary = benchmark["primaryMetric"];
  ASSIGN_OR_RETURN(const std::string_view unit, primary["scoreUnit"].String());
  ASSIGN_OR_RETURN(const Measure measure, PrimaryMeasure(unit, primary["scoreUnit"]));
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
