#include "readers/benchmarks/measures.h"

#include <algorithm>

#include "base/text.h"
#include "model/direction.h"

namespace noworse {
namespace {

// In lower case, without "_", "-" and spaces, so that spellings of one name compare equal.
std::string SquashedName(std::string_view name) {
  std::string squashed = Lower(name);
  std::erase_if(squashed, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return squashed;
}

bool SpellsARate(std::string_view name) {
  constexpr std::string_view kEndings[] = {"/s",  "/sec", "/second",    "persec",   "persecond",
                                           "qps", "fps",  "throughput", "bandwidth"};
  const std::string squashed = SquashedName(name);
  const std::string lower = Lower(name);
  return std::ranges::any_of(kEndings, [&](auto ending) { return squashed.ends_with(ending); }) ||
         lower.ends_with("_per_s") || name.ends_with("PerS") || lower.ends_with("flops");
}

}  // namespace

Measure MeasureOf(std::string_view name, std::string_view canonical_unit, double scale) {
  return {MetricFor(name, canonical_unit, Kind::kBenchmark), scale};
}

Measure InferMeasure(std::string_view name, std::string_view canonical_unit, double scale) {
  return {InferMetric(name, canonical_unit, Kind::kBenchmark), scale};
}

Measure Noisy(Measure measure) {
  measure.metric.noisy = true;
  return measure;
}

Measure WithoutDirection(Measure measure) {
  measure.metric.better = Better::kNone;
  measure.metric.direction_assumed = false;
  return measure;
}

Measure MeasureNamed(std::string_view name) {
  if (name == kTime || name == kCpuTime) return MeasureOf(name, kNanoseconds);
  if (name == kBytesPerOp) return MeasureOf(name, kBytes);
  if (name == kPeakMemory) return Noisy(MeasureOf(name, kBytes));
  return name == kIterations ? WithoutDirection(MeasureOf(name, "")) : MeasureOf(name, "");
}

std::optional<double> NanosecondsIn(std::string_view unit) {
  if (unit == kNanoseconds) return 1;
  const std::optional<Unit> parsed = ParseUnit(unit);
  if (!parsed || parsed->canonical != kNanoseconds) return std::nullopt;
  return parsed->scale;
}

Measure MeasureForUnit(std::string_view spelling) {
  if (spelling == "ns/op" || spelling == "ns/iter") return MeasureOf(kTime, kNanoseconds);
  if (spelling == "sec/op") return MeasureOf(kTime, kNanoseconds, kNanosecondsPerSecond);
  if (spelling == "B/op") return MeasureOf(kBytesPerOp, kBytes);
  if (spelling == "allocs/op") return MeasureOf(kAllocsPerOp, "");
  if (spelling == "MB/s") return MeasureOf(kByteRate, kBytesPerSecond, 1e6);
  // By Go's convention, what follows the last hyphen is the unit proper.
  if (const std::optional<Unit> unit = ParseUnit(spelling.substr(spelling.rfind('-') + 1))) {
    return InferMeasure(spelling, unit->canonical, unit->scale);
  }
  const Measure count = InferMeasure(spelling, "");
  return Contains(Lower(spelling), "cycles") ? Noisy(count) : count;
}

Measure MeasureForCounter(std::string_view name) {
  if (name == kByteRate) return MeasureOf(name, kBytesPerSecond);
  if (name == kItemRate) return MeasureOf(name, kItemsPerSecond);
  Measure measure = InferMeasure(name, SpellsARate(name) ? "/s" : "");
  // Such a counter may be a share or a speed.
  if (!Lower(name).ends_with("_rate") && Lower(name) != "rate" && !name.ends_with("Rate"))
    return measure;
  return Noisy(measure.metric.direction_assumed ? WithoutDirection(measure) : measure);
}

}  // namespace noworse
