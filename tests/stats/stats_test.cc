#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "stats/quantile.h"
#include "stats/shares.h"
#include "stats/significance.h"
#include "stats/steps.h"
#include "stats/timings.h"

namespace noworse::stats {
namespace {

using Indices = std::vector<size_t>;

// `levels`, each held for `length` values, with normal noise.
std::vector<double> Staircase(const std::vector<double>& levels, size_t length, double noise,
                              unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> jitter(0, noise);
  std::vector<double> values;
  for (const double level : levels) {
    for (size_t i = 0; i < length; ++i) values.push_back(level + jitter(random));
  }
  return values;
}

TEST(QuantileTest, Interpolates) {
  std::vector<double> values = {40, 10, 30, 20};
  EXPECT_DOUBLE_EQ(Median(values), 25);
  EXPECT_DOUBLE_EQ(Quantile(values, 0.25), 17.5);
  EXPECT_DOUBLE_EQ(Quantile(values, 0), 10);
  EXPECT_DOUBLE_EQ(Quantile(values, 1), 40);
}

TEST(SignalTest, FollowsStudentsT) {
  const Signal signal = {.effect = 2 * 2.132, .scale = 2, .degrees_of_freedom = 4};
  EXPECT_NEAR(signal.PValue(), 0.05, 1e-4);
  EXPECT_NEAR(signal.EffectAt(0.05), signal.effect, 1e-3);
  EXPECT_EQ(Signal{.effect = -1}.PValue(), 1);
  EXPECT_EQ(Signal{.effect = NAN}.PValue(), 1);
}

TEST(AlphaTest, IsSharedAmongTheTests) {
  EXPECT_DOUBLE_EQ(CorrectedAlpha(0), 0.05);
  EXPECT_DOUBLE_EQ(CorrectedAlpha(1000), 0.00005);
}

TEST(TimingsTest, ASpikeIsNoiseAndAStepIsNot) {
  const std::vector<double> flat(20, 0);
  std::vector<double> step = flat;
  std::fill(step.end() - 3, step.end(), 0.5);
  std::vector<double> spike = flat;
  spike[10] = 0.5;
  EXPECT_EQ(TimingSpread(step, {}), TimingSpread(flat, {}));
  EXPECT_NEAR(*TimingSpread(flat, {}), 0.1 / std::sqrt(20), 1e-9);
  EXPECT_GT(*TimingSpread(spike, {}), 0.11);
}

TEST(TimingsTest, OneRunTellsOfNoiseOnlyByItsRepetitions) {
  EXPECT_FALSE(TimingSpread({{1}}, {}).has_value());
  EXPECT_NEAR(*TimingSpread({{1}}, Repetitions{1e-4, 1e-4}), 0.02, 1e-4);
  EXPECT_LT(RepetitionVariance({{0, 0, 0.01, 0.01, 0.02, 0.02, 4.6}}), 1e-4);
}

TEST(TimingsTest, ARiseIsAStepAtOnceAndAFallOnceItLasts) {
  EXPECT_EQ(RunsSinceStep({{0, 0, 0, 0, 1}}, 1, 0.01), 1U);
  EXPECT_EQ(RunsSinceStep({{1, 1, 1, 1, 0}}, 1, 0.01), 5U);
  EXPECT_EQ(RunsSinceStep({{1, 1, 0, 0, 0}}, 1, 0.01), 3U);
  EXPECT_EQ(RunsSinceStep({{1, 1, 0, 0, 0}}, 1, 0.5), 5U);
}

TEST(TimingsTest, TheTailFallsAsTheThirdPower) {
  EXPECT_DOUBLE_EQ(TimingPValue(10, 1), 0.002);
  EXPECT_DOUBLE_EQ(TimingPValue(20, 1), TimingPValue(10, 2));
  EXPECT_DOUBLE_EQ(TimingPValue(10, 9), TimingPValue(10, 3));
  EXPECT_NEAR(TimingSpreadsAt(0.002, 1), 10, 1e-9);
  EXPECT_EQ(TimingPValue(-1, 1), 1);
}

TEST(StepsTest, FindsEachStep) {
  EXPECT_EQ(FindSteps(Staircase({0, 0.2, 0.1}, 10, 0.01, 1), 0.01), (Indices{10, 20}));
}

TEST(StepsTest, NoiseHasHardlyAny) {
  size_t with_steps = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    with_steps += FindSteps(Staircase({0}, 30, 0.05, seed), 0.01).empty() ? 0 : 1;
  }
  EXPECT_LE(with_steps, 2U);
}

TEST(StepsTest, OneStrayRunIsNoneAndHidesNone) {
  std::vector<double> values = Staircase({0, 0.1}, 10, 0.005, 2);
  for (const size_t stray : {4, 0, 19}) {
    values[stray] = 1;
    EXPECT_EQ(FindSteps(values, 0.01), Indices{10}) << stray;
  }
}

TEST(StepsTest, AReturnToTheLevelBeforeIsOneAtOnce) {
  std::vector<double> values = Staircase({0, 0.7}, 8, 0.01, 4);
  values.push_back(0);
  EXPECT_EQ(FindSteps(values, 0.01), (Indices{8, 16}));
  values.back() = 0.3;
  EXPECT_EQ(FindSteps(values, 0.01), Indices{8});
}

TEST(StepsTest, ATinyStepIsNone) {
  EXPECT_EQ(FindSteps(Staircase({0, 0.005}, 10, 1e-6, 3), 0.01), Indices{});
}

TEST(SharesTest, MoreSamplesMakeAChangeClearer) {
  const auto p_value = [](double samples) {
    return TestShares({{Share{0.10, samples}}}, {{Share{0.15, samples}}}).signal.PValue();
  };
  EXPECT_GT(p_value(200), 0.05);
  EXPECT_LT(p_value(20000), 1e-5);
}

TEST(SharesTest, AnUnsteadyHistoryWidensTheNoise) {
  const auto p_value = [](double swing) {
    std::vector<Share> past(20);
    for (int run = 0; run < 20; ++run) past[run] = {0.2 + (run % 2 == 0 ? swing : -swing), 1e4};
    return TestShares(past, {{Share{0.23, 1e4}}}).signal.PValue();
  };
  EXPECT_LT(p_value(0.002), 1e-4);
  EXPECT_GT(p_value(0.03), 0.05);
}

TEST(SharesTest, ASampleOrTwoShortOfTheWholeIsNoStep) {
  EXPECT_EQ(FindShareSteps({{100, 100, 100, 100, 99.94, 99.94, 99.94, 99.94}}, 100), Indices{});
  EXPECT_EQ(FindShareSteps({{100, 100, 100, 100, 97, 97, 97, 97}}, 100), Indices{4});
}

TEST(SharesTest, TheMajoritySetsTheCommonRatioAndEventsBreakTies) {
  using Moves = std::vector<ShareMove>;
  EXPECT_DOUBLE_EQ(CommonRatio(Moves{{0.5, 0.7}, {2, 0.1}, {2, 0.1}, {2, 0.1}}, 0.5), 2);
  EXPECT_DOUBLE_EQ(CommonRatio(Moves{{0.67, 0.5}, {1.33, 0.5}}, 1.33), 1.33);
  EXPECT_DOUBLE_EQ(CommonRatio(Moves{{0.8, 0.5}, {1.2, 0.5}}, 0.8), 0.8);
  Moves many_small(6, {5, 0.01});
  many_small.insert(many_small.end(), 2, {0.74, 0.47});
  EXPECT_DOUBLE_EQ(CommonRatio(many_small, 0.74), 0.74);
  EXPECT_DOUBLE_EQ(CommonRatio(many_small, 1), 5);
}

}  // namespace
}  // namespace noworse::stats
