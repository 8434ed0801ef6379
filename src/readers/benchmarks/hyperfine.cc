// hyperfine's --export-json and --export-csv, before and since 2.0.

#include <algorithm>
#include <map>

#include "readers/benchmarks/csv_report.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/results.h"

namespace noworse {
namespace hyperfine {
namespace {

constexpr std::string_view kMemory = "memory_usage_byte";
constexpr std::string_view kHeadings[] = {"command", "mean", "user", "system", "stddev"};
constexpr std::string_view kHeadingsSince2[] = {"command"};
constexpr std::string_view kNumberHeadings[] = {"mean",
                                                "stddev",
                                                "median",
                                                "user",
                                                "system",
                                                "min",
                                                "max",
                                                "time_wall_clock_mean",
                                                "time_wall_clock_median",
                                                "time_wall_clock_stddev"};

Measure Seconds(std::string_view name) {
  return MeasureOf(name, kNanoseconds, kNanosecondsPerSecond);
}

// A metric of 2.0, under the name that earlier versions gave it.
absl::StatusOr<Measure> MeasureSince2(std::string_view name, std::string_view spelling,
                                      const auto& at) {
  const Unit unit = ParseUnit(spelling).value_or(Unit());
  if ((name.starts_with("time_") && unit.canonical != kNanoseconds) ||
      (name.starts_with("memory_") && unit.canonical != kBytes))
    return at.Fail("%s is no unit for %s", Quoted(spelling), name);
  const auto named = [&](std::string_view as) {
    return Noisy(MeasureOf(as, unit.canonical, unit.scale));
  };
  if (name == "time_wall_clock") return named(kTime);
  if (name == "time_cpu") return named(kCpuTime);
  if (name == "memory_peak_resident") return named(kMemory);
  return name == "time_user" || name == "time_system" ? WithoutDirection(named(name)) : named(name);
}

std::string VariantOf(const std::vector<std::pair<std::string_view, std::string_view>>& all) {
  std::vector<std::string> parameters;
  parameters.reserve(all.size());
  for (const auto& [name, value] : all) parameters.push_back(Cat(name, "=", value));
  std::ranges::sort(parameters);
  return Join(parameters, " ");
}

class Reader {
 public:
  explicit Reader(std::string_view path) : results_(path) {}

  void StartReport() {
    results_.StartReport();
    peak_memory_ = 0;
  }

  absl::Status ReadResult(Json result) {
    ASSIGN_OR_RETURN(const std::string_view name,
                     NameIn(result[result["name"].present() ? "name" : "command"]));
    std::vector<std::pair<std::string_view, std::string_view>> parameters;
    if (result["parameters"].present()) {
      ASSIGN_OR_RETURN(const JsonRange members, result["parameters"].DistinctMembers());
      for (const Json each : members)
        parameters.emplace_back(each.key(), (each.is_object() ? each["value"] : each).text());
    }
    const RowId row = results_.NumberedRow({.name = name, .variant = VariantOf(parameters)});
    return result["measurements"].present() ? ReadMeasurements(row, result["measurements"])
                                            : ReadBefore2(row, result);
  }

  absl::Status ReadRow(const CsvRow& csv) {
    const std::string_view name = csv.Text(csv.Text("name").empty() ? "command" : "name");
    const RowId row =
        results_.NumberedRow({.name = name, .variant = VariantOf(csv.CellsUnder("parameter_"))});
    if (!csv.Text("mean").empty()) return ReadRowBefore2(row, csv);
    for (const CsvHeading& heading : csv.headings()) {
      std::string_view metric = heading.key;
      if (!ConsumeSuffix(metric, "_median") || metric.starts_with("parameter_")) continue;
      ASSIGN_OR_RETURN(const double median, csv.Number(heading.key));
      ASSIGN_OR_RETURN(const Measure measure,
                       MeasureSince2(metric, csv.Text(Cat(metric, "_unit")), csv.at()));
      results_.Add(row, measure, median, csv.at());
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Run> Finish() && {
    ASSIGN_OR_RETURN(Run run, std::move(results_).Finish());
    for (Column& column : run.columns) {
      if (disturbed_ && column.metric.name == kCpuTime) column.metric.better = Better::kNone;
    }
    return run;
  }

 private:
  // Under --ignore-failure, nothing else shows that the command failed.
  bool CheckExitCode(RowId row, Json code) {
    if (code.Number().value_or(1) == 0) return true;
    results_.Fail(
        row, code.place(),
        code.present() ? Cat("exited with status ", code.text()) : "was killed by a signal");
    return false;
  }

  absl::Status ReadMeasurements(RowId row, Json runs) {
    std::map<std::pair<std::string_view, std::string_view>, std::vector<CountedSample>> samples;
    bool succeeded = true;
    RETURN_IF_ERROR(ForEachItem(runs, [&](Json run) -> absl::Status {
      ASSIGN_OR_RETURN(const JsonRange members, run.DistinctMembers());
      for (const Json each : members) {
        if (each.key() == "exit_code") succeeded = succeeded && CheckExitCode(row, each);
        if (!each.is_object()) continue;
        ASSIGN_OR_RETURN(const double number, NumberOrNan(each["value"]));
        samples[{each.key(), each["unit"].text()}].push_back({number});
      }
      return absl::OkStatus();
    }));
    if (samples.empty()) return runs.Fail("%s holds no samples", Quoted(runs.key()));
    for (auto each = samples.rbegin(); each != samples.rend(); ++each) {
      ASSIGN_OR_RETURN(const Measure measure,
                       MeasureSince2(each->first.first, each->first.second, runs));
      results_.AddAll(row, measure, each->second, runs);
    }
    return absl::OkStatus();
  }

  absl::Status ReadBefore2(RowId row, Json result) {
    const Json times = result["times"];
    RETURN_IF_ERROR(times.present() ? results_.AddJsonArray(row, Seconds(kTime), times)
                                    : results_.AddJson(row, Seconds(kTime),
                                                       MedianOrMean(result, "median", "mean")));
    if (result["user"].present() || result["system"].present()) {
      ASSIGN_OR_RETURN(const double user, result["user"].Number());
      ASSIGN_OR_RETURN(const double system, result["system"].Number());
      AddCpuTime(row, user + system, result["mean"].Number().value_or(0),
                 result["median"].Number().value_or(NAN), result);
    }
    if (result[kMemory].present()) RETURN_IF_ERROR(ReadMemory(row, result[kMemory]));
    bool succeeded = true;
    if (!result["exit_codes"].present()) return absl::OkStatus();
    return ForEachItem(result["exit_codes"], [&](Json code) {
      succeeded = succeeded && CheckExitCode(row, code);
      return absl::OkStatus();
    });
  }

  absl::Status ReadRowBefore2(RowId row, const CsvRow& csv) {
    ASSIGN_OR_RETURN(const double time, csv.Number(csv.Text("median").empty() ? "mean" : "median"));
    ASSIGN_OR_RETURN(const double user, csv.Number("user"));
    ASSIGN_OR_RETURN(const double system, csv.Number("system"));
    results_.Add(row, Seconds(kTime), time, csv.at());
    AddCpuTime(row, user + system, csv.Number("mean").value_or(0), time, csv.at());
    return absl::OkStatus();
  }

  // The CPU time is only a mean, which outliers raise as they raise the mean of the wall time.
  void AddCpuTime(RowId row, double seconds, double mean, double median, const auto& at) {
    constexpr double kMostSkew = 1.1;
    results_.Add(row, Seconds(kCpuTime), seconds, at);
    if (!(mean > kMostSkew * median) || std::exchange(disturbed_, true)) return;
    results_.builder().Warn(
        Cat(at.place(),
            ": outliers raise the mean, so cpu_time is gated only by a rule that names it"));
  }

  // Each command is given the peak of all commands so far, so only a new peak is its own.
  absl::Status ReadMemory(RowId row, Json peaks) {
    const double before = peak_memory_;
    bool is_own = false;
    RETURN_IF_ERROR(ForEachItem(peaks, [&](Json peak) {
      peak_memory_ = std::max(peak_memory_, peak.Number().value_or(0));
      is_own = is_own || peak.Number().value_or(0) != before;
      return absl::OkStatus();
    }));
    if (is_own || before == 0)
      return results_.AddJsonArray(row, Noisy(MeasureOf(kMemory, kBytes)), peaks);
    results_.builder().Warn(
        Cat(peaks.place(), ": the memory of ", Quoted(results_.builder().rows().name(row)),
            " is left out, since hyperfine before 2.0 repeats an earlier command's peak"));
    return absl::OkStatus();
  }

  Results results_;
  double peak_memory_ = 0;
  bool disturbed_ = false;
};

// The columns depend on the metrics that were asked for.
bool IsCsvSince2(std::string_view head) {
  const auto is_header = [](std::string_view line) {
    const std::string keys = ReplaceAll(Lower(line), " ", "_");
    return Contains(keys, "command") && Contains(keys, "_unit") && Contains(keys, "_median") &&
           Contains(keys, "_stddev");
  };
  return AnyLineWith(head, "tddev", is_header) || AnyLineWith(head, "TDDEV", is_header);
}

}  // namespace
}  // namespace hyperfine

bool IsHyperfineJson(std::string_view head) {
  head = SkipToJson(head);
  return HasJsonKey(head, "results", "[") && HasJsonKey(head, "command", "\"") &&
         (HasJsonKey(head, "mean") || HasJsonKey(head, "times", "[") ||
          HasJsonKey(head, "exit_codes") || HasJsonKey(head, "time_wall_clock", "{"));
}

absl::StatusOr<Run> ReadHyperfineJson(Input& input, const ReadOptions& /*options*/) {
  hyperfine::Reader reader(input.path());
  RETURN_IF_ERROR(VisitJson(input, "results", [&](Json root) {
    reader.StartReport();
    return ForEachItem(root["results"], [&](Json result) { return reader.ReadResult(result); });
  }));
  return std::move(reader).Finish();
}

bool IsHyperfineCsv(std::string_view head) {
  return HasCsvHeader(head, hyperfine::kHeadings) || hyperfine::IsCsvSince2(head);
}

absl::StatusOr<Run> ReadHyperfineCsv(Input& input, const ReadOptions& options) {
  hyperfine::Reader reader(input.path());
  ASSIGN_OR_RETURN(const std::string_view head, input.Head(size_t{16} << 10));
  CsvFormat format = {.headings = hyperfine::kHeadings,
                      .number_headings = hyperfine::kNumberHeadings,
                      .on_row = [&](const CsvRow& row) { return reader.ReadRow(row); },
                      .on_header = [&] { reader.StartReport(); }};
  if (hyperfine::IsCsvSince2(head)) format.headings = hyperfine::kHeadingsSince2;
  RETURN_IF_ERROR(ReadCsvReport(input, options, format));
  return std::move(reader).Finish();
}

}  // namespace noworse
