#include "sources/results_file.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "base/text.h"
#include "readers/benchmarks/formats.h"

namespace noworse {
namespace {

std::string CpuModel() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    std::string_view rest = line;
    if (Trim(ConsumeUntil(rest, ':')) == "model name") return std::string(Trim(rest));
  }
  return "";
}

class ResultsWriter {
 public:
  explicit ResultsWriter(const Run& run) : run_(run) {}

  std::string Write() && {
    json_.StartObject();
    Key(kMeasuredKey).Int(1);
    Text("cpu", CpuModel());
    if (run_.extent != Extent::kWhole)
      Text("only_some", run_.extent == Extent::kSomeNames ? "names"
                        : run_.extent == Extent::kShard   ? "shard"
                                                          : "metrics");
    if (!run_.share.shard.is_whole()) WriteShare(run_.share);
    Objects("metrics", run_.columns, [&](const Column& column) { WriteMetric(column.metric); });
    Key("benchmarks").StartArray();
    for (RowId row = 0; row < run_.rows.size(); ++row) WriteBenchmark(row);
    json_.EndArray();
    json_.EndObject();
    return Cat(buffer_.GetString(), "\n");
  }

 private:
  using Json = rapidjson::Writer<rapidjson::StringBuffer>;

  Json& Key(std::string_view key) {
    json_.Key(key.data(), key.size());
    return json_;
  }
  void Text(std::string_view key, std::string_view text) {
    Key(key).String(text.data(), text.size());
  }
  void Objects(std::string_view key, const auto& items, const auto& write) {
    Key(key).StartArray();
    for (const auto& item : items) {
      json_.StartObject();
      write(item);
      json_.EndObject();
    }
    json_.EndArray();
  }
  void WriteShare(const Share& share) {
    Text("shard", share.shard.Text());
    Text("suite", share.suite);
    Key("elsewhere").StartArray();
    for (const std::string& name : share.elsewhere) json_.String(name.data(), name.size());
    json_.EndArray();
  }
  void WriteMetric(const Metric& metric) {
    Text("name", metric.name);
    Text("unit", metric.unit);
    Text("better", NameOf(metric.better));
    Key("noisy").Bool(metric.noisy);
  }

  void WriteBenchmark(RowId row) {
    json_.StartObject();
    Text("name", run_.rows.name(row));
    for (const Flaw& flaw : run_.flaws) {
      if (flaw.row == row && flaw.column == Flaw::kWholeRow) Text("failure", flaw.cause);
    }
    for (const Column& column : run_.columns) {
      if (column.Has(row)) WriteSeries(column, row);
    }
    json_.EndObject();
  }

  void WriteSamples(std::string_view key, const Column& column, RowId row) {
    Key(key).StartArray();
    for (const double sample : column.SamplesAt(row)) json_.Double(sample);
    json_.EndArray();
  }

  void WriteSeries(const Column& column, RowId row) {
    if (!std::isfinite(column.At(row))) {
      const auto flaw = std::ranges::find_if(run_.flaws, [&](const Flaw& each) {
        return each.row == row && each.column != Flaw::kWholeRow &&
               &run_.columns[each.column] == &column;
      });
      Key(column.metric.name).StartObject();
      Text("failure", flaw != run_.flaws.end() ? flaw->cause : "it is no finite number");
      json_.EndObject();
      return;
    }
    const Breakdown* breakdown = run_.FindBreakdown(row, column.metric.name);
    if (breakdown == nullptr) return WriteSamples(column.metric.name, column, row);
    Key(column.metric.name).StartObject();
    WriteSamples("value", column, row);
    Key("tolerance").Double(column.metric.tolerance);
    Objects("functions", breakdown->functions,
            [&](const FunctionCost& each) { WriteFunction(each); });
    json_.EndObject();
  }

  void WriteFunction(const FunctionCost& function) {
    Text("name", function.name);
    Key("self").Double(function.self);
    Key("total").Double(function.total);
    Objects("lines", function.lines, [&](const LineCost& line) {
      Text("file", line.file);
      Key("line").Uint(line.line);
      Key("cost").Double(line.cost);
    });
    if (function.calls.empty()) return;
    Objects("calls", function.calls, [&](const CallCost& call) {
      Text("name", call.callee);
      Key("cost").Double(call.cost);
    });
  }

  const Run& run_;
  rapidjson::StringBuffer buffer_;
  Json json_{buffer_};
};

}  // namespace

std::string ResultsFileOf(const Run& run) { return ResultsWriter(run).Write(); }

}  // namespace noworse
