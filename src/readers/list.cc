#include "readers/list.h"

#include <algorithm>

#include "base/text.h"
#include "readers/benchmarks/formats.h"
#include "readers/coverage/formats.h"
#include "readers/findings/formats.h"
#include "readers/json/built_in.h"
#include "readers/profiles/formats.h"
#include "readers/tables/formats.h"

namespace noworse {
namespace {

using enum Medium;

// A harness often prints its table and its JSON to one log, so the exact formats come first.
std::vector<Reader> ReadersOfBenchmarks() {
  std::vector<Reader> readers = {
      {"noworse-json", IsMeasuredJson, ReadMeasuredJson},
      {"gab-data-js", IsGabDataJs, ReadGabDataJs},
      {"pytest-json", IsPytestJson, ReadPytestJson},
      {"gbench-json", IsGbenchJson, ReadGbenchJson},
      {"go-json", IsGoJson, ReadGoJson},
      {"hyperfine-json", IsHyperfineJson, ReadHyperfineJson},
      {"jmh-json", IsJmhJson, ReadJmhJson},
      {"benchmarkdotnet-json", IsBenchmarkDotNetJson, ReadBenchmarkDotNetJson},
      {"perf-stat-json", IsPerfStatJson, ReadPerfStatJson},
      {"gab-custom-json", IsGabCustomJson, ReadGabCustomJson},
      {"junit-xml", IsJunitXml, ReadJunitXml},
      {"catch2-xml", IsCatch2Xml, ReadCatch2Xml},
      {"jmh-csv", IsJmhCsv, ReadJmhCsv},
      {"gbench-csv", IsGbenchCsv, ReadGbenchCsv},
      {"hyperfine-csv", IsHyperfineCsv, ReadHyperfineCsv},
      {"gbench-console", IsGbenchConsole, ReadGbenchConsole, kConsole},
      {"catch2-console", IsCatch2Console, ReadCatch2Console, kConsole},
      {"go-bench", IsGoBench, ReadGoBench, kConsole},
      {"jmh-text", IsJmhText, ReadJmhText, kConsole},
      {"benchmark-js", IsBenchmarkJs, ReadBenchmarkJs, kConsole},
      {"divan", IsDivan, ReadDivan, kConsole},
      {"gungraun", IsGungraun, ReadGungraun, kConsole},
      {"criterion", IsCriterion, ReadCargoBench, kConsole},
      {"libtest", IsLibtest, ReadCargoBench, kConsole},
      {"perf-stat", IsPerfStat, ReadPerfStat, kConsole},
      {"perf-stat-csv", IsPerfStatCsv, ReadPerfStatCsv},
  };
  const std::vector<Reader> defined = BuiltInJsonReaders();
  readers.insert(std::ranges::find(readers, "junit-xml", &Reader::name), defined.begin(),
                 defined.end());
  for (Reader& reader : readers) reader.family = Family::kBenchmarks;
  return readers;
}

std::vector<Reader> AllReaders() {
  // A linter's report quotes source code, which may look like anything.
  std::vector<Reader> readers = {
      {"sarif", IsSarif, ReadSarif, kFile, Family::kLinters},
      {"eslint-json", IsEslintJson, ReadEslintJson, kFile, Family::kLinters},
      {"cargo-json", IsCargoJson, ReadCargoJson, kFile, Family::kLinters},
      {"golangci-json", IsGolangciJson, ReadGolangciJson, kFile, Family::kLinters},
      {"checkstyle", IsCheckstyle, ReadCheckstyle, kFile, Family::kLinters},
      {"lcov", IsLcov, ReadLcov},
      {"go-cover", IsGoCover, ReadGoCover},
      {"cobertura", IsCobertura, ReadCobertura},
      {"jacoco", IsJacoco, ReadJacoco},
      {"nm", tables::IsNm, tables::ReadNm, kConsole},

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

      {"diagnostics", IsDiagnostics, ReadDiagnostics, kConsole, Family::kLinters},
      {"table", tables::IsTable, tables::ReadTable},
  };
  const std::vector<Reader> benchmarks = ReadersOfBenchmarks();
  readers.insert(std::ranges::find(readers, "lcov", &Reader::name), benchmarks.begin(),
                 benchmarks.end());
  return readers;
}

}  // namespace

std::span<const Reader> Readers() {
  static const std::vector<Reader> kReaders = AllReaders();
  return kReaders;
}

bool AreOfOneTool(const Reader& a, const Reader& b) {
  // One `cargo bench` prints for each of its harnesses, and libtest's summary after them.
  const auto tool = [](std::string_view name) {
    return name == "criterion" ? "libtest" : ConsumeUntil(name, '-');
  };
  return tool(a.name) == tool(b.name);
}

}  // namespace noworse
