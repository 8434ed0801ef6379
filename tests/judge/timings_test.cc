#include <functional>
#include <numeric>
#include <random>

#include "config/loading.h"
#include "judge/explain/explain.h"
#include "judge/sides.h"
#include "model/run_builder.h"
#include "model/units.h"
#include "support/reports.h"

namespace noworse::testing {
namespace {

constexpr unsigned kTrials = 20;

// Runs of a made-up suite whose benchmarks are named b0, b1 and so on.
class Suite {
 public:
  // Noise is a fraction: `within` for each sample, `between` for each run of each benchmark.
  Suite(size_t size, unsigned seed, double within = 0.01, double between = 0)
      : size_(size), within_(within), between_(between), random_(seed) {}

  // The first `slowed` benchmarks take `factor` times as long.
  RunPtr Measure(size_t slowed = 0, double factor = 1, std::string_view cpu = "") {
    RunBuilder builder("bench.json");
    const ColumnId time = builder.AddColumn(MetricFor("time", kNanoseconds, Kind::kBenchmark));
    for (size_t i = 0; i < size_; ++i) {
      const RowId row = builder.Row({.name = Cat("b", std::to_string(i))});
      const double level = 100.0 * (i + 1) * (i < slowed ? factor : 1) * Jitter(between_);
      for (int sample = 0; sample < 10; ++sample) builder.Add(row, time, level * Jitter(within_));
    }
    builder.SetCpuModel(cpu);
    return std::make_shared<const Run>(*std::move(builder).Finish());
  }

  std::vector<RunPtr> History(size_t runs, std::string_view cpu = "") {
    std::vector<RunPtr> history(runs);
    for (RunPtr& run : history) run = Measure(0, 1, cpu);
    return history;
  }

 private:
  double Jitter(double size) { return std::exp(size * normal_(random_)); }

  size_t size_;
  double within_;
  double between_;
  std::mt19937 random_;
  std::normal_distribution<double> normal_;
};

RunPtr RunOf(const std::vector<double>& samples) {
  RunBuilder builder("bench.txt");
  const ColumnId time = builder.AddColumn(MetricFor("time", kNanoseconds, Kind::kBenchmark));
  for (const double sample : samples) builder.Add(builder.Row({.name = "b"}), time, sample);
  return std::make_shared<const Run>(*std::move(builder).Finish());
}

Report JudgeSource(const Sides& sides, const std::string& limits) {
  const Config config = RulesOf(WithRule("id: speed, source: bench, metric: time, " + limits));
  return Explain(Judgement(config.rules, {{*Comparison::Make(sides, 1)}}, {}, {}), {});
}

Report JudgeTimes(const std::vector<RunPtr>& past, std::vector<RunPtr> current,
                  const std::string& limits = "max_regression: 5%") {
  Sides sides = {.source = "bench", .current = std::move(current)};
  for (const RunPtr& run : past) Stored(sides).records.push_back({.runs = {run}});
  return JudgeSource(sides, limits);
}

size_t CountFailed(const Report& report) {
  return std::ranges::count(report.findings, Status::kFail, &Finding::status);
}

TEST(SmallestSureChangeTest, IsPastTheLimitForTheNewestRecordToo) {
  std::vector<RunPtr> past(9, RunOf({100, 100.1, 100.2}));
  past.push_back(RunOf({100, 300, 300.1}));
  const auto judge = [&](double time) { return JudgeTimes(past, {RunOf({time})}); };
  const Finding doubted = FindingFor("b", judge(106));
  ASSERT_EQ(doubted.status, Status::kInconclusive);
  ASSERT_TRUE(doubted.noise && doubted.noise->detectable);
  EXPECT_EQ(Outcome(judge(*doubted.baseline * (1.001 + *doubted.noise->detectable / 100))),
            "fail: b");
}

TEST(QuietTimingsTest, AClearSlowdownFailsHoweverManyItHits) {
  struct Slowdown {
    size_t size, slowed;
    double factor;
  };
  for (const size_t history : {1, 20}) {
    for (const Slowdown each :
         {Slowdown{1, 1, 1.25}, {20, 1, 1.25}, {20, 8, 1.25}, {20, 20, 2}, {3, 3, 2}}) {
      for (unsigned seed = 0; seed < kTrials; ++seed) {
        Suite suite(each.size, seed);
        const std::vector<RunPtr> past = suite.History(history);
        EXPECT_EQ(CountFailed(JudgeTimes(past, {suite.Measure(each.slowed, each.factor)})),
                  each.slowed)
            << history << " runs, " << each.slowed << " of " << each.size << ", seed " << seed;
      }
    }
  }
}

TEST(QuietTimingsTest, TwentyRunsShowTenPercent) {
  for (const auto& [size, slowed] : {std::pair(1U, 1U), {20, 1}, {20, 8}, {20, 20}}) {
    for (unsigned seed = 0; seed < kTrials; ++seed) {
      Suite suite(size, seed, 0.01, seed % 2 == 0 ? 0 : 0.008);
      const std::vector<RunPtr> past = suite.History(20);
      // About one slowed benchmark in four hundred is left inconclusive.
      EXPECT_NEAR(CountFailed(JudgeTimes(past, {suite.Measure(slowed, 1.1)})), slowed,
                  slowed > 10 ? 1 : 0)
          << slowed << " of " << size << ", seed " << seed;
    }
  }
}

TEST(QuietTimingsTest, NoChangeAndAGainPass) {
  for (unsigned seed = 0; seed < kTrials; ++seed) {
    Suite suite(20, seed);
    const std::vector<RunPtr> past = suite.History(1 + seed);
    EXPECT_EQ(Outcome(JudgeTimes(past, {suite.Measure()})), "pass");
    EXPECT_EQ(Outcome(JudgeTimes(past, {suite.Measure(15, 0.5)})), "pass");
  }
}

TEST(NoisyTimingsTest, FalseAlarmsAreBoundedForTheWholeRun) {
  for (const size_t size : {1, 20, 100}) {
    constexpr unsigned kRuns = 100;
    size_t alarms = 0;
    for (unsigned seed = 0; seed < kRuns; ++seed) {
      Suite suite(size, seed, 0.02, 0.1);
      const std::vector<RunPtr> past = suite.History(20);
      alarms += JudgeTimes(past, {suite.Measure()}).verdict == Verdict::kFail ? 1 : 0;
    }
    EXPECT_LE(alarms, kRuns / 20) << size << " benchmarks";
  }
}

TEST(NoisyTimingsTest, AnInconclusiveFindingSaysWhyAndWhatWouldSettleIt) {
  std::vector<RunPtr> past;
  for (const double time : {100, 130, 95, 120, 105, 140, 98, 110}) past.push_back(RunOf({time}));
  const Report report = JudgeTimes(past, {RunOf({125})});
  ASSERT_EQ(Outcome(report), "inconclusive: b");
  const Finding finding = FindingFor("b", report);
  EXPECT_EQ(finding.noise->baseline_runs, 8U);
  EXPECT_GT(finding.noise->spread, 10);
  EXPECT_GT(finding.noise->detectable, *finding.change_percent);
  EXPECT_HAS(finding.remedy, "check --settle");
  EXPECT_HAS(finding.note, "recent runs also reached 140 ns");
  EXPECT_EQ(Outcome(JudgeTimes(past, {RunOf({125})}, "max_regression: 5%, noise: none")),
            "fail: b");
}

TEST(TimingHistoryTest, TheBasesOwnRecordCountsButOneLuckyRunFailsNothing) {
  const Report report =
      JudgeTimes({RunOf({100}), RunOf({101}), RunOf({99}), RunOf({100}), RunOf({70})},
                 {RunOf({99, 99.5, 100, 100, 100.5, 100.5, 101, 101, 101.5, 102})});
  EXPECT_EQ(Outcome(report), "inconclusive: b");
  EXPECT_EQ(FindingFor("b", report).baseline, 70);
}

TEST(TimingHistoryTest, OneSampleASideIsJudgedByTheBareLimit) {
  const Report report = JudgeTimes({RunOf({100})}, {RunOf({106})});
  EXPECT_EQ(Outcome(report), "fail: b");
  EXPECT_HAS(FindingFor("b", report).note, "the noise is unknown");
  EXPECT_EQ(Outcome(JudgeTimes({RunOf({100})}, {RunOf({105})})), "pass");
}

TEST(TimingHistoryTest, OneInterruptedSampleDoesNotBlindTheGate) {
  EXPECT_EQ(Outcome(JudgeTimes({RunOf({100, 100, 101, 101, 102, 102, 103, 103, 9000})},
                               {RunOf({150, 150, 151, 151, 152, 153, 153, 154, 155})})),
            "fail: b");
}

TEST(TimingHistoryTest, MainDoesNotStayRed) {
  const std::string limit = "max_regression: 60%";
  EXPECT_EQ(Outcome(JudgeTimes({RunOf({100})}, {RunOf({170})}, limit)), "fail: b");
  EXPECT_EQ(Outcome(JudgeTimes({RunOf({100}), RunOf({170})}, {RunOf({170})}, limit)), "pass");

  Suite suite(20, 1);
  std::vector<RunPtr> past = suite.History(15);
  past.push_back(suite.Measure(1, 1.5));
  EXPECT_EQ(Outcome(JudgeTimes(past, {suite.Measure(1, 1.5)})), "pass");
  const Report worse_still = JudgeTimes(past, {suite.Measure(1, 2)});
  EXPECT_EQ(Outcome(worse_still), "fail: b0");
  EXPECT_NEAR(*FindingFor("b0", worse_still).baseline, 150, 2);
  EXPECT_EQ(Failed(JudgeTimes(past, {suite.Measure(1, 1.515)}, "max_regression: 0")), "");
}

TEST(TimingHistoryTest, AStepStartsANewWindow) {
  Suite suite(20, 2);
  std::vector<RunPtr> past = suite.History(15);
  for (int run = 0; run < 5; ++run) past.push_back(suite.Measure(1, 0.5));
  const Report report = JudgeTimes(past, {suite.Measure(1, 0.7)});
  ASSERT_EQ(Outcome(report), "fail: b0");
  EXPECT_NEAR(*FindingFor("b0", report).baseline, 50, 1);
  EXPECT_EQ(FindingFor("b0", report).noise->baseline_runs, 5U);
}

TEST(TimingHistoryTest, ARecordThatLacksABenchmarkDoesNotUngateIt) {
  Suite suite(20, 5);
  std::vector<RunPtr> past = suite.History(10);
  past.push_back(Suite(5, 6).Measure());
  EXPECT_EQ(CountFailed(JudgeTimes(past, {suite.Measure(20, 3)})), 20U);
}

TEST(TimingHistoryTest, ARegressionThatWasMendedFailsWhenItReturns) {
  Suite suite(20, 7);
  Sides sides = {.source = "bench", .current = {suite.Measure(1, 2)}};
  for (int run = 0; run < 14; ++run)
    Stored(sides).records.push_back({.runs = {suite.Measure(1, run < 8 ? 1 : 2)}});
  Stored(sides).records.push_back({.accepted = true, .runs = {suite.Measure()}});
  EXPECT_EQ(Outcome(JudgeSource(sides, "max_regression: 5%")), "fail: b0");
}

TEST(TimingHistoryTest, OneLuckySampleDoesNotSpeakForARun) {
  EXPECT_EQ(Outcome(JudgeTimes({RunOf({100, 100, 100, 101, 101, 101, 101, 102, 102, 102})},
                               {RunOf({100, 200, 200, 201, 201, 202, 202, 203, 203, 204})})),
            "fail: b");
}

TEST(CpuModelTest, TimingsFromAnotherModelNeverFail) {
  Suite suite(20, 3);
  const std::vector<RunPtr> past = suite.History(1, "Fast 9000");
  const Report report = JudgeTimes(past, {suite.Measure(20, 1.5, "Slow 100")});
  EXPECT_EQ(report.verdict, Verdict::kInconclusive);
  EXPECT_HAS(Join(report.alerts, ""), "Slow 100");
  EXPECT_HAS(Outcome(JudgeTimes(past, {suite.Measure(20, 2.5, "Slow 100")})), "error: source");
}

TEST(CpuModelTest, HistoryFromTheSameModelIsPreferred) {
  Suite suite(20, 4);
  std::vector<RunPtr> past;
  for (int run = 0; run < 5; ++run) {
    past.push_back(suite.Measure(20, 2, "Slow 100"));
    past.push_back(suite.Measure(0, 1, "Fast 9000"));
  }
  EXPECT_EQ(Outcome(JudgeTimes(past, {suite.Measure(20, 2, "Slow 100")})), "pass");
  EXPECT_EQ(Outcome(JudgeTimes(past, {suite.Measure(1, 1.3, "Fast 9000")})), "fail: b0");
}

TEST(TimingLimitsTest, ABestSampleWithinTheLimitIsGivenAsTheDoubt) {
  const RunPtr usual = RunOf({100, 100.2, 100.4});
  for (const std::vector<RunPtr>& past : {std::vector{usual}, std::vector{usual, usual}}) {
    const Report report = JudgeTimes(past, {RunOf({100, 900, 900})}, "max_regression: 10%");
    EXPECT_EQ(Outcome(report), "inconclusive: b");
    EXPECT_HAS(report.findings[0].note, "its best, 100 ns, is within the limit");
    EXPECT_FALSE(report.findings[0].noise.value_or(Noise()).detectable);
  }
}

TEST(TimingLimitsTest, EveryLimitOfAListMustBeExceeded) {
  const std::string both = "max_regression: [10%, 5ns]";
  EXPECT_EQ(Outcome(JudgeTimes({RunOf({1})}, {RunOf({3})}, both)), "pass");
  EXPECT_EQ(Outcome(JudgeTimes({RunOf({1})}, {RunOf({7})}, both)), "fail: b");
}

// Pairs on a machine whose speed drifts by far more than the change.
Report JudgePairs(size_t count, double factor) {
  std::mt19937 random(count);
  std::normal_distribution<double> normal;
  Sides sides = {.source = "bench", .baseline = PairedBaseline()};
  for (size_t pair = 0; pair < count; ++pair) {
    const double level = 100 * std::exp(0.3 * normal(random));
    PairedRuns(sides).push_back(RunOf({level * (1 + 0.005 * normal(random))}));
    sides.current.push_back(RunOf({level * factor * (1 + 0.005 * normal(random))}));
  }
  return JudgeSource(sides, "max_regression: 2%");
}

TEST(PairedTimingsTest, CodePlacementExcusesARateAsItDoesATime) {
  const auto run = [](double rate) {
    return RunFrom(absl::StrFormat("BenchmarkB 1 %f ns/op %f MB/s\n", 1e5 / rate, rate));
  };
  Sides sides = {.source = "bench", .baseline = PairedBaseline()};
  for (int pair = 0; pair < 20; ++pair) {
    PairedRuns(sides).push_back(run(100 + 0.1 * (pair % 3)));
    sides.current.push_back(run(88 + 0.1 * (pair % 4)));
  }
  EXPECT_EQ(JudgeSource(sides, "max_regression: 5%").verdict, Verdict::kFail);
  std::get<PairedBaseline>(sides.baseline).same_work = {"B"};
  EXPECT_EQ(JudgeSource(sides, "max_regression: 5%").verdict, Verdict::kInconclusive);
}

TEST(PairedTimingsTest, DriftCancelsAndFewPairsSettleNothing) {
  EXPECT_EQ(Outcome(JudgePairs(15, 1.05)), "fail: b");
  EXPECT_EQ(Outcome(JudgePairs(15, 1)), "pass");
  EXPECT_EQ(Outcome(JudgePairs(3, 1.05)), "inconclusive: b");
  EXPECT_EQ(Outcome(JudgePairs(15, 1.02)), "inconclusive: b");
}

}  // namespace
}  // namespace noworse::testing
