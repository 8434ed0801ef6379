#include "readers/list.h"

#include <algorithm>

#include "base/text.h"
#include "readers/benchmarks/formats.h"
#include "readers/profiles/formats.h"
#include "readers/tables/formats.h"

namespace noworse {
namespace {

using enum Medium;

constexpr Reader kReaders[] = {
    // Benchmarks. A harness often prints its table and its JSON to one log, so the exact formats
    // come first.
    {"noworse-json", IsMeasuredJson, ReadMeasuredJson},
    {"gab-data-js", IsGabDataJs, ReadGabDataJs},
    {"pytest-json", IsPytestJson, ReadPytestJson},
    {"gbench-json", IsGbenchJson, ReadGbenchJson},
    {"go-json", IsGoJson, ReadGoJson},
    {"hyperfine-json", IsHyperfineJson, ReadHyperfineJson},
    {"jmh-json", IsJmhJson, ReadJmhJson},
    {"benchmarkdotnet-json", IsBenchmarkDotNetJson, ReadBenchmarkDotNetJson},
    {"perf-stat-json", IsPerfStatJson, ReadPerfStatJson},
    {"bmf-json", IsBmfJson, ReadBmfJson},
    {"gab-custom-json", IsGabCustomJson, ReadGabCustomJson},
    {"catch2-xml", IsCatch2Xml, ReadCatch2Xml},
    {"gbench-csv", IsGbenchCsv, ReadGbenchCsv},
    {"hyperfine-csv", IsHyperfineCsv, ReadHyperfineCsv},
    {"gbench-console", IsGbenchConsole, ReadGbenchConsole, kConsole},
    {"catch2-console", IsCatch2Console, ReadCatch2Console, kConsole},
    {"go-bench", IsGoBench, ReadGoBench, kConsole},
    {"criterion", IsCriterion, ReadCargoBench, kConsole},
    {"libtest", IsLibtest, ReadCargoBench, kConsole},
    {"perf-stat", IsPerfStat, ReadPerfStat, kConsole},
    {"perf-stat-csv", IsPerfStatCsv, ReadPerfStatCsv},

    // Profiles. Folded stacks have the loosest shape, and a perf report may hold them.
    {"perf-data", IsPerfData, ReadPerfData, kBinary},
    {"pprof", IsPprof, ReadPprof, kBinary},
    {"perf-report", IsPerfReport, ReadPerfReport, kConsole},
    {"perf-script", IsPerfScript, ReadPerfScript, kConsole},
    {"callgrind", IsCallgrind, ReadCallgrind},
    {"cpuprofile", IsCpuProfile, ReadCpuProfile},
    {"folded", IsFolded, ReadFolded, kConsole},

    // Code and size.
    {"function-table", tables::IsFunctionTable, tables::ReadFunctionTable, kConsole},
    {"lizard-csv", tables::IsLizardCsv, tables::ReadLizardCsv},
    {"lizard-text", tables::IsLizardText, tables::ReadLizardText, kConsole},
    {"pmccabe", tables::IsPmccabe, tables::ReadPmccabe, kConsole},
    {"size-berkeley", tables::IsSizeBerkeley, tables::ReadSizeBerkeley, kConsole},
    {"size-sysv", tables::IsSizeSysv, tables::ReadSizeSysv, kConsole},
    {"bloaty-csv", tables::IsBloatyCsv, tables::ReadBloatyCsv},
    {"table", tables::IsTable, tables::ReadTable},
};

}  // namespace

std::span<const Reader> Readers() { return kReaders; }

std::span<const Reader> BenchmarkReaders() {
  return {std::begin(kReaders), std::ranges::find(kReaders, &IsPerfData, &Reader::recognizes)};
}

bool AreOfOneTool(const Reader& a, const Reader& b) {
  const auto tool = [](std::string_view name) { return ConsumeUntil(name, '-'); };
  return a.read == b.read || tool(a.name) == tool(b.name);
}

}  // namespace noworse
