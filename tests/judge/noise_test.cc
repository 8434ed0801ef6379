#include "judge/sides.h"

namespace noworse::testing {
namespace {

std::optional<Evidence> EvidenceOn(const ComparisonPtr& comparison, std::string_view metric,
                                   std::string_view name, const Limit& limit) {
  return MakeNoiseModel(*comparison->FindTable(metric))
      ->Test(ItemNamed(*comparison, name), limit, nullptr);
}

TEST(HistoryModelTest, TheLargerTheChangeTheSmallerItsPValue) {
  Texts history;
  for (const double time : {100, 104, 98, 102, 97, 103, 99, 101})
    history.push_back(GoTimes({time}));
  const auto test = [&](double time) {
    return EvidenceOn(Compare(SidesOf(history, {GoTimes({time})})), "time", "A", {.percent = 5});
  };
  EXPECT_FALSE(test(101).has_value());
  EXPECT_EQ(test(200)->baseline, 100.5);
  EXPECT_LT(*test(200)->p_value, *test(108)->p_value);
  EXPECT_EQ(test(200)->noise->baseline_runs, 8U);
}

TEST(HistoryModelTest, OneSampleASideHasNoPValue) {
  const auto evidence = EvidenceOn(Compare(GoTimes({100}), GoTimes({200})), "time", "A", {});
  EXPECT_FALSE(evidence->p_value.has_value());
  EXPECT_EQ(evidence->basis, Basis::kNoiseUnknown);
}

TEST(HistoryModelTest, ABoundIsDoubtedWhileTheBestSampleKeepsIt) {
  const Limit bound = {.type = Limit::Type::kMax, .bound = 100};
  const auto evidence =
      EvidenceOn(Compare(GoTimes({1}), GoTimes({90, 120, 130})), "time", "A", bound);
  EXPECT_EQ(std::get<doubts::BestWithinLimit>(evidence->doubt.value()).best_sample, 90);
}

TEST(ShareModelTest, MoreSamplesGiveASmallerPValue) {
  const auto p_value = [](int scale) {
    const auto profile = [&](int hot) {
      return absl::StrFormat("m;hot %d\nm;a %d\nm;b %d\nm;c %d\n", hot * scale + 1, 30 * scale,
                             30 * scale, 20 * scale);
    };
    return *EvidenceOn(Compare(profile(20), profile(30)), "self", "hot", {.amount = 2})->p_value;
  };
  EXPECT_GT(p_value(1), 0.05);
  EXPECT_LT(p_value(100), 1e-6);
}

TEST(ShareModelTest, AHandfulOfSamplesProvesNothing) {
  const auto evidence = EvidenceOn(Compare("m;a 20\nm;b 1\n", "m;a 13\nm;b 8\n"), "self", "b", {});
  EXPECT_TRUE(evidence->HasDoubt<doubts::FewSamples>());
}

TEST(ShareModelTest, NamesTheSymbolThatDisplacedAShare) {
  const ComparisonPtr comparison =
      Compare("m;a 2001\nm;b 2000\nm;big 6000\n", "m;a 2001\nm;b 2000\nm;big 1000\n");
  const auto evidence = EvidenceOn(comparison, "self", "a", {.amount = 2});
  EXPECT_EQ(evidence->excuse->other, "big");
  EXPECT_TRUE(evidence->excuse->proven);
}

TEST(PairModelTest, DriftThatBothSidesShareCancels) {
  const auto test = [](double factor) {
    Sides sides = SidesOf({GoTimes({100})}, {GoTimes({100 * factor})});
    sides.baseline = PairedBaseline{sides.records()[0]};
    for (int pair = 1; pair < 15; ++pair) {
      PairedRuns(sides).push_back(RunFrom(GoTimes({100.0 + 40 * pair})));
      sides.current.push_back(RunFrom(GoTimes({(100.0 + 40 * pair) * factor})));
    }
    return EvidenceOn(Compare(sides), "time", "A", {.percent = 2});
  };
  EXPECT_FALSE(test(1).has_value());
  EXPECT_LT(*test(1.05)->p_value, 0.001);
}

TEST(PairModelTest, AMeanOnTheLimitProvesNothing) {
  Sides sides = SidesOf({GoTimes({100})}, {GoTimes({105.5})});
  sides.baseline = PairedBaseline{sides.records()[0]};
  for (int pair = 1; pair < 101; ++pair) {
    PairedRuns(sides).push_back(RunFrom(GoTimes({100})));
    sides.current.push_back(RunFrom(GoTimes({pair % 2 == 0 ? 105.5 : 104.5})));
  }
  const ComparisonPtr comparison = Compare(sides);
  const auto on_the_limit = EvidenceOn(comparison, "time", "A", {.percent = 5});
  EXPECT_GT(on_the_limit->current, 105);
  EXPECT_EQ(*on_the_limit->p_value, 1);
  EXPECT_LT(*EvidenceOn(comparison, "time", "A", {.percent = 4.8})->p_value, 0.001);
}

}  // namespace
}  // namespace noworse::testing
