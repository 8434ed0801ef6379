// The test of pairs, by simulation: it is looked at after every pair, as `run` does.

#include "stats/pairs.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <vector>

namespace noworse::stats {
namespace {

using Noise = std::function<double(std::mt19937&)>;

double Normal(std::mt19937& random) { return std::normal_distribution(0.0, 0.02)(random); }
// One pair in ten is disturbed, on either side.
double Disturbed(std::mt19937& random) { return Normal(random) * (random() % 10 == 0 ? 15 : 1); }

// In how many of the trials the p-value of no change gets down to alpha at some look.
int Rejections(int trials, size_t looks, double effect, const Noise& noise, double alpha) {
  std::mt19937 random(1);
  int count = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<double> differences;
    bool rejected = false;
    while (differences.size() < looks && !rejected) {
      differences.push_back(effect + noise(random));
      const PairedMean mean(differences);
      rejected = mean.mean() > 0 && mean.PValue(0) <= alpha;
    }
    count += rejected ? 1 : 0;
  }
  return count;
}

TEST(PairedMeanTest, LookingAfterEveryPairRaisesFewerAlarmsThanAlpha) {
  EXPECT_LE(Rejections(400, 50, 0, Normal, 0.05), 20);
  EXPECT_LE(Rejections(400, 50, 0, Disturbed, 0.05), 20);
}

TEST(PairedMeanTest, SeesTwoPercentThroughDisturbedPairs) {
  EXPECT_GE(Rejections(100, 80, 0.02, Disturbed, 0.01 / 12), 95);
}

TEST(PairedMeanTest, ATenfoldChangeTakesFourPairsInALargeSuite) {
  EXPECT_GE(Rejections(100, 4, std::log(10), Normal, 0.01 / 131), 95);
  EXPECT_EQ(Rejections(100, 2, std::log(10), Normal, 0.05), 0);
}

TEST(PairedMeanTest, ASlowdownOfTwoPairsInFiveIsNoOutlier) {
  std::vector<double> differences(20, 0.0);
  std::fill_n(differences.begin(), 8, 0.5);
  EXPECT_NEAR(PairedMean(differences).mean(), 0.2, 1e-12);
}

TEST(PairedMeanTest, TheRadiusIsWhereThePValueMeetsAlpha) {
  const PairedMean mean(std::vector{0.01, 0.03, 0.02, 0.04, 0.0, 0.02});
  EXPECT_NEAR(mean.mean(), 0.02, 1e-12);
  EXPECT_NEAR(mean.PValue(mean.mean() - mean.Radius(0.05)), 0.05, 1e-6);
  EXPECT_EQ(PairedMean(std::vector{0.5}).Radius(0.05), HUGE_VAL);
}

}  // namespace
}  // namespace noworse::stats
