// What `noworse measure` writes. sources/results_file.cc is its writer.

#include <limits>
#include <map>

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
  if (const Json calls = json["calls"]; calls.present()) {
    RETURN_IF_ERROR(ForEachItem(calls, [&](Json item) {
      CallCost& call = function.calls.emplace_back();
      ASSIGN_OR_RETURN(call.callee, NameIn(item["name"]));
      ASSIGN_OR_RETURN(call.cost, CostIn(item["cost"]));
      return absl::OkStatus();
    }));
  }
  return ForEachItem(json["lines"], [&](Json item) {
    LineCost& line = function.lines.emplace_back();
    ASSIGN_OR_RETURN(line.file, item["file"].String());
    ASSIGN_OR_RETURN(const double number, CostIn(item["line"]));
    line.line = static_cast<uint32_t>(std::min<double>(number, UINT32_MAX));
    ASSIGN_OR_RETURN(line.cost, CostIn(item["cost"]));
    return absl::OkStatus();
  });
}

// A value with the functions behind it, or why it is missing.
absl::Status ReadCount(Json count, RowId row, Measure measure, Results& results) {
  if (const Json failure = count["failure"]; failure.present()) {
    const ColumnId column = results.SlotFor(measure).column;
    results.builder().Add(row, column, std::numeric_limits<double>::quiet_NaN());
    results.builder().AddFlaw(row, column, failure.place(), std::string(failure.text()));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(measure.metric.tolerance, CostIn(count["tolerance"]));
  const Json value = count["value"];
  RETURN_IF_ERROR(value.is_array() ? results.AddJsonArray(row, measure, value)
                                   : results.AddJson(row, measure, value));
  Breakdown breakdown = {row, measure.metric.name};
  RETURN_IF_ERROR(ForEachItem(count["functions"], [&](Json function) {
    return ReadFunctionCost(function, breakdown.functions.emplace_back());
  }));
  results.builder().AddBreakdown(std::move(breakdown));
  return absl::OkStatus();
}

using Measures = std::map<std::string, Measure, std::less<>>;

absl::Status ReadDeclaration(Json json, Measures& measures) {
  ASSIGN_OR_RETURN(const std::string_view name, NameIn(json["name"]));
  const std::optional<Better> better = ParseBetter(json["better"].text());
  if (!better) return json["better"].Expected("lower, higher or none");
  Measure& measure = measures[std::string(name)] = MeasureOf(name, json["unit"].text());
  measure.metric.better = *better;
  measure.metric.noisy = json["noisy"].is_true();
  return absl::OkStatus();
}

// Each of a benchmark's other keys is a metric.
absl::Status ReadBenchmark(Json benchmark, const Measures& declared, Results& results) {
  ASSIGN_OR_RETURN(const JsonRange members, benchmark.DistinctMembers());
  ASSIGN_OR_RETURN(const std::string_view name, NameIn(benchmark["name"]));
  const RowId row = results.Row({name});
  for (const Json member : members) {
    if (member.key() == "name") continue;
    if (member.key() == "failure") {
      results.Fail(row, member.place(), std::string(member.text()));
      continue;
    }
    const auto known = declared.find(member.key());
    const Measure measure = known != declared.end() ? known->second : MeasureNamed(member.key());
    RETURN_IF_ERROR(member.is_object() ? ReadCount(member, row, measure, results)
                                       : results.AddJsonArray(row, measure, member));
  }
  return absl::OkStatus();
}

absl::Status ReadShare(Json root, Results& results) {
  const std::optional<Shard> shard = Shard::Parse(root["shard"].text());
  if (!shard) return root["shard"].Fail("expected a shard such as 2/4");
  Share share = {*shard, std::string(root["suite"].text())};
  RETURN_IF_ERROR(ForEachItem(root["elsewhere"], [&](Json name) {
    share.elsewhere.emplace(name.text());
    return absl::OkStatus();
  }));
  results.builder().SetShare(std::move(share));
  return absl::OkStatus();
}

absl::Status ReadReport(Json root, Results& results) {
  if (root[kMeasuredKey].Number().value_or(0) != 1)
    return root.Fail("a later release of noworse wrote this; run `noworse measure` again");
  results.builder().SetCpuModel(root["cpu"].text());
  if (const Json part = root["only_some"]; part.present())
    results.builder().SetExtent(part.text() == "metrics" ? Extent::kSomeMetrics
                                : part.text() == "shard" ? Extent::kShard
                                                         : Extent::kSomeNames);
  if (root["shard"].present()) RETURN_IF_ERROR(ReadShare(root, results));
  Measures declared;
  if (const Json metrics = root["metrics"]; metrics.present())
    RETURN_IF_ERROR(
        ForEachItem(metrics, [&](Json each) { return ReadDeclaration(each, declared); }));
  return ForEachItem(root["benchmarks"],
                     [&](Json each) { return ReadBenchmark(each, declared, results); });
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
