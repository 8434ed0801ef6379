// pytest-benchmark's --benchmark-json and --benchmark-save.

#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace {

// Saved runs have no samples, and a list that someone shortened no longer has the true median.
bool HasEveryPytestRound(Json stats) {
  const absl::StatusOr<JsonRange> data = stats["data"].Items();
  if (!data.ok() || data->empty()) return false;
  for (const Json sample : *data) {
    if (!sample.is_number()) return false;
  }
  const auto count = static_cast<double>(data->size());
  return stats["rounds"].Number().value_or(count) == count;
}

absl::Status ReadPytestBenchmark(Json benchmark, Results& results) {
  ASSIGN_OR_RETURN(const std::string_view name, NameIn(benchmark["name"]));
  const std::string_view group = PytestIdentity(benchmark["fullname"].text()).group;
  const RowId row = results.Row({name, group});
  if (!group.empty()) results.builder().SetPlace(row, group.substr(0, group.find("::")), 0);
  const Measure seconds = MeasureOf(kTime, kNanoseconds, kNanosecondsPerSecond);
  const Json stats = benchmark["stats"];
  if (!stats.is_object()) return stats.Expected("an object");
  RETURN_IF_ERROR(HasEveryPytestRound(stats)
                      ? results.AddJsonArray(row, seconds, stats["data"])
                      : results.AddJson(row, seconds, MedianOrMean(stats, "median", "mean")));
  if (!benchmark["extra_info"].is_object()) return absl::OkStatus();
  // These may be settings as well as measurements, so they have no direction.
  ASSIGN_OR_RETURN(const JsonRange extras, benchmark["extra_info"].DistinctMembers());
  for (const Json extra : extras) {
    if (!extra.is_number() || extra.key() == kTime || extra.key().empty()) continue;
    RETURN_IF_ERROR(results.AddJson(row, WithoutDirection(MeasureOf(extra.key(), "")), extra));
  }
  return absl::OkStatus();
}

}  // namespace

Identity PytestIdentity(std::string_view fullname) {
  // Parameters may hold "::" themselves.
  const size_t last = fullname.rfind("::", fullname.find('[', fullname.find("::")));
  if (last == std::string_view::npos) return {fullname};
  return {fullname.substr(last + 2), fullname.substr(0, last)};
}

bool IsPytestJson(std::string_view head) {
  head = SkipToJson(head);
  return (HasJsonKey(head, "machine_info", "{") && HasJsonKey(head, "python_version")) ||
         (HasJsonKey(head, "benchmarks", "[") && HasJsonKey(head, "fullname", "\""));
}

absl::StatusOr<Run> ReadPytestJson(Input& input, const ReadOptions& /*options*/) {
  return ReadJsonReports(input, "benchmarks", [](Json root, Results& results) {
    const Json cpu = root["machine_info"]["cpu"];
    const std::string_view model = cpu[cpu["brand_raw"].present() ? "brand_raw" : "brand"].text();
    if (model != "unknown") results.builder().SetCpuModel(Trim(model));
    return ForEachItem(root["benchmarks"],
                       [&](Json benchmark) { return ReadPytestBenchmark(benchmark, results); });
  });
}

}  // namespace noworse
