#include <cmath>

#include "base/text.h"
#include "model/metric.h"
#include "model/report.h"
#include "model/units.h"
#include "support/files.h"

namespace noworse::testing {
namespace {

using ::testing::ElementsAre;

std::string InCanonicalUnit(double value, std::string_view spelling) {
  const std::optional<Unit> unit = ParseUnit(spelling);
  return unit ? Cat(FormatExact(unit->Convert(value)), " ", unit->canonical) : "unknown";
}

TEST(UnitsTest, ConvertsTimesSizesAndRates) {
  EXPECT_EQ(InCanonicalUnit(1.5, "µs"), "1500 ns");
  EXPECT_EQ(InCanonicalUnit(250, "ps"), "0.25 ns");
  EXPECT_EQ(InCanonicalUnit(2, " Seconds "), "2000000000 ns");
  EXPECT_EQ(InCanonicalUnit(3, "ms/op"), "3000000 ns");
  EXPECT_EQ(InCanonicalUnit(2, "kB"), "2000 bytes");
  EXPECT_EQ(InCanonicalUnit(2, "KiB/iter"), "2048 bytes");
  EXPECT_EQ(InCanonicalUnit(1, "MiB/s"), "1048576 bytes/s");
  EXPECT_EQ(InCanonicalUnit(2, "ops/ms"), "2000 ops/s");
  EXPECT_EQ(InCanonicalUnit(120, "req/min"), "2 req/s");
  EXPECT_EQ(InCanonicalUnit(5, "%"), "5 %");
  for (const char* unknown : {"", "m", "allocs/op", "ns/frame"}) {
    EXPECT_EQ(InCanonicalUnit(1, unknown), "unknown");
  }
  EXPECT_EQ(UnitOrVerbatim(" allocs/op").canonical, "allocs/op");
}

TEST(UnitsTest, ConvertingLeavesNoDust) {
  for (int i = 1; i < 5000; ++i) {
    ASSERT_EQ(ParseUnit("ms")->Convert(i / 1000.0), ParseUnit("us")->Convert(i)) << i;
    ASSERT_EQ(ParseUnit("s")->Convert(i / 1e10), i / 10.0) << i;
  }
}

TEST(UnitsTest, FormatsForPeople) {
  EXPECT_EQ(FormatValue(4'820'000, kNanoseconds), "4.82 ms");
  EXPECT_EQ(FormatValue(-1500, kNanoseconds), "-1.5 µs");
  EXPECT_EQ(FormatValue(1536, kBytes), "1.5 KiB");
  EXPECT_EQ(FormatValue(2048, kBytesPerSecond), "2 KiB/s");
  EXPECT_EQ(FormatValue(2'500'000, kOpsPerSecond), "2.5M ops/s");
  EXPECT_EQ(FormatValue(42.834, kPercent), "42.83%");
  EXPECT_EQ(FormatValue(1204, ""), "1,204");
  EXPECT_EQ(FormatValue(0.3999999999999999, ""), "0.4");
  EXPECT_EQ(FormatValue(std::nan(""), kBytes), "nan");
}

TEST(UnitsTest, ExactTextReadsBack) {
  for (const double value :
       {0.0, -3.0, 0.1, 0.3999999999999999, 1e15, 1e300, -2.2250738585072014e-308}) {
    EXPECT_EQ(std::stod(FormatExact(value)), value);
  }
  EXPECT_EQ(FormatExact(1e6), "1000000");
}

TEST(MetricTest, AUnitImpliesDirectionAndNoise) {
  const auto meaning = [](std::string_view unit) {
    const Metric metric = MetricFor("m", unit, Kind::kBenchmark);
    return Cat(NameOf(metric.better), metric.noisy ? " noisy" : " exact");
  };
  EXPECT_EQ(meaning(kNanoseconds), "lower noisy");
  EXPECT_EQ(meaning("req/s"), "higher noisy");
  EXPECT_EQ(meaning(kBytes), "lower exact");
  EXPECT_EQ(ParseBetter("none"), Better::kNone);
  EXPECT_EQ(ParseBetter("smaller"), std::nullopt);
}

Finding FindingWith(Status status, double rank, std::string name) {
  Finding finding;
  finding.status = status;
  finding.rank = rank;
  finding.name = std::move(name);
  return finding;
}

TEST(ReportTest, TheStrongestVerdictDecidesTheExitStatus) {
  Report report;
  const auto outcome = [&] {
    Conclude(report);
    return Cat(NameOf(report.verdict), " ", std::to_string(ExitStatus(report)));
  };
  report.findings.push_back(FindingWith(Status::kWarn, 1, "a"));
  EXPECT_EQ(outcome(), "pass 0");
  report.findings.push_back(FindingWith(Status::kInconclusive, 1, "b"));
  EXPECT_EQ(outcome(), "inconclusive 0");
  report.strict = true;
  EXPECT_EQ(outcome(), "inconclusive 1");
  report.findings.push_back(FindingWith(Status::kFail, 1, "c"));
  EXPECT_EQ(outcome(), "fail 1");
  report.errors.emplace_back("unreadable");
  EXPECT_EQ(outcome(), "error 2");
}

TEST(ReportTest, MergesWithoutRepeatingMessagesAndSortsWorstFirst) {
  Report report;
  report.warnings = {"shared"};
  report.findings = {FindingWith(Status::kInfo, 9, "info"), FindingWith(Status::kFail, 1, "small")};
  Report part;
  part.warnings = {"shared", "own"};
  part.findings = {FindingWith(Status::kFail, 5, "large")};
  MergeInto(report, part);
  Conclude(report);
  EXPECT_THAT(report.warnings, ElementsAre("shared", "own"));
  std::vector<std::string> names;
  names.reserve(report.findings.size());
  for (const Finding& finding : report.findings) names.push_back(finding.name);
  EXPECT_THAT(names, ElementsAre("large", "small", "info"));
}

}  // namespace
}  // namespace noworse::testing
