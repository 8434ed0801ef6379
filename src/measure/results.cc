#include "measure/results.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <fstream>

#include "base/text.h"
#include "model/run_builder.h"
#include "readers/benchmarks/formats.h"
#include "readers/benchmarks/measures.h"

namespace noworse {
namespace {

void AddFirstRun(const BenchmarkResults& benchmark, const std::string& label, RunBuilder& run) {
  const RowId row = run.Row({benchmark.name});
  if (!benchmark.failure.empty()) run.AddFlaw(row, Flaw::kWholeRow, label, benchmark.failure);
  if (benchmark.simulation)
    run.AddBreakdown({row, std::string(kTime), benchmark.simulation->functions});
  if (!benchmark.count) return;
  Metric metric = MeasureOf(kInstructions, "").metric;
  metric.tolerance = benchmark.count->tolerance;
  run.Add(row, run.AddColumn(metric), benchmark.count->instructions);
  run.AddBreakdown({row, metric.name, benchmark.count->functions});
}

void AddSample(const std::string& name, const Sample& sample, RunBuilder& run) {
  const RowId row = run.Row({name});
  run.Add(row, run.AddColumn(MeasureOf(kTime, kNanoseconds).metric), sample.wall);
  run.Add(row, run.AddColumn(MeasureOf(kCpuTime, kNanoseconds).metric), sample.cpu);
  if (sample.peak_bytes)
    run.Add(row, run.AddColumn(Noisy(MeasureOf(kPeakMemory, kBytes)).metric), *sample.peak_bytes);
}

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
  std::string Write(std::span<const BenchmarkResults> benchmarks) && {
    json_.StartObject();
    Key(kMeasuredKey).Int(1);
    Text("cpu", CpuModel());
    Objects("benchmarks", benchmarks, [&](const BenchmarkResults& each) { WriteBenchmark(each); });
    json_.EndObject();
    return Cat(buffer_.GetString(), "\n");
  }

 private:
  using Json = rapidjson::Writer<rapidjson::StringBuffer>;

  Json& Key(std::string_view key) {
    json_.Key(key.data(), key.size());
    return json_;
  }
  void Text(std::string_view key, const std::string& text) {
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
  void Samples(std::string_view key, const std::vector<Sample>& samples, const auto& value) {
    Key(key).StartArray();
    for (const Sample& sample : samples) json_.Double(std::invoke(value, sample));
    json_.EndArray();
  }

  void WriteBenchmark(const BenchmarkResults& benchmark) {
    Text("name", benchmark.name);
    if (!benchmark.failure.empty()) Text("failure", benchmark.failure);
    if (const std::vector<Sample>& samples = benchmark.samples; !samples.empty()) {
      Samples(kTime, samples, &Sample::wall);
      Samples(kCpuTime, samples, &Sample::cpu);
      if (samples[0].peak_bytes)
        Samples(kPeakMemory, samples,
                [](const Sample& each) { return each.peak_bytes.value_or(0); });
    }
    if (!benchmark.count) return;
    Key(kInstructions).StartObject();
    Key("value").Double(benchmark.count->instructions);
    Key("tolerance").Double(benchmark.count->tolerance);
    Objects("functions", benchmark.count->functions,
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
  }

  rapidjson::StringBuffer buffer_;
  Json json_{buffer_};
};

}  // namespace

absl::StatusOr<std::vector<RunPtr>> AsRuns(std::span<const BenchmarkResults* const> benchmarks,
                                           size_t runs, const std::string& label) {
  std::vector<RunPtr> all;
  for (size_t i = 0; i < runs; ++i) {
    RunBuilder builder(label);
    for (const BenchmarkResults* benchmark : benchmarks) {
      if (i == 0) AddFirstRun(*benchmark, label, builder);
      if (i < benchmark->samples.size()) AddSample(benchmark->name, benchmark->samples[i], builder);
    }
    ASSIGN_OR_RETURN(Run run, std::move(builder).Finish());
    run.format = "noworse-json";
    all.push_back(std::make_shared<const Run>(std::move(run)));
  }
  return all;
}

std::string AsJson(std::span<const BenchmarkResults> benchmarks) {
  return ResultsWriter().Write(benchmarks);
}

}  // namespace noworse
