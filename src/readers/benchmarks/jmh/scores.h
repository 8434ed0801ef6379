#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "readers/benchmarks/results.h"

// Names JMH's results alike in all its formats, so that they pair.
namespace noworse::jmh {

// "mode=avgt size=10 threads=4". A single thread is left out.
std::string Variant(std::string_view mode, std::string_view parameters, std::string_view threads);

// "a=1 b=2" for names and values, of which those that are empty or N/A are left out.
std::string Parameters(const std::vector<std::pair<std::string_view, std::string_view>>& all);

// `time` for a unit such as "us/op", `throughput` for "ops/ms". `at` is for the error.
template <typename At>
absl::StatusOr<Measure> PrimaryMeasure(std::string_view unit, const At& at) {
  const std::optional<Unit> known = ParseUnit(unit);
  if (known && known->canonical == kNanoseconds)
    return MeasureOf(kTime, kNanoseconds, known->scale);
  if (known && known->canonical == kOpsPerSecond)
    return MeasureOf(kThroughput, kOpsPerSecond, known->scale);
  return at.Fail("unknown unit %s; expected one like us/op or ops/s", Quoted(unit));
}

// Percentiles and profilers' figures. Many follow the speed of the run, so they have no direction.
Measure SecondaryMeasure(std::string_view key, std::string_view unit);

// Adds a row of the closing table or the CSV. A title such as "Codec.decode:gc.count" is a
// secondary metric of the benchmark before its colon.
absl::Status AddScore(std::string_view title, std::string_view variant, double score,
                      std::string_view unit, const LinePlace& at, Results& results);

}  // namespace noworse::jmh
