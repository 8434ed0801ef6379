#pragma once

#include <string>
#include <string_view>

#include "io/json.h"
#include "readers/benchmarks/measures.h"
#include "readers/reader.h"

// The sniffer and the reader of each benchmark format. docs/formats/benchmarks.md describes them.
namespace noworse {

Sniffer IsBenchmarkDotNetJson, IsBmfJson, IsJmhJson, IsPytestJson;
ReadFunction ReadBenchmarkDotNetJson, ReadBmfJson, ReadJmhJson, ReadPytestJson;

Sniffer IsCatch2Console, IsCatch2Xml;
ReadFunction ReadCatch2Console, ReadCatch2Xml;

Sniffer IsGabCustomJson, IsGabDataJs;
ReadFunction ReadGabCustomJson, ReadGabDataJs;

Sniffer IsGbenchConsole, IsGbenchCsv, IsGbenchJson;
ReadFunction ReadGbenchConsole, ReadGbenchCsv, ReadGbenchJson;

Sniffer IsGoBench, IsGoJson;
ReadFunction ReadGoBench, ReadGoJson;

Sniffer IsHyperfineCsv, IsHyperfineJson;
ReadFunction ReadHyperfineCsv, ReadHyperfineJson;

Sniffer IsPerfStat, IsPerfStatCsv, IsPerfStatJson;
ReadFunction ReadPerfStat, ReadPerfStatCsv, ReadPerfStatJson;

// One `cargo bench` can print both forms, so one reader takes both.
Sniffer IsCriterion, IsLibtest;
ReadFunction ReadCargoBench;

// These name results for both their tool's reader and the import of history.

// "tests/test_a.py::TestB::test_c[1]" is test_c[1] in the group "tests/test_a.py::TestB".
Identity PytestIdentity(std::string_view fullname);

// "mode=avgt size=10 threads=4". A single thread is left out.
std::string JmhVariant(std::string_view mode, std::string_view parameters,
                       std::string_view threads);

// `time` for a scoreUnit such as "us/op", `throughput` for "ops/ms". `at` is for the error.
absl::StatusOr<Measure> JmhMeasure(std::string_view unit, Json at);

// The key that marks what `noworse measure` wrote, and holds its version.
inline constexpr std::string_view kMeasuredKey = "noworse_measured";
Sniffer IsMeasuredJson;
ReadFunction ReadMeasuredJson;

}  // namespace noworse
