#pragma once

#include <string>
#include <string_view>

#include "io/json.h"
#include "readers/benchmarks/measures.h"
#include "readers/reader.h"

// The sniffer and the reader of each benchmark format. docs/formats/benchmarks.md describes them.
namespace noworse {

Sniffer IsBenchmarkDotNetJson, IsBenchmarkJs, IsDivan, IsGungraun, IsJunitXml, IsPytestJson;
ReadFunction ReadBenchmarkDotNetJson, ReadBenchmarkJs, ReadDivan, ReadGungraun, ReadJunitXml,
    ReadPytestJson;

Sniffer IsJmhCsv, IsJmhJson, IsJmhText;
ReadFunction ReadJmhCsv, ReadJmhJson, ReadJmhText;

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

// "tests/test_a.py::TestB::test_c[1]" is test_c[1] in the group "tests/test_a.py::TestB". The
// import of history names results in the same way.
Identity PytestIdentity(std::string_view fullname);

// The key that marks what `noworse measure` wrote, and holds its version.
inline constexpr std::string_view kMeasuredKey = "noworse_measured";
Sniffer IsMeasuredJson;
ReadFunction ReadMeasuredJson;

}  // namespace noworse
